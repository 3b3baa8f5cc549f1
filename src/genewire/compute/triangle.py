"""A symmetric matrix held as its upper triangle: 2n² bytes."""

import numpy as np

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints, Singles


class Triangle:
    """A symmetric float32 matrix with a zero diagonal; all zero at first.

    For i < j, entry (i, j) is ``values[offsets[i] + j]``.
    """

    costly = False

    def __init__(self, size: int) -> None:
        rows = np.arange(size)
        self.size = size
        self.offsets: Ints = rows * (2 * size - rows - 3) // 2 - 1
        self.values: Singles = np.zeros(size * (size - 1) // 2, np.float32)

    @staticmethod
    def nbytes(size: int) -> int:
        return 2 * size * size

    def block(self, tile: Tile) -> Singles:
        block = np.zeros(tile.shape, np.float32)
        _read(self.values, self.offsets, tile.rows.start, tile.cols.start, block)
        return block

    def put(self, tile: Tile, block: Singles) -> None:
        """Overwrite entries with the part of `block` that lies above the diagonal."""
        _write(self.values, self.offsets, tile.rows.start, tile.cols.start, block, False)

    def add(self, tile: Tile, block: Singles) -> None:
        """Add the part of `block` that lies above the diagonal."""
        _write(self.values, self.offsets, tile.rows.start, tile.cols.start, block, True)

    def times(self, vector: Floats) -> Floats:
        """The matrix-vector product, summed in float64."""
        product = np.zeros(self.size)
        _multiply(self.values, self.offsets, vector, product)
        return product

    def group_sums(self, groups: Ints) -> Floats:
        """Groups × rows: each row's sum over the columns of each group, numbered from 0."""
        sums = np.zeros((groups.max() + 1, self.size))
        _sum_by_group(self.values, self.offsets, groups, sums)
        return sums


# The inner loops run from 0 over a slice: only then can the compiler rule out negative indices
# and vectorise.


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
def _write(values: Singles, offsets: Ints, top: int, left: int, block: Singles, add: bool) -> None:
    height, width = block.shape
    for i in range(min(height, left + width - top - 1)):
        skip = max(0, top + i + 1 - left)
        stored, row = values[offsets[top + i] + left + skip :], block[i, skip:]
        for j in range(len(row)):
            stored[j] = stored[j] + row[j] if add else row[j]


@summing_kernel
def _multiply(values: Singles, offsets: Ints, vector: Floats, product: Floats) -> None:
    for i in range(len(vector) - 1):
        row, later, later_product = values[offsets[i] + i + 1 :], vector[i + 1 :], product[i + 1 :]
        own, total = vector[i], 0.0
        for j in range(len(later)):
            total += row[j] * later[j]
            later_product[j] += row[j] * own
        product[i] += total


@kernel
def _sum_by_group(values: Singles, offsets: Ints, groups: Ints, sums: Floats) -> None:
    for i in range(len(groups) - 1):
        row, later_groups = values[offsets[i] + i + 1 :], groups[i + 1 :]
        own_group = sums[groups[i], i + 1 :]
        for j in range(len(later_groups)):
            own_group[j] += row[j]
            sums[later_groups[j], i] += row[j]
