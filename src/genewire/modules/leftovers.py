"""The PAM stage of the Dynamic Hybrid cut: leftover genes join the nearest cluster.

A *unit* is a leftover gene, or a small group that joins as one.
"""

import numpy as np

from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats, Ints, Mask
from genewire.modules.branches import NONE, Branches
from genewire.modules.labels import members_by_label
from genewire.modules.options import CutOptions


def assign_leftovers(
    labels: Ints,
    branches: Branches,
    clusters: Ints,
    similarity: Triangle,
    reach: float,
    options: CutOptions,
) -> Ints:
    """A unit joins if it is within the cluster's radius, or within `reach`.

    Label l belongs to the branch ``clusters[l - 1]``.
    """
    leftovers = np.flatnonzero(labels == 0)
    group = branches.small_group[leftovers] if options.pam_small_groups else NONE
    _, unit = np.unique(np.where(group == NONE, -1 - leftovers, group), return_inverse=True)
    measure = _to_medoids if options.pam_medoids else _to_members
    unit_distances, radius = measure(labels, unit, similarity)
    distances = unit_distances[unit]
    if options.pam_respects_tree:
        distances[~_eligible(branches, clusters, leftovers)] = np.inf
    nearest = distances.argmin(axis=1)
    joins = distances.min(axis=1) < np.maximum(radius[nearest], reach)
    result = labels.copy()
    result[leftovers[joins]] = nearest[joins] + 1
    return result


def _eligible(branches: Branches, clusters: Ints, leftovers: Ints) -> Mask:
    """Leftover genes × clusters: whether the gene is loose in a composite over the cluster."""
    composites, composite_of_gene = np.unique(branches.loose_in[leftovers], return_inverse=True)
    inside = np.zeros((len(composites), len(clusters)), bool)
    ancestors = branches.parent[clusters]
    while (rising := ancestors != NONE).any():
        inside |= (composites[:, None] == ancestors) & rising
        ancestors = np.where(rising, branches.parent[ancestors], NONE)
    return inside[composite_of_gene]


def _to_members(labels: Ints, unit: Ints, similarity: Triangle) -> tuple[Floats, Floats]:
    """Units × clusters: the mean distance. A radius is the largest such among the members."""
    sizes = np.bincount(labels)[1:]
    sums = similarity.group_sums(labels)[1:]
    members = np.flatnonzero(labels)
    own = labels[members] - 1
    radius = np.zeros(len(sizes))
    np.maximum.at(radius, own, 1 - sums[own, members] / (sizes[own] - 1))
    unit_sums = np.zeros((unit.max() + 1, len(sizes)))
    np.add.at(unit_sums, unit, sums[:, labels == 0].T)
    return 1 - unit_sums / np.outer(np.bincount(unit), sizes), radius


def _to_medoids(labels: Ints, unit: Ints, similarity: Triangle) -> tuple[Floats, Floats]:
    """Units × clusters: the distance between medoids. A radius reaches the farthest member."""
    leftovers, *clusters = members_by_label(labels).values()
    medoids = np.array([_medoid(genes, similarity) for genes in clusters])
    units = [_medoid(leftovers[at], similarity) for at in members_by_label(unit).values()]
    radius = [
        _distances(genes, medoids[[at]], similarity).max() for at, genes in enumerate(clusters)
    ]
    return _distances(np.array(units), medoids, similarity), np.array(radius)


def _medoid(genes: Ints, similarity: Triangle) -> int:
    batches = np.array_split(genes, 1 + len(genes) ** 2 // 2**20)
    totals = [_distances(batch, genes, similarity).sum(axis=1) for batch in batches]
    return int(genes[np.concatenate(totals).argmin()])


def _distances(rows: Ints, cols: Ints, similarity: Triangle) -> Floats:
    low, high = np.minimum.outer(rows, cols), np.maximum.outer(rows, cols)
    return np.where(
        low == high, 0, 1 - similarity.values[similarity.offsets[low] + high].astype(float)
    )
