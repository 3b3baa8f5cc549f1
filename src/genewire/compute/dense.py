"""From a tiled matrix to a plain array, and back."""

from dataclasses import dataclass

import numpy as np

from genewire.compute.engine import Engine, read_block
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Singles


def leading_rows(matrix: TiledMatrix, height: int, engine: Engine, label: str) -> Singles:
    """The first rows: exactly symmetric where square, with a zero diagonal."""
    dense = np.empty((height, matrix.size), np.float32)
    tiles = [tile for tile in engine.tiles(matrix.size) if tile.rows.start < height]
    for tile, block in engine.track(engine.map(read_block, matrix, tiles), len(tiles), label):
        if tile.rows == tile.cols:
            block = np.triu(block, 1) + np.triu(block, 1).T
        for place, values in ((tile, block), (tile[::-1], block.T)):
            part = dense[place]
            part[:] = values[: len(part)]
    return dense


@dataclass(frozen=True)
class Dense:
    """A symmetric array, as a `TiledMatrix`."""

    values: Singles
    costly = False

    @property
    def size(self) -> int:
        return len(self.values)

    def block(self, tile: Tile) -> Singles:
        return self.values[tile].copy()


def whole_rows(
    matrix: TiledMatrix, rows: slice, engine: Engine, label: str | None = None
) -> Singles:
    """Every entry of these rows as the matrix serves it, so that it need not be symmetric."""
    whole = Tile(rows, slice(0, matrix.size))
    dense, tiles = np.empty(whole.shape, np.float32), whole.split(engine.tile_size)
    blocks = engine.map(read_block, matrix, tiles)
    for tile, block in blocks if label is None else engine.track(blocks, len(tiles), label):
        dense[tile.within(whole)] = block
    return dense
