"""The first stage of the Dynamic Hybrid cut (Langfelder, Zhang and Horvath 2008).

The merges are replayed from the bottom up. A *simple* branch is an ordered list of genes and a
candidate module. Where two distinct branches meet, a *composite* arises. An indistinct branch is
absorbed by the one that it meets; in a composite, its genes become *loose*.
"""

import math
from typing import NamedTuple

import numpy as np

from genewire.compute.jit import kernel
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats, Ints, Mask, Singles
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


class _Lists(NamedTuple):
    """The genes of each simple branch, as a linked list."""

    first: Ints
    last: Ints
    size: Ints
    next_gene: Ints


def find_branches(tree: Dendrogram, similarity: Triangle, criteria: Criteria) -> Branches:
    n = similarity.size
    found = Branches(*(np.full(n, NONE) for _ in Branches._fields))
    # Entries 0 to n − 1 are the genes, each a list by itself; branch b is entry n + b.
    lists = _Lists(np.arange(2 * n), np.arange(2 * n), np.ones(2 * n, np.int64), np.full(n, NONE))
    merges = int(np.count_nonzero(tree.heights <= criteria.cut_height))
    _replay_merges(
        tree.children[:merges],
        tree.heights,
        similarity.values,
        similarity.offsets,
        criteria,
        lists,
        found,
    )
    return found


@kernel
def _replay_merges(
    children: Ints,
    heights: Floats,
    values: Singles,
    offsets: Ints,
    criteria: Criteria,
    lists: _Lists,
    found: Branches,
) -> None:
    n = len(offsets)
    entry_of_node = np.arange(2 * n)
    is_simple = np.zeros(2 * n, np.bool_)  # and not yet absorbed
    attached_at = np.full(2 * n, criteria.cut_height)
    entries = n
    for merge in range(len(children)):
        height = heights[merge]
        # The weaker is a single gene if there is one, else the smaller, else the older branch.
        weaker, stronger = entry_of_node[children[merge, 0]], entry_of_node[children[merge, 1]]
        if lists.size[stronger] < lists.size[weaker]:
            weaker, stronger = stronger, weaker

        if stronger < n:
            lists.first[entries] = lists.last[entries] = weaker
            weaker, stronger, is_simple[entries] = stronger, entries, True
            entries += 1
        elif weaker >= n:
            for _ in range(2):
                if _fails(weaker, height, values, offsets, criteria, lists, is_simple, found):
                    break
                weaker, stronger = stronger, weaker
            else:
                attached_at[weaker] = attached_at[stronger] = height
                found.parent[weaker - n] = found.parent[stronger - n] = entries - n
                lists.size[entries] = lists.size[weaker] + lists.size[stronger]
                entry_of_node[n + merge] = entries
                entries += 1
                continue

        if is_simple[stronger]:
            lists.next_gene[lists.last[stronger]] = lists.first[weaker]
            lists.last[stronger] = lists.last[weaker]
        else:
            _mark(weaker, lists, found.loose_in, stronger - n)
        lists.size[stronger] += lists.size[weaker]
        is_simple[weaker] = False
        entry_of_node[n + merge] = stronger

    for entry in range(n, entries):
        if is_simple[entry] and lists.size[entry] >= criteria.min_size:
            scatter = _core_scatter(entry, values, offsets, criteria, lists)
            if scatter < criteria.max_scatter and attached_at[entry] - scatter > criteria.min_gap:
                _mark(entry, lists, found.cluster, entry - n)


@kernel
def _fails(
    entry: int,
    height: float,
    values: Singles,
    offsets: Ints,
    criteria: Criteria,
    lists: _Lists,
    is_simple: Mask,
    found: Branches,
) -> bool:
    """Whether a branch is indistinct at this height. A tight one is noted as a small group."""
    if not is_simple[entry]:
        return False
    scatter = _core_scatter(entry, values, offsets, criteria, lists)
    if scatter > criteria.max_scatter or height - scatter < criteria.min_gap:
        return True
    if lists.size[entry] < criteria.min_size or height < criteria.lowest_split:
        _mark(entry, lists, found.small_group, entry - len(offsets))
        return True
    return False


@kernel
def _core_scatter(
    entry: int, values: Singles, offsets: Ints, criteria: Criteria, lists: _Lists
) -> float:
    """The mean dissimilarity among the first genes of a simple branch."""
    size, base = lists.size[entry], criteria.min_size / 2 + 1
    core = int(base + math.sqrt(size - base)) if size > base else size
    total, gene = 0.0, lists.first[entry]
    for position in range(core):
        other = lists.first[entry]
        for _ in range(position):
            total += values[offsets[min(gene, other)] + max(gene, other)]
            other = lists.next_gene[other]
        gene = lists.next_gene[gene]
    return 1 - total / (core * (core - 1) / 2)


@kernel
def _mark(entry: int, lists: _Lists, marks: Ints, branch: int) -> None:
    """Mark the genes of a list with `branch`, unless one founded later has marked them."""
    gene = lists.first[entry]
    for _ in range(lists.size[entry]):
        marks[gene] = max(marks[gene], branch)
        gene = lists.next_gene[gene]
