"""How well modules are found again in subsets of the samples (after Hennig 2007)."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.workspace import Cost, Workspace
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.messages import GenewireError, Journal
from genewire.model.results.checks import Stability
from genewire.modules.detection import detect, module_cost, plan_detection
from genewire.modules.options import ResampleOptions
from genewire.modules.reference import Reference

_FEWEST_SAMPLES = 4
_RECOVERED_ABOVE = 0.5


class Recovery(NamedTuple):
    """Each module's Jaccard index with its best match, and whether each gene is in that match.

    An unassigned gene counts as matched if it is unassigned again.
    """

    jaccard: Floats
    matched: Mask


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


def _subset_size(samples: int, options: ResampleOptions, journal: Journal) -> int:
    size = round(options.fraction * samples)
    if not _FEWEST_SAMPLES <= size < samples:
        raise GenewireError(
            f"--fraction {options.fraction:g} keeps {size} of the {samples} samples. A subset "
            f"needs at least {_FEWEST_SAMPLES}, and must leave some out."
        )
    message = (
        f"Modules are found again, with the same settings, in {options.resamples} subsets of "
        f"{size:,} of the {samples:,} samples."
    )
    journal.decide("subsets", size, message, "--resamples, --fraction")
    return size


def module_stability(reference: Reference, options: ResampleOptions, work: Workspace) -> Stability:
    """Find the modules again, with the same genes, power and options, in each subset."""
    network, labels, engine = reference.network, reference.labels, work.engine
    analysed, detection = network.analysed, reference.detection
    plan_detection(len(labels), detection, engine)
    size = _subset_size(len(analysed.samples), options, work.journal)
    each = module_cost(analysed.values[:, :size], reference.coexpression, detection, engine)
    work.announce(Cost(options.resamples * each.seconds, each.nbytes))
    by_name, random = analysed.samples.argsort(), np.random.default_rng(options.seed)
    outcomes = []
    with work.journal.stage("resampling"):
        for _ in engine.track(range(options.resamples), options.resamples, "Subsets"):
            subset = network.among_samples(random.choice(by_name, size, replace=False))
            again = detect(subset, detection, work.aside(), against_chance=False)
            outcomes.append(recovery(labels, again.labels))

    jaccard = np.array([outcome.jaccard for outcome in outcomes])
    matched = pd.Series(np.mean([outcome.matched for outcome in outcomes], axis=0), analysed.genes)
    by_module = reference.by_module().assign(
        jaccard=jaccard.mean(axis=0),
        jaccard_sd=jaccard.std(axis=0, ddof=1),
        recovered=(jaccard > _RECOVERED_ABOVE).mean(axis=0),
        together=matched.groupby(labels).mean(),
    )
    by_gene = reference.found.modules[["module"]].assign(stability=matched)
    return Stability(stability=by_module, gene_stability=by_gene)
