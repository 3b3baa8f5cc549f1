"""Cutting a dendrogram: at a fixed height, or by the dynamic tree cut.

Either gives a label for each gene: 1 for the largest cluster, 0 for none.

The dynamic tree cut is the Dynamic Hybrid method of Langfelder, Zhang and Horvath (2008). It first
replays the merges from the bottom up. A *simple* branch is an ordered list of genes and a candidate
module. Where two distinct branches meet, a *composite* arises. An indistinct branch is absorbed by
the one that it meets; in a composite, its genes become *loose*. In the PAM stage, the leftover
genes then join the nearest cluster. A *unit* is such a gene, or a small group that joins as one.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from genewire.compute.stored import Stored
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.labels import members_by_label, members_by_module, number_by_size
from genewire.modules.linkage import Dendrogram, lay_out
from genewire.modules.options import CutOptions

NONE = -1

_RELATIVE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""By `deep_split`: the largest core scatter, between the reference and the cut height."""

_Distances = Callable[[Ints, Ints], tuple[Floats, Floats]]
"""From the labels and each leftover's unit: units × clusters, and each cluster's radius."""


class Criteria(NamedTuple):
    """What makes a branch distinct, on the scale of the tree's heights."""

    min_size: float
    cut_height: float
    lowest_split: float
    max_scatter: float
    min_gap: float


class Branches(NamedTuple):
    """Branches are numbered as they are founded; `NONE` fills in where there is none.

    Attributes
    ----------
    cluster
        By gene: the simple branch that was accepted as a cluster.
    small_group
        By gene: the last-founded branch that was absorbed while tight, but too small or too low.
    loose_in
        By gene: the composite in which it became loose.
    parent
        By branch: the composite that it became a distinct part of.
    """

    cluster: Ints
    small_group: Ints
    loose_in: Ints
    parent: Ints


@dataclass(slots=True)
class _Branch:
    """A single gene has no `number`, and a composite has no `genes`.

    `scatter` is the mean distance among the first `core` genes.
    """

    number: int
    size: int
    genes: list[int]
    core: int = 1
    scatter: float = 0.0
    attached_at: float = math.inf


def find_branches(tree: Dendrogram, similarity: Stored, criteria: Criteria) -> Branches:
    search = _Search(similarity, criteria)
    nodes = [_Branch(NONE, 1, [gene]) for gene in range(similarity.size)]
    low = tree.heights <= criteria.cut_height
    for (first, second), height in zip(
        tree.children[low].tolist(), tree.heights[low].tolist(), strict=True
    ):
        # The weaker is a single gene if there is one, else the smaller, else the older branch.
        weaker, stronger = sorted((nodes[first], nodes[second]), key=lambda branch: branch.size)
        nodes.append(search.meet(weaker, stronger, height))
    return search.finish()


class _Search:
    def __init__(self, similarity: Stored, criteria: Criteria) -> None:
        self._similarity, self._criteria = similarity, criteria
        self._found = Branches(*(np.full(similarity.size, NONE) for _ in Branches._fields))
        self._simple: dict[int, _Branch] = {}
        self._founded = 0

    def meet(self, weaker: _Branch, stronger: _Branch, height: float) -> _Branch:
        """The branch that a merge leaves."""
        if stronger.size == 1:
            pair = self._found_branch(2, weaker.genes + stronger.genes)
            pair.core, pair.scatter = 2, height
            return pair
        if weaker.size == 1 or self._fails(weaker, height):
            return self._absorb(weaker, stronger, height)
        if self._fails(stronger, height):
            return self._absorb(stronger, weaker, height)
        composite = self._found_branch(weaker.size + stronger.size, [])
        for part in (weaker, stronger):
            part.attached_at, self._found.parent[part.number] = height, composite.number
        return composite

    def finish(self) -> Branches:
        criteria = self._criteria
        for branch in self._simple.values():
            if branch.size >= criteria.min_size:
                scatter, top = self._scatter(branch), min(branch.attached_at, criteria.cut_height)
                if scatter < criteria.max_scatter and top - scatter > criteria.min_gap:
                    self._found.cluster[branch.genes] = branch.number
        return self._found

    def _found_branch(self, size: int, genes: list[int]) -> _Branch:
        branch = _Branch(self._founded, size, genes)
        self._founded += 1
        if genes:
            self._simple[branch.number] = branch
        return branch

    def _absorb(self, part: _Branch, whole: _Branch, height: float) -> _Branch:
        self._simple.pop(part.number, None)
        size = whole.size + part.size
        if not whole.genes:
            self._found.loose_in[part.genes] = whole.number
        else:
            whole.genes += part.genes
            if self._core_size(size) == size and whole.core + part.core == size:
                # The height is the mean distance between the two, so no distance need be read.
                within = sum(b.scatter * math.comb(b.size, 2) for b in (whole, part))
                total = within + height * whole.size * part.size
                whole.core, whole.scatter = size, total / math.comb(size, 2)
        whole.size = size
        return whole

    def _fails(self, branch: _Branch, height: float) -> bool:
        """Whether a branch is indistinct at this height. A tight one is noted as a small group."""
        if not branch.genes:
            return False
        criteria, scatter = self._criteria, self._scatter(branch)
        if scatter > criteria.max_scatter or height - scatter < criteria.min_gap:
            return True
        if branch.size < criteria.min_size or height < criteria.lowest_split:
            groups = self._found.small_group
            groups[branch.genes] = np.maximum(groups[branch.genes], branch.number)
            return True
        return False

    def _scatter(self, branch: _Branch) -> float:
        if (core := self._core_size(branch.size)) != branch.core:
            genes = np.array(branch.genes[:core])
            total = self._similarity.between(genes, genes).sum(dtype=float)
            branch.core, branch.scatter = core, 1 - total / (core * (core - 1))
        return branch.scatter

    def _core_size(self, size: int) -> int:
        base = self._criteria.min_size / 2 + 1
        return int(base + math.sqrt(size - base)) if size > base else size


def fixed_cut(tree: Dendrogram, options: CutOptions) -> Ints:
    """The branches at or below the cut height that are large enough."""
    layout, n = lay_out(tree), len(tree.heights) + 1
    above = tree.heights > _cut_height(tree.heights, options)
    begins_branch = np.zeros(n, np.int64)
    begins_branch[layout.start[tree.children[above, 1]]] = 1
    branch = 1 + np.cumsum(begins_branch)[layout.places]
    return number_by_size(np.where(np.bincount(branch)[branch] >= options.min_size(n), branch, 0))


def dynamic_cuts(
    tree: Dendrogram, similarity: Stored, options: CutOptions, deep_splits: Sequence[int]
) -> list[Ints]:
    """The cut at each of several depths, for one pass over the similarities."""
    criteria = [_criteria(tree.heights, options, depth) for depth in deep_splits]
    if np.count_nonzero(tree.heights <= criteria[0].cut_height) < criteria[0].min_size:
        return [np.zeros(similarity.size, np.int64) for _ in criteria]
    cuts = [find_branches(tree, similarity, each) for each in criteria]
    if not options.pam:
        return [number_by_size(cluster_labels(branches)) for branches in cuts]
    reach = _first_given(options.max_pam_distance, _cut_height(tree.heights, options))
    return [number_by_size(each) for each in assign_leftovers(cuts, similarity, reach, options)]


def _criteria(heights: Floats, options: CutOptions, deep_split: int) -> Criteria:
    low, top = _reference_height(heights), float(min(_cut_height(heights, options), heights[-1]))
    usual = _RELATIVE_SCATTER[deep_split]
    scatter = _first_given(options.max_core_scatter, usual)
    gap = _first_given(options.min_gap, 0.75 * (1 - usual))
    return Criteria(
        min_size=float(options.min_size(len(heights) + 1)),
        cut_height=top,
        lowest_split=_first_given(
            options.min_abs_split_height, low + options.min_split_height * (top - low)
        ),
        max_scatter=_first_given(options.max_abs_core_scatter, low + scatter * (top - low)),
        min_gap=_first_given(options.min_abs_gap, gap * (top - low)),
    )


def _reference_height(heights: Floats) -> float:
    return float(heights[max(1, round(0.05 * len(heights))) - 1])


def _cut_height(heights: Floats, options: CutOptions) -> float:
    if options.relative_cut_height is None:
        return options.cut_height
    low = _reference_height(heights)
    return float(low + options.relative_cut_height * (heights[-1] - low))


def _first_given(value: float | None, otherwise: float) -> float:
    return float(otherwise if value is None else value)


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
