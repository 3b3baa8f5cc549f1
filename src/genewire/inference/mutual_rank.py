"""The pairs of genes that are each among the other's strongest partners.

One pass over the upper tiles fills a heap of partners per gene.
"""

from typing import NamedTuple

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.inference import keys
from genewire.inference.selection import ABOVE_ZERO
from genewire.model.arrays import Ints, Singles

_BYTES_PER_PARTNER = 80


class MutualPairs(NamedTuple):
    """Each array is 2 × pairs: both genes, and the entry that each has for the other.

    A rank is the number of the gene's partners that are strictly stronger.
    """

    genes: Ints
    values: Singles
    ranks: Ints


def mutual_rank(
    matrix: TiledMatrix, neighbours: Ints, engine: Engine, lagged: bool = False
) -> MutualPairs:
    """Gene i keeps the ``neighbours[i]`` strongest entries of its row."""
    sizes = np.minimum(neighbours, matrix.size - 1)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    engine.require(_BYTES_PER_PARTNER * int(starts[-1]), f"Keeping {starts[-1]:,} neighbours")
    heaps = np.zeros(starts[-1], np.int64)

    def floors(genes: slice) -> Singles:
        return np.maximum(keys.strength_of(heaps[starts[genes]]), ABOVE_ZERO)

    # Each task is told the weakest partner kept so far, and returns only those that may beat it.
    work = ((tile, floors(tile.rows), floors(tile.cols)) for tile in engine.tiles(matrix.size))
    results = engine.map(_candidates, (matrix, lagged), work)
    for _, (genes, offers) in engine.track(results, engine.count_tiles(matrix.size), "Ranking"):
        _offer(heaps, starts, genes, offers)
    return _mutual(np.repeat(np.arange(matrix.size), sizes)[heaps > 0], heaps[heaps > 0])


def _mutual(genes: Ints, kept: Ints) -> MutualPairs:
    partners = keys.partner_of(kept)
    pairs = np.minimum(genes, partners) << 32 | np.maximum(genes, partners)
    order = np.argsort(pairs)
    twice = np.flatnonzero(np.diff(pairs[order]) == 0)
    both = np.sort([order[twice], order[twice + 1]], axis=0)
    by_strength = (genes + 1 << 32) - (kept >> 32)
    stronger = np.searchsorted(np.sort(by_strength), by_strength[both])
    ranks = stronger - np.searchsorted(genes, genes[both])
    return MutualPairs(genes[both], keys.value_of(kept[both]), ranks)


def _candidates(
    shared: tuple[TiledMatrix, bool], work: tuple[Tile, Singles, Singles]
) -> tuple[Ints, Ints]:
    """Genes, and the key of a partner that each might keep."""
    (matrix, lagged), (tile, row_floors, col_floors) = shared, work
    for_rows = for_cols = tile.each_pair_once(matrix.block(tile))
    if lagged:
        for_cols = tile.each_pair_once(matrix.block(Tile(tile.cols, tile.rows)).T)
    rows, cols = _places_reaching(for_rows, row_floors, np.zeros_like(col_floors))
    offers = keys.encode(for_rows[rows, cols], cols + tile.cols.start)
    more_rows, more_cols = _places_reaching(for_cols, np.zeros_like(row_floors), col_floors)
    more_offers = keys.encode(for_cols[more_rows, more_cols], more_rows + tile.rows.start)
    genes = rows + tile.rows.start, more_cols + tile.cols.start
    return np.concatenate(genes), np.concatenate([offers, more_offers])


@kernel
def _places_reaching(block: Singles, row_floors: Singles, col_floors: Singles) -> tuple[Ints, Ints]:
    """The entries that reach both of their floors. Most rows have none, which is quick to see."""
    counts = np.zeros(len(block), np.int32)
    for i in range(len(block)):
        row, floor, count = block[i], row_floors[i], np.int32(0)
        for j in range(len(row)):
            count += np.int32(abs(row[j]) >= max(floor, col_floors[j]))
        counts[i] = count
    cols, filled = np.empty(counts.sum() + 1, np.int64), 0
    for i in range(len(block)):
        for j in range(len(col_floors) if counts[i] else 0):
            cols[filled] = j
            filled += abs(block[i, j]) >= max(row_floors[i], col_floors[j])
    return np.repeat(np.arange(len(block)), counts), cols[:filled]


@kernel
def _offer(heaps: Ints, starts: Ints, genes: Ints, offers: Ints) -> None:
    """Let each offered key replace the smallest in its gene's min-heap, if it is larger."""
    for offer in range(len(genes)):
        key, root = offers[offer], starts[genes[offer]]
        if key <= heaps[root]:
            continue
        size, hole = starts[genes[offer] + 1] - root, 0
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            if child + 1 < size and heaps[root + child + 1] < heaps[root + child]:
                child += 1
            if heaps[root + child] >= key:
                break
            heaps[root + hole] = heaps[root + child]
            hole = child
        heaps[root + hole] = key
