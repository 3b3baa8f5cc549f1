"""A symmetric matrix in memory, as its upper triangle: 2n² bytes."""

from collections.abc import Iterator

import numpy as np

from genewire.compute.jit import kernel
from genewire.compute.stored import Slab, Stored
from genewire.compute.tiles import Tile, upper_tiles
from genewire.model.arrays import Ints, Singles


class Triangle(Stored):
    """For i < j, entry (i, j) is ``values[offsets[i] + j]``."""

    def __init__(self, size: int) -> None:
        rows = np.arange(size)
        self.size = size
        self.offsets: Ints = rows * (2 * size - rows - 3) // 2 - 1
        self.values: Singles = np.zeros(size * (size - 1) // 2, np.float32)

    @staticmethod
    def nbytes(size: int) -> int:
        return 2 * size * size

    @classmethod
    def of(cls, stored: Stored) -> "Triangle":
        """The matrix in memory, if it is not there already."""
        if isinstance(stored, Triangle):
            return stored
        triangle = cls(stored.size)
        for tile in upper_tiles(stored.size, 2048):
            triangle.put(tile, stored.block(tile))
        return triangle

    def block(self, tile: Tile) -> Singles:
        block = np.zeros(tile.shape, np.float32)
        _read(self.values, self.offsets, tile.rows.start, tile.cols.start, block)
        return block

    def put(self, tile: Tile, block: Singles) -> None:
        _write(self.values, self.offsets, tile.rows.start, tile.cols.start, block)

    def row(self, position: int) -> Singles:
        return _row(self.values, self.offsets, position)

    def between(self, rows: Ints, cols: Ints) -> Singles:
        low, high = np.minimum.outer(rows, cols), np.maximum.outer(rows, cols)
        entries: Singles = self.values[self.offsets[low] + high - (low == high)] * (low != high)
        return entries

    def slabs(self) -> Iterator[Slab]:
        yield Slab(0, self.size, self.values, self.offsets)


@kernel
def _read(values: Singles, offsets: Ints, top: int, left: int, block: Singles) -> None:
    height, width = block.shape
    for i in range(min(height, left + width - top - 1)):
        skip = max(0, top + i + 1 - left)
        stored, row = values[offsets[top + i] + left + skip :], block[i, skip:]
        for j in range(len(row)):
            row[j] = stored[j]
    for j in range(min(width, top + height - left - 1)):
        for i in range(max(0, left + j + 1 - top), height):
            block[i, j] = values[offsets[left + j] + top + i]


@kernel
def _row(values: Singles, offsets: Ints, position: int) -> Singles:
    """Every entry left of the diagonal misses the cache. A loop this bare overlaps the misses."""
    row = np.zeros(len(offsets), np.float32)
    for j in range(np.uint64(position)):
        row[j] = values[np.uint64(offsets[j] + position)]
    later, stored = row[position + 1 :], values[offsets[position] + position + 1 :]
    for j in range(len(later)):
        later[j] = stored[j]
    return row


@kernel
def _write(values: Singles, offsets: Ints, top: int, left: int, block: Singles) -> None:
    height, width = block.shape
    for i in range(min(height, left + width - top - 1)):
        skip = max(0, top + i + 1 - left)
        stored, row = values[offsets[top + i] + left + skip :], block[i, skip:]
        for j in range(len(row)):
            stored[j] = row[j]
