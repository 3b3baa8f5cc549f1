"""How well modules are found again in subsets of the samples (after Hennig 2007)."""

from typing import NamedTuple

import numpy as np

from genewire.association.catalogue import Measure
from genewire.compute.engine import Engine
from genewire.model.arrays import Floats, Ints, Mask
from genewire.modules.detection import labels_from_overlap, measure_overlap, measure_pairs, refine
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.options import ModuleOptions


class Recovery(NamedTuple):
    """Each module's Jaccard index with its best match, and whether each gene is in that match.

    An unassigned gene counts as matched if it is unassigned again.
    """

    jaccard: Floats
    matched: Mask


def find_again(values: Floats, measure: Measure, options: ModuleOptions, engine: Engine) -> Ints:
    pairs = measure_pairs(values, measure, engine)
    labels = labels_from_overlap(measure_overlap(pairs, options, engine), options, engine)
    return refine(labels, Eigengenes(values, measure, engine), values.shape[1], options)[1]


def recovery(labels: Ints, again: Ints) -> Recovery:
    """How the modules 1, 2, … of `labels` fare in `again`. The unassigned genes match no module."""
    both = np.zeros((labels.max() + 1, again.max() + 1))
    np.add.at(both, (labels, again), 1)
    either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
    jaccard = both / np.maximum(either, 1)
    jaccard[:, 0] = 0
    best = np.where(jaccard.any(axis=1), jaccard.argmax(axis=1), -1)
    best[0] = 0
    return Recovery(jaccard[1:].max(axis=1), again == best[labels])
