"""Average linkage on similarities, by the nearest-neighbour chain.

The tree cut reads the similarities afterwards, so they are left intact and never copied whole.
Only merged clusters and the genes on the chain get a working row, with their summed similarity to
every other cluster. A merge writes just one row. The other rows catch up when they are next read,
by replaying the merges that they missed; that avoids a cache miss per row and merge.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.compute.jit import kernel
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats, Ints, Singles

_CHAIN_ROWS = 32
"""Single genes deeper in the chain than this give up their rows."""

_NONE = -1

_Genes = NDArray[np.uint32]  # unsigned, so that indexing needs no test for negative values


class Dendrogram(NamedTuple):
    """Merges by rising height, 1 − similarity.

    Leaves are nodes 0 to n − 1, and merge t makes node n + t. The lower child comes first.
    """

    children: Ints
    heights: Floats


def linkage_nbytes(size: int) -> int:
    """The most that the working rows can take. Rows never used take no memory."""
    return 4 * size * _most_rows(size)


def average_linkage(similarity: Triangle) -> Dendrogram:
    """Cluster similarities in [0, 1]. Ties go to the lower position."""
    n = similarity.size
    rows = np.empty((_most_rows(n), n), np.float32)
    children, levels = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    _follow_chains(similarity.values, similarity.offsets, rows, children, levels)
    order = np.argsort(-levels, kind="stable")
    renumbered = np.concatenate([np.arange(n), n + np.argsort(order)])
    return Dendrogram(np.sort(renumbered[children[order]], axis=1), 1 - levels[order])


def _most_rows(size: int) -> int:
    return size // 2 + _CHAIN_ROWS + 1


@kernel
def _follow_chains(
    values: Singles, offsets: Ints, rows: Singles, children: Ints, levels: Floats
) -> None:
    """Fill `children` and `levels` in the order found. A cluster goes by its lowest gene."""
    n = len(offsets)
    size, inverse_size, node = np.ones(n), np.ones(n, np.float32), np.arange(n)
    node_level = np.full(2 * n, np.inf)
    kept, gone = np.empty(n, np.uint32), np.empty(n, np.uint32)
    row_of, merges_seen = np.full(n, _NONE), np.zeros(n, np.int64)
    free_rows, free = np.arange(len(rows) - 1, -1, -1), len(rows)
    chain, link_level, on_chain = np.empty(n, np.int64), np.empty(n), np.zeros(n, np.bool_)
    scores = np.empty(n, np.float32)
    depth = merges = 0

    while merges < n - 1:
        if depth == 0:
            chain[0], link_level[0], on_chain[0], depth = 0, -1.0, True, 1
        for cluster in chain[max(0, depth - 2) : depth]:
            if row_of[cluster] == _NONE:
                free -= 1
                row_of[cluster], merges_seen[cluster] = free_rows[free], 0
                _gather(values, offsets, cluster, rows[row_of[cluster]])
            _replay(rows[row_of[cluster]], kept, gone, merges_seen[cluster], merges)
            merges_seen[cluster] = merges

        top = chain[depth - 1]
        nearest = _nearest(rows[row_of[top]], inverse_size, scores)
        level = rows[row_of[top], nearest] / (size[top] * size[nearest])
        if level > link_level[depth - 1] and not on_chain[nearest]:
            chain[depth], link_level[depth], on_chain[nearest] = nearest, level, True
            depth += 1
            deep = chain[max(0, depth - 1 - _CHAIN_ROWS)]
            if depth > _CHAIN_ROWS and size[deep] == 1 and row_of[deep] != _NONE:
                free_rows[free], row_of[deep] = row_of[deep], _NONE
                free += 1
            continue

        depth -= 2
        low, high = min(top, chain[depth]), max(top, chain[depth])
        _unite(rows[row_of[low]], rows[row_of[high]], low, high)
        free_rows[free] = row_of[high]
        free += 1
        # Rounding must not lift a merge above the ones that it rests on.
        levels[merges] = min(link_level[depth + 1], node_level[node[low]], node_level[node[high]])
        children[merges, 0], children[merges, 1] = node[low], node[high]
        node[low], node_level[n + merges] = n + merges, levels[merges]
        kept[merges], gone[merges] = low, high
        size[low] += size[high]
        inverse_size[low], on_chain[low] = 1 / size[low], False
        merges += 1
        merges_seen[low] = merges


# In a working row, a negative entry marks the cluster itself and those that no longer exist.


@kernel
def _gather(values: Singles, offsets: Ints, gene: int, row: Singles) -> None:
    for j in range(gene):
        row[j] = values[offsets[j] + gene]
    row[gene] = -1
    later, stored = row[gene + 1 :], values[offsets[gene] + gene + 1 :]
    for j in range(len(later)):
        later[j] = stored[j]


@kernel
def _replay(row: Singles, kept: _Genes, gone: _Genes, start: int, stop: int) -> None:
    for merge in range(np.uint64(start), np.uint64(stop)):
        row[kept[merge]] += row[gone[merge]]
        row[gone[merge]] = -1


@kernel
def _unite(row: Singles, other: Singles, low: int, high: int) -> None:
    for j in range(len(row)):
        row[j] += other[j]
    row[low] = row[high] = -1


@kernel
def _nearest(row: Singles, inverse_size: Singles, scores: Singles) -> int:
    """The first cluster of highest mean similarity. Compared as integers, the search vectorises."""
    for j in range(len(row)):
        scores[j] = row[j] * inverse_size[j]
    bits, best = scores.view(np.int32), np.int32(-1)
    for j in range(len(bits)):
        best = max(best, bits[j])
    first = 0
    while bits[first] != best:
        first += 1
    return first
