"""The topological overlap matrix, or TOM (Zhang and Horvath 2005), and the square A² behind it.

That square counts the two-step paths, and is the only cubic work in genewire.

A panel of A's rows is held, and each task multiplies it with one strip of rows that it computes
afresh. That finishes A² a panel at a time, and symmetry halves the products to n³ operations. The
taller the panel, the less often a strip is computed again.

Strassen's steps are no way to fewer operations here. They mix the rows of hubs into those of weakly
linked genes, whose small values are then lost to rounding.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.gathering import whole_rows
from genewire.compute.stored import Spilled, Stored, Triangle
from genewire.compute.tiles import Tile, TiledMatrix, inner_products, spans
from genewire.compute.workspace import UNSAVED, Parts
from genewire.model.arrays import Floats32
from genewire.topology.adjacency import Adjacency, connectivity
from genewire.topology.options import AdjacencyOptions, TomOptions

type Combine = Callable[[Tile, Floats32, Floats32], Floats32]
"""Makes something of a tile, its block of A² and its block of A. It can be pickled."""

_TILES_PER_PANEL = 8

_FEWEST_GENES_TO_SAVE = 4096


class _Panel(NamedTuple):
    network: TiledMatrix
    combine: Combine
    top: int
    links: Floats32
    step: int


def two_step_paths(
    network: TiledMatrix, combine: Combine, engine: Engine, label: str, first_row: int = 0
) -> Iterator[tuple[Tile, Floats32]]:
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

    def blocks() -> Iterator[tuple[Tile, Floats32]]:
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


def _combined(panel: _Panel, tile: Tile) -> Floats32:
    network, combine, top, links, step = panel
    if tile.cols.stop <= top + len(links):
        strip = links[tile.cols.start - top : tile.cols.stop - top]
    else:
        strip = np.empty((tile.shape[1], network.size), np.float32)
        for cols in spans(network.size, step):
            strip[:, cols] = network.block(Tile(tile.cols, cols))
    own = links[: tile.shape[0]]
    return combine(tile, inner_products(own, strip), own[:, tile.cols])


def tom_of(
    measure: TiledMatrix,
    rule: AdjacencyOptions,
    options: TomOptions,
    engine: Engine,
    parts: Parts = UNSAVED,
) -> Stored:
    """The similarity that genes are clustered by."""
    network = Adjacency(measure, rule, keep_sign=options.overlap_type == "signed")
    if options.overlap_type == "none":
        return engine.store(network, "Adjacency")
    return topological_overlap(network, engine, options.overlap_denominator, parts)


def topological_overlap(
    network: TiledMatrix, engine: Engine, denominator: str = "min", parts: Parts = UNSAVED
) -> Stored:
    """The TOM. Where the network has signs, opposed paths cancel.

    It goes on after the last whole panel in `parts`, and adds the new ones to them.
    """
    overlap = engine.allocate(network.size, panel_nbytes(network.size, engine))
    first_row, first_part = _restore(overlap, parts)
    if first_row == network.size:
        return overlap
    combine = partial(_of_tile, connectivity(network, engine).astype(np.float32), denominator)
    blocks = two_step_paths(network, combine, engine, "Topological overlap", first_row)
    bottom = first_row
    for number, (tile, block) in enumerate(blocks, first_part):
        overlap.put(tile, block)
        bottom = max(bottom, tile.rows.stop)
        if network.size > _FEWEST_GENES_TO_SAVE:
            finished = bottom if tile.rows.start == tile.cols.start else 0
            place = np.array([tile.rows.start, tile.cols.start, finished])
            parts.save(number, {"block": block, "place": place})
    return overlap


def _restore(overlap: Stored, parts: Parts) -> tuple[int, int]:
    """Put the saved blocks back. Returns how many rows are finished, and in how many parts."""
    rows = count = 0
    for number, part in enumerate(parts.saved(), 1):
        (top, left, finished), (height, width) = part["place"].tolist(), part["block"].shape
        overlap.put(Tile(slice(top, top + height), slice(left, left + width)), part["block"])
        if finished:
            rows, count = finished, number
    parts.discard(count)
    return rows, count


def _of_tile(
    k: Floats32, denominator: str, tile: Tile, paths: Floats32, direct: Floats32
) -> Floats32:
    return overlap_of(paths, direct, k[tile.rows, None], k[tile.cols], denominator)


def overlap_of[Real: np.floating](
    paths: NDArray[Real],
    direct: NDArray[Real],
    k_first: NDArray[Real],
    k_second: NDArray[Real],
    denominator: str = "min",
) -> NDArray[Real]:
    """|A² + A|ᵢⱼ / (min(kᵢ, kⱼ) + 1 − |Aᵢⱼ|), or with the mean of the two connectivities."""
    k = np.minimum(k_first, k_second) if denominator == "min" else (k_first + k_second) / 2
    overlap: NDArray[Real] = np.abs(paths + direct) / (k + (1 - np.abs(direct)))
    return overlap
