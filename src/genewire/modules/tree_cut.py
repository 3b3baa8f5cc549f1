"""The Dynamic Hybrid tree cut: distinct branches become clusters, and nearby genes join them."""

import numpy as np

from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats, Ints, Mask
from genewire.modules.branches import NONE, Branches, Criteria, find_branches
from genewire.modules.labels import number_by_size
from genewire.modules.linkage import Dendrogram

CUT_HEIGHT = 0.995

_RELATIVE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""By `deep_split`: the largest core scatter, between the reference and the cut height."""


def cut_tree(
    tree: Dendrogram,
    similarity: Triangle,
    *,
    min_size: float,
    deep_split: int,
    cut_height: float = CUT_HEIGHT,
    pam: bool = True,
    pam_respects_tree: bool = True,
) -> Ints:
    """A label for each gene: 1 for the largest cluster, 0 for none."""
    criteria = _criteria(tree.heights, min_size, deep_split, cut_height)
    if np.count_nonzero(tree.heights <= criteria.cut_height) < min_size:
        return np.zeros(similarity.size, np.int64)
    branches = find_branches(tree, similarity, criteria)
    clusters = np.unique(branches.cluster[branches.cluster != NONE])
    labels = np.searchsorted(clusters, branches.cluster, side="right")
    if pam and len(clusters) and not labels.all():
        eligible = _eligible(branches, clusters, labels == 0) if pam_respects_tree else np.True_
        labels = _assign_leftovers(labels, branches.small_group, eligible, similarity, cut_height)
    return number_by_size(labels)


def _criteria(heights: Floats, min_size: float, deep_split: int, cut_height: float) -> Criteria:
    reference = heights[max(1, round(0.05 * len(heights))) - 1]
    top = min(cut_height, heights[-1])
    share = _RELATIVE_SCATTER[deep_split]
    return Criteria(
        min_size=float(min_size),
        cut_height=float(top),
        lowest_split=float(reference),
        max_scatter=float(reference + share * (top - reference)),
        min_gap=float(0.75 * (1 - share) * (top - reference)),
    )


def _eligible(branches: Branches, clusters: Ints, leftover: Mask) -> Mask:
    """Leftover genes × clusters: whether the gene is loose in a composite over the cluster."""
    composites, composite_of_gene = np.unique(branches.loose_in[leftover], return_inverse=True)
    inside = np.zeros((len(composites), len(clusters)), bool)
    ancestors = branches.parent[clusters]
    while (rising := ancestors != NONE).any():
        inside |= (composites[:, None] == ancestors) & rising
        ancestors = np.where(rising, branches.parent[ancestors], NONE)
    return inside[composite_of_gene]


def _assign_leftovers(
    labels: Ints, small_group: Ints, eligible: Mask | np.bool_, similarity: Triangle, reach: float
) -> Ints:
    """The PAM stage: a gene, or a small group as one, joins the nearest cluster if near enough."""
    sizes = np.bincount(labels)[1:]
    sums = similarity.group_sums(labels)[1:]
    members, leftovers = np.flatnonzero(labels), np.flatnonzero(labels == 0)
    own = labels[members] - 1
    radius = np.zeros(len(sizes))
    np.maximum.at(radius, own, 1 - sums[own, members] / (sizes[own] - 1))

    group = small_group[leftovers]
    _, unit = np.unique(np.where(group == NONE, -1 - leftovers, group), return_inverse=True)
    unit_sums = np.zeros((unit.max() + 1, len(sizes)))
    np.add.at(unit_sums, unit, sums[:, leftovers].T)
    distances = (1 - unit_sums / np.outer(np.bincount(unit), sizes))[unit]
    distances = np.where(eligible, distances, np.inf)

    nearest = distances.argmin(axis=1)
    joins = distances.min(axis=1) < np.maximum(radius[nearest], reach)
    result = labels.copy()
    result[leftovers[joins]] = nearest[joins] + 1
    return result
