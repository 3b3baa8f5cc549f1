"""Two-step paths, the square of a network's matrix: the only cubic work in genewire."""

from collections.abc import Iterator

import numpy as np

from genewire.compute.engine import Engine, read_block
from genewire.compute.tiles import Tile, TiledMatrix, inner_products, spans
from genewire.model.arrays import Singles

_TILES_PER_PANEL = 4


def two_step_paths(
    network: TiledMatrix, engine: Engine, label: str
) -> Iterator[tuple[Tile, Singles]]:
    """Terms that add up to A² on the upper tiles, for a network A with a zero diagonal.

    A² is the sum of P Pᵀ over the column panels P of A. So one panel is all that is held, each
    entry of A is computed once, and symmetry halves the products to n³ operations.
    """
    panels = spans(network.size, _TILES_PER_PANEL * engine.tile_size)
    total = len(panels) * engine.count_tiles(network.size)
    return engine.track(_terms(network, panels, engine), total, label)


def panel_nbytes(size: int, engine: Engine) -> int:
    """The memory that `two_step_paths` holds."""
    return 4 * size * min(size, _TILES_PER_PANEL * engine.tile_size)


def _terms(
    network: TiledMatrix, panels: list[slice], engine: Engine
) -> Iterator[tuple[Tile, Singles]]:
    buffer = np.empty((network.size, panels[0].stop), np.float32)
    for cols in panels:
        panel = buffer[:, : cols.stop - cols.start]
        parts = spans(panel.shape[1], engine.tile_size)
        tiles = (
            Tile(rows, slice(cols.start + part.start, cols.start + part.stop))
            for rows in spans(network.size, engine.tile_size)
            for part in parts
        )
        for tile, block in engine.map(read_block, network, tiles):
            panel[tile.rows, tile.cols.start - cols.start : tile.cols.stop - cols.start] = block
        yield from engine.map(_product, panel, engine.tiles(network.size))


def _product(panel: Singles, tile: Tile) -> Singles:
    return inner_products(panel[tile.rows], panel[tile.cols])
