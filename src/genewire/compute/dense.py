"""A symmetric tiled matrix as a plain array."""

import numpy as np

from genewire.compute.engine import Engine, read_block
from genewire.compute.tiles import TiledMatrix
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
