"""Average linkage on similarities, by the nearest-neighbour chain.

The tree cut reads the similarities afterwards, so they are left intact and never copied whole.
Only merged clusters and the genes on the chain get a working row, with their summed similarity to
every other cluster. A merge writes just one row. The other rows catch up when they are next read,
by replaying the merges that they missed; that avoids a cache miss per row and merge, and lets rows
wait on disk.
"""

from collections import OrderedDict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.resources import ScratchFile
from genewire.compute.stored import Slab, Stored
from genewire.model.arrays import Floats, Floats32, Ints

_Genes = NDArray[np.uint32]  # unsigned, so that indexing needs no test for negative values


class Dendrogram(NamedTuple):
    """Merges by rising height, 1 − similarity.

    Leaves are nodes 0 to n − 1, and merge t makes node n + t. The lower child comes first.
    """

    children: Ints
    heights: Floats


def average_linkage(similarity: Stored, engine: Engine | None = None) -> Dendrogram:
    """Cluster similarities in [0, 1]. Ties go to the lower position.

    With an `engine`, the working rows keep to its budget.
    """
    n, clusters = similarity.size, _Clusters(similarity, engine)
    node, levels = list(range(n)), [np.inf] * n
    children: list[tuple[int, int]] = []
    chain: dict[int, float] = {}  # each cluster, with its similarity to the one before it
    while len(children) < n - 1:
        chain = chain or {0: -1.0}
        top = next(reversed(chain))
        nearest, level = clusters.nearest(top)
        if level > chain[top] and nearest not in chain:
            chain[nearest] = level
            continue
        level = chain.pop(top)
        low, high = sorted((top, chain.popitem()[0]))
        clusters.unite(low, high)
        children.append((node[low], node[high]))
        # Rounding must not lift a merge above the ones that it rests on.
        levels.append(min(level, levels[node[low]], levels[node[high]]))
        node[low] = len(levels) - 1
    heights = 1 - np.array(levels[n:])
    order = np.argsort(-np.array(levels[n:]), kind="stable")
    renumbered = np.concatenate([np.arange(n), n + np.argsort(order)])
    return Dendrogram(np.sort(renumbered[np.array(children)[order]], axis=1), heights[order])


class _Clusters:
    """The clusters so far, each going by its lowest gene.

    In a working row, a negative entry marks the cluster itself and those that no longer exist.
    """

    def __init__(self, similarity: Stored, engine: Engine | None) -> None:
        n = similarity.size
        self._similarity, self._folder = similarity, engine.scratch if engine else None
        self._most_rows = max(2, engine.spare() // (5 * n)) if engine else n
        self._rows: OrderedDict[int, Floats32] = OrderedDict()
        self._file: ScratchFile | None = None
        self._slots: dict[int, int] = {}
        self._free_slots: list[int] = []
        self._size, self._inverse_size = [1] * n, np.ones(n, np.float32)
        self._kept, self._gone = np.empty((2, n), np.uint32)
        self._merges, self._merges_seen = 0, [0] * n
        self._scores = np.empty(n, np.float32)

    def nearest(self, cluster: int) -> tuple[int, float]:
        """The cluster of highest mean similarity, and that mean."""
        row = self._row(cluster)
        other = _nearest(row, self._inverse_size, self._scores)
        return other, row.item(other) / (self._size[cluster] * self._size[other])

    def unite(self, low: int, high: int) -> None:
        other, row = self._row(high), self._row(low)
        row += other
        row[low] = row[high] = -1
        del self._rows[high]
        self._kept[self._merges], self._gone[self._merges] = low, high
        self._merges = self._merges_seen[low] = self._merges + 1
        self._size[low] += self._size[high]
        self._inverse_size[low] = 1 / self._size[low]

    def _row(self, cluster: int) -> Floats32:
        """Up to date, and the last to leave memory."""
        if cluster not in self._rows:
            if len(self._rows) >= self._most_rows:
                self._evict()
            self._rows[cluster] = self._fetch(cluster)
        self._rows.move_to_end(cluster)
        row = self._rows[cluster]
        _replay(row, self._kept, self._gone, self._merges_seen[cluster], self._merges)
        self._merges_seen[cluster] = self._merges
        return row

    def _fetch(self, cluster: int) -> Floats32:
        if self._size[cluster] > 1:
            assert self._file is not None
            self._free_slots.append(slot := self._slots.pop(cluster))
            return self._file.row(slot)
        row, self._merges_seen[cluster] = self._similarity.row(cluster), 0
        row[cluster] = -1
        return row

    def _evict(self) -> None:
        cluster, row = self._rows.popitem(last=False)
        if self._size[cluster] > 1:  # a single gene's row can be made again
            self._file = self._file or ScratchFile(len(row) // 2, len(row), self._folder)
            self._slots[cluster] = self._free_slots.pop() if self._free_slots else len(self._slots)
            self._file.write(self._slots[cluster], 0, row[None])


@kernel
def _replay(row: Floats32, kept: _Genes, gone: _Genes, start: int, stop: int) -> None:
    for merge in range(np.uint64(start), np.uint64(stop)):
        row[kept[merge]] += row[gone[merge]]
        row[gone[merge]] = -1


@kernel
def _nearest(row: Floats32, inverse_size: Floats32, scores: Floats32) -> int:
    """The first cluster of highest mean similarity. Compared as integers, the search vectorises."""
    for j in range(len(row)):
        scores[j] = row[j] * inverse_size[j]
    bits, best, none = scores.view(np.int32), np.int32(-1), np.int32(len(row))
    for j in range(len(bits)):
        best = max(best, bits[j])
    first = none
    for j in range(len(bits)):
        first = min(first, np.int32(j) if bits[j] == best else none)
    return int(first)


class Layout(NamedTuple):
    """By node: the place of its first leaf, and its number of leaves."""

    start: Ints
    size: Ints

    @property
    def places(self) -> Ints:
        """Each leaf's place from the left."""
        return self.start[: (len(self.start) + 1) // 2]


def lay_out(tree: Dendrogram) -> Layout:
    nodes = 2 * len(tree.heights) + 1
    layout = Layout(np.zeros(nodes, np.int64), np.ones(nodes, np.int64))
    _place(np.ascontiguousarray(tree.children), layout.start, layout.size)
    return layout


def group_means(similarity: Stored, groups: Ints) -> Floats:
    """Groups × groups: the mean similarity of distinct genes; 1 within a group of one."""
    sizes = np.bincount(groups)
    sums = np.zeros((len(sizes), len(sizes)))
    for slab in similarity.slabs():
        _sum_pairs(slab, groups.astype(np.uint32), sums)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return np.where(pairs > 0, (sums + sums.T) / np.maximum(pairs, 1), 1)


@kernel
def _place(children: Ints, start: Ints, size: Ints) -> None:
    n = len(children) + 1
    for merge in range(n - 1):
        size[n + merge] = size[children[merge, 0]] + size[children[merge, 1]]
    for merge in range(n - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        start[left], start[right] = start[n + merge], start[n + merge] + size[left]


@kernel
def _sum_pairs(slab: Slab, groups: Ints, sums: Floats) -> None:
    for i in range(slab.start, slab.stop):
        row = slab.values[slab.offsets[i] + i + 1 :]
        later_groups, own = groups[i + 1 :], sums[groups[i]]
        for j in range(len(later_groups)):
            own[later_groups[j]] += row[j]
