"""Two-step paths, the square of a network's matrix: the only cubic work in genewire.

A panel of A's rows is held, and each task multiplies it with one strip of rows that it computes
afresh. That finishes A² a panel at a time, and symmetry halves the products to n³ operations. The
taller the panel, the less often a strip is computed again.

Strassen's steps are no way to fewer operations here. They mix the rows of hubs into those of weakly
linked genes, whose small overlaps are then lost to rounding.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from genewire.compute.dense import whole_rows
from genewire.compute.engine import Engine
from genewire.compute.stored import Spilled, Triangle
from genewire.compute.tiles import Tile, TiledMatrix, inner_products, spans
from genewire.model.arrays import Singles

Combine = Callable[[Tile, Singles, Singles], Singles]
"""Makes something of a tile, its block of A² and its block of A. It can be pickled."""

_TILES_PER_PANEL = 8


class _Panel(NamedTuple):
    network: TiledMatrix
    combine: Combine
    top: int
    links: Singles
    step: int


def two_step_paths(
    network: TiledMatrix, combine: Combine, engine: Engine, label: str, first_row: int = 0
) -> Iterator[tuple[Tile, Singles]]:
    """Combined blocks that cover the upper triangle, for a network A with a zero diagonal.

    A panel's last tile is the one whose rows and columns start alike.
    """
    size, step = network.size, engine.tile_size
    panels = spans(size, _panel_height(size, engine), first_row)
    work = [
        [
            Tile(slice(rows.start, min(rows.stop, cols.stop)), cols)
            for cols in reversed(spans(size, step, rows.start))
        ]
        for rows in panels
    ]

    def blocks() -> Iterator[tuple[Tile, Singles]]:
        for rows, tiles in zip(panels, work, strict=True):
            panel = _Panel(network, combine, rows.start, whole_rows(network, rows, engine), step)
            yield from engine.map(_combined, panel, tiles, _task_nbytes(size, rows, step))
            del panel

    return engine.track(blocks(), sum(map(len, work)), label)


def count_passes(size: int, engine: Engine) -> int:
    """How often `two_step_paths` computes each pair's entry of A."""
    return 1 + len(spans(size, _panel_height(size, engine)))


def panel_nbytes(size: int, engine: Engine) -> int:
    """The memory with which `two_step_paths` runs at full speed."""
    rows = slice(0, min(size, _TILES_PER_PANEL * engine.tile_size))
    return 4 * size * rows.stop + engine.threads * _task_nbytes(size, rows, engine.tile_size)


def square_nbytes(size: int, engine: Engine) -> int:
    """The same, with a matrix of that size held in memory as well."""
    return Triangle.nbytes(size) + panel_nbytes(size, engine)


def require_for_square(size: int, engine: Engine, purpose: str) -> None:
    """Refuse unless the least panel fits, and memory or disk holds the matrix and a tree's rows."""
    engine.require(2 * _strip_nbytes(size, engine.tile_size), purpose)
    if size > engine.tile_size:
        matrix = 0 if engine.fits(square_nbytes(size, engine)) else Spilled.nbytes(size)
        rows = 0 if engine.fits(2 * Triangle.nbytes(size)) else Triangle.nbytes(size)
        if matrix or rows:
            engine.require_disk(matrix + rows)


def _panel_height(size: int, engine: Engine) -> int:
    tiles = engine.spare() // 2 // _strip_nbytes(size, engine.tile_size)
    return engine.tile_size * max(1, min(_TILES_PER_PANEL, tiles))


def _strip_nbytes(size: int, step: int) -> int:
    return 4 * size * min(size, step)


def _task_nbytes(size: int, rows: slice, step: int) -> int:
    """The strip, and the product with its temporaries and waiting copies."""
    return _strip_nbytes(size, step) + 6 * _strip_nbytes(rows.stop - rows.start, step)


def _combined(panel: _Panel, tile: Tile) -> Singles:
    network, combine, top, links, step = panel
    if tile.cols.stop <= top + len(links):
        strip = links[tile.cols.start - top : tile.cols.stop - top]
    else:
        strip = np.empty((tile.shape[1], network.size), np.float32)
        for cols in spans(network.size, step):
            strip[:, cols] = network.block(Tile(tile.cols, cols))
    own = links[: tile.shape[0]]
    return combine(tile, inner_products(own, strip), own[:, tile.cols])
