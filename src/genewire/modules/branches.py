"""The first stage of the Dynamic Hybrid cut (Langfelder, Zhang and Horvath 2008).

The merges are replayed from the bottom up. A *simple* branch is an ordered list of genes and a
candidate module. Where two distinct branches meet, a *composite* arises. An indistinct branch is
absorbed by the one that it meets; in a composite, its genes become *loose*.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.compute.stored import Stored
from genewire.model.arrays import Ints
from genewire.modules.linkage import Dendrogram

NONE = -1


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
