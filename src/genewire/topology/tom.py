"""The topological overlap matrix, or TOM (Zhang and Horvath 2005)."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from genewire.compute.checkpoints import UNSAVED, Parts
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import Real, Tile, TiledMatrix
from genewire.model.arrays import Singles
from genewire.topology.adjacency import connectivity
from genewire.topology.matrix_square import panel_nbytes, two_step_paths

_FEWEST_GENES_TO_SAVE = 4096


def topological_overlap(
    network: TiledMatrix, engine: Engine, denominator: str = "min", parts: Parts = UNSAVED
) -> Stored:
    """The overlap of all pairs. Where the network has signs, opposed paths cancel.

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


def _of_tile(k: Singles, denominator: str, tile: Tile, paths: Singles, direct: Singles) -> Singles:
    return overlap_of(paths, direct, k[tile.rows, None], k[tile.cols], denominator)


def overlap_of(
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
