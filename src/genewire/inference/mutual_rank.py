"""Symmetric-N and Asymmetric-N (Chen, Larsen, Almasri and Dai 2008).

Each gene keeps its N strongest partners, and two genes are linked when each keeps the other.
One pass over the upper tiles fills a heap of partners per gene.
"""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.inference import keys
from genewire.inference.edges import Edges
from genewire.model.arrays import Ints, Singles

_BYTES_PER_PARTNER = 64


def mutual_rank(measure: TiledMatrix, neighbours: Ints, engine: Engine) -> Edges:
    """The pairs that keep each other, where gene i keeps ``neighbours[i]`` partners."""
    sizes = np.minimum(neighbours, measure.size - 1)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    engine.require(_BYTES_PER_PARTNER * int(starts[-1]), f"Keeping {starts[-1]:,} neighbours")
    heaps = np.zeros(starts[-1], np.int64)
    roots = starts[:-1]

    # Each task is told the weakest partner kept so far, and returns only those that may beat it.
    work = (
        (tile, keys.strength_of(heaps[roots[tile.rows]]), keys.strength_of(heaps[roots[tile.cols]]))
        for tile in engine.tiles(measure.size)
    )
    results = engine.map(_candidates, measure, work)
    for _, (genes, offers) in engine.track(results, engine.count_tiles(measure.size), "Ranking"):
        _offer(heaps, starts, genes, offers)

    genes = np.repeat(np.arange(measure.size), sizes)
    once = (heaps > 0) & (genes < keys.partner_of(heaps))
    genes, partners, values = genes[once], keys.partner_of(heaps[once]), keys.value_of(heaps[once])
    mutual = keys.encode(values, genes) >= heaps[roots[partners]]
    return Edges(genes[mutual], partners[mutual], values[mutual])


def _candidates(measure: TiledMatrix, work: tuple[Tile, Singles, Singles]) -> tuple[Ints, Ints]:
    """Genes, and the key of a partner that each might keep."""
    tile, row_floors, col_floors = work
    block = tile.each_pair_once(measure.block(tile))
    floors = np.minimum.outer(*(np.maximum(f, np.finfo(f.dtype).tiny) for f in work[1:]))
    rows, cols = np.divmod(np.flatnonzero(np.abs(block) >= floors), tile.shape[1])
    values = block[rows, cols]
    for_row, for_col = np.abs(values) >= row_floors[rows], np.abs(values) >= col_floors[cols]
    rows, cols = rows + tile.rows.start, cols + tile.cols.start
    return np.concatenate([rows[for_row], cols[for_col]]), np.concatenate(
        [keys.encode(values[for_row], cols[for_row]), keys.encode(values[for_col], rows[for_col])]
    )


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
