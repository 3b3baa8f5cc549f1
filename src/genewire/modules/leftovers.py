"""The PAM stage of the Dynamic Hybrid cut: leftover genes join the nearest cluster.

A *unit* is a leftover gene, or a small group that joins as one.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from genewire.compute.stored import Stored
from genewire.model.arrays import Floats, Ints, Mask
from genewire.modules.branches import NONE, Branches
from genewire.modules.labels import members_by_label, members_by_module
from genewire.modules.options import CutOptions

_Distances = Callable[[Ints, Ints], tuple[Floats, Floats]]
"""From the labels and each leftover's unit: units × clusters, and each cluster's radius."""


class _Sums:
    """Each gene's summed similarity to the clusters of several cuts, from one pass."""

    def __init__(self, cuts: list[Ints], similarity: Stored) -> None:
        _, self._first, parts = np.unique(cuts, return_index=True, return_inverse=True, axis=1)
        self._by_part = similarity.group_sums(parts.reshape(-1))

    def of(self, labels: Ints) -> Floats:
        """Clusters × genes, for one of the cuts."""
        parts = members_by_module(labels[self._first])
        return np.array([self._by_part[at].sum(axis=0) for at in parts.values()])


def cluster_labels(branches: Branches) -> Ints:
    """By gene: 1 for the cluster founded first, and so on; 0 for a leftover."""
    return np.searchsorted(_clusters(branches), branches.cluster, side="right")


def assign_leftovers(
    cuts: list[Branches], similarity: Stored, reach: float, options: CutOptions
) -> list[Ints]:
    """The labels of each cut. A unit joins a cluster from within its radius, or within `reach`."""
    cores = [cluster_labels(branches) for branches in cuts]
    measure: _Distances = partial(_to_medoids, similarity)
    if not options.pam_medoids:
        measure = partial(_to_members, _Sums(cores, similarity))
    return [
        _assign(labels, branches, measure, reach, options)
        if labels.any() and not labels.all()
        else labels
        for labels, branches in zip(cores, cuts, strict=True)
    ]


def _clusters(branches: Branches) -> Ints:
    return np.unique(branches.cluster[branches.cluster != NONE])


def _assign(
    labels: Ints, branches: Branches, measure: _Distances, reach: float, options: CutOptions
) -> Ints:
    leftovers = np.flatnonzero(labels == 0)
    group = branches.small_group[leftovers] if options.pam_small_groups else NONE
    _, unit = np.unique(np.where(group == NONE, -1 - leftovers, group), return_inverse=True)
    unit_distances, radius = measure(labels, unit)
    distances = unit_distances[unit]
    if options.pam_respects_tree:
        distances[~_eligible(branches, leftovers)] = np.inf
    nearest = distances.argmin(axis=1)
    joins = distances.min(axis=1) < np.maximum(radius[nearest], reach)
    result = labels.copy()
    result[leftovers[joins]] = nearest[joins] + 1
    return result


def _eligible(branches: Branches, leftovers: Ints) -> Mask:
    """Leftover genes × clusters: whether the gene is loose in a composite over the cluster."""
    composites, composite_of_gene = np.unique(branches.loose_in[leftovers], return_inverse=True)
    ancestors = branches.parent[_clusters(branches)]
    inside = np.zeros((len(composites), len(ancestors)), bool)
    while (rising := ancestors != NONE).any():
        inside |= (composites[:, None] == ancestors) & rising
        ancestors = np.where(rising, branches.parent[ancestors], NONE)
    return inside[composite_of_gene]


def _to_members(all_sums: _Sums, labels: Ints, unit: Ints) -> tuple[Floats, Floats]:
    """Units × clusters: the mean distance. A radius is the largest such among the members."""
    sizes = np.bincount(labels)[1:]
    sums = all_sums.of(labels)
    members = np.flatnonzero(labels)
    own = labels[members] - 1
    radius = np.zeros(len(sizes))
    np.maximum.at(radius, own, 1 - sums[own, members] / (sizes[own] - 1))
    unit_sums = np.zeros((unit.max() + 1, len(sizes)))
    np.add.at(unit_sums, unit, sums[:, labels == 0].T)
    return 1 - unit_sums / np.outer(np.bincount(unit), sizes), radius


def _to_medoids(similarity: Stored, labels: Ints, unit: Ints) -> tuple[Floats, Floats]:
    """Units × clusters: the distance between medoids. A radius reaches the farthest member."""
    leftovers, *clusters = members_by_label(labels).values()
    medoids = np.array([_medoid(genes, similarity) for genes in clusters])
    units = [_medoid(leftovers[at], similarity) for at in members_by_label(unit).values()]
    radius = [
        _distances(genes, medoids[[at]], similarity).max() for at, genes in enumerate(clusters)
    ]
    return _distances(np.array(units), medoids, similarity), np.array(radius)


def _medoid(genes: Ints, similarity: Stored) -> int:
    batches = np.array_split(genes, 1 + len(genes) ** 2 // 2**20)
    totals = [_distances(batch, genes, similarity).sum(axis=1) for batch in batches]
    return int(genes[np.concatenate(totals).argmin()])


def _distances(rows: Ints, cols: Ints, similarity: Stored) -> Floats:
    return np.where(rows[:, None] == cols, 0, 1 - similarity.between(rows, cols).astype(float))
