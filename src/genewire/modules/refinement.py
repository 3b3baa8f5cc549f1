"""After the tree cut: pruning weak modules and genes, reassigning genes, merging modules."""

import math
from typing import Protocol

import numpy as np

from genewire.compute.stored import Triangle
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints, Singles
from genewire.model.labels import members_by_module
from genewire.modules.linkage import average_linkage
from genewire.modules.options import RefineOptions

_erfc = np.vectorize(math.erfc, otypes=[float])


class Comparable(Protocol):
    """What merging needs of eigengenes."""

    def similarity(self, groups: list[Ints]) -> Singles:
        """Groups × groups: how alike their eigengenes are, from −1 to 1."""


def prune(labels: Ints, kme: Floats, min_size: float, options: RefineOptions) -> Ints:
    """Drop genes that hardly follow their eigengene, and modules with too weak a core.

    Column l − 1 of `kme` belongs to label l.
    """
    own = _own(labels, kme)
    least_core = min_size / 3 if options.min_core_kme_size is None else options.min_core_kme_size
    has_core = np.bincount(labels, own > options.min_core_kme) >= least_core
    staying = np.where(has_core[labels] & (own >= options.min_kme_to_stay), labels, 0)
    return np.where(np.bincount(staying)[staying] >= min_size, staying, 0)


def reassign(labels: Ints, kme: Floats, samples: int, threshold: float, min_size: float) -> Ints:
    """Move genes whose kME in another module is more significant by the factor `threshold`.

    A module that its departures leave too small is dissolved, along with its arrivals.
    """
    modules = np.unique(labels[labels > 0])
    if len(modules) == 0:
        return labels
    best = modules[kme[:, modules - 1].argmax(axis=1)]
    own_kme, best_kme = _own(labels, kme), _own(best, kme)
    movers = np.flatnonzero((labels > 0) & (best_kme > own_kme))
    p_best, p_own = _p_value(best_kme[movers], samples), _p_value(own_kme[movers], samples)
    movers = movers[p_best < threshold * p_own]
    moved = labels.copy()
    moved[movers] = best[movers]
    remaining = np.bincount(labels, moved == labels)
    return np.where(remaining[moved] >= min_size, moved, 0)


def merge_close_modules(labels: Ints, eigengenes: Comparable, height: float) -> Ints:
    """Unite modules whose eigengenes cluster at or below `height`, until none do."""
    while True:
        modules = members_by_module(labels)
        if len(modules) < 2:
            return labels
        between = eigengenes.similarity(list(modules.values()))
        # Linkage takes similarities in [0, 1]: (1 + r)/2 halves each height 1 − r.
        similarity = Triangle(len(modules))
        whole = slice(0, len(modules))
        similarity.put(Tile(whole, whole), (1 + between) / np.float32(2))
        tree = average_linkage(similarity)
        close = tree.children[2 * tree.heights <= height]
        if len(close) == 0:
            return labels
        # A united module takes the label of its first leaf.
        label_of_node = list(modules)
        for first, second in close:
            label_of_node.append(label_of_node[first])
            labels = np.where(labels == label_of_node[second], label_of_node[first], labels)


def _own(labels: Ints, kme: Floats) -> Floats:
    return kme[np.arange(len(labels)), labels - 1]


def _p_value(correlation: Floats, samples: int) -> Floats:
    """Two-sided, by Fisher's transformation."""
    with np.errstate(divide="ignore", under="ignore"):
        p: Floats = _erfc(np.abs(np.arctanh(correlation)) * math.sqrt((samples - 3) / 2))
    return p
