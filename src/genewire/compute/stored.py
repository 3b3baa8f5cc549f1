"""A symmetric float32 matrix that is held whole, in memory or on disk."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.resources import ScratchFile
from genewire.compute.tiles import Tile, spans, upper_tiles
from genewire.model.arrays import Floats, Floats32, Ints

_SLAB_ENTRIES = 2**20


class Slab(NamedTuple):
    """Rows `start` to `stop`. For j > i, entry (i, j) is ``values[offsets[i] + j]``."""

    start: int
    stop: int
    values: Floats32
    offsets: Ints


class Stored(ABC):
    """The diagonal is zero, and so at first is everything else."""

    costly = False
    size: int

    @abstractmethod
    def block(self, tile: Tile) -> Floats32: ...

    @abstractmethod
    def put(self, tile: Tile, block: Floats32) -> None:
        """Set the entries of `block` that lie above the diagonal, and their mirror images."""

    @abstractmethod
    def row(self, position: int) -> Floats32: ...

    @abstractmethod
    def between(self, rows: Ints, cols: Ints) -> Floats32:
        """The entries in these rows and columns."""

    @abstractmethod
    def slabs(self) -> Iterator[Slab]:
        """All rows, in order."""

    def times(self, vector: Floats) -> Floats:
        """The matrix-vector product, summed in float64."""
        product = np.zeros(self.size)
        for slab in self.slabs():
            _multiply(slab, vector, product)
        return product

    def group_sums(self, groups: Ints) -> Floats:
        """Groups × rows: each row's sum over the columns of each group, numbered from 0."""
        sums = np.zeros((groups.max() + 1, self.size))
        for slab in self.slabs():
            _sum_by_group(slab, groups.astype(np.uint32), sums)
        return sums


# The inner loops run from 0 over a slice: only then can the compiler rule out negative indices
# and vectorise.


@summing_kernel
def _multiply(slab: Slab, vector: Floats, product: Floats) -> None:
    for i in range(slab.start, slab.stop):
        row = slab.values[slab.offsets[i] + i + 1 :]
        later, later_product, own, total = vector[i + 1 :], product[i + 1 :], vector[i], 0.0
        for j in range(len(later)):
            total += row[j] * later[j]
            later_product[j] += row[j] * own
        product[i] += total


@kernel
def _sum_by_group(slab: Slab, groups: Ints, sums: Floats) -> None:
    by_group = np.empty(len(sums))
    for i in range(slab.start, slab.stop):
        row, later_groups = slab.values[slab.offsets[i] + i + 1 :], groups[i + 1 :]
        own_group = sums[groups[i], i + 1 :]
        for j in range(len(later_groups)):
            own_group[j] += row[j]
        by_group[:] = 0
        for j in range(len(later_groups)):
            by_group[later_groups[j]] += row[j]
        sums[:, i] += by_group


class Triangle(Stored):
    """In memory, at 2n² bytes. For i < j, entry (i, j) is ``values[offsets[i] + j]``."""

    def __init__(self, size: int) -> None:
        rows = np.arange(size)
        self.size = size
        self.offsets: Ints = rows * (2 * size - rows - 3) // 2 - 1
        self.values: Floats32 = np.zeros(size * (size - 1) // 2, np.float32)

    @staticmethod
    def nbytes(size: int) -> int:
        return 2 * size * size

    @classmethod
    def of(cls, stored: Stored) -> Triangle:
        """The matrix in memory, if it is not there already."""
        if isinstance(stored, Triangle):
            return stored
        triangle = cls(stored.size)
        for tile in upper_tiles(stored.size, 2048):
            triangle.put(tile, stored.block(tile))
        return triangle

    def block(self, tile: Tile) -> Floats32:
        block = np.zeros(tile.shape, np.float32)
        _read(self.values, self.offsets, tile.rows.start, tile.cols.start, block)
        return block

    def put(self, tile: Tile, block: Floats32) -> None:
        _write(self.values, self.offsets, tile.rows.start, tile.cols.start, block)

    def row(self, position: int) -> Floats32:
        return _row(self.values, self.offsets, position)

    def between(self, rows: Ints, cols: Ints) -> Floats32:
        low, high = np.minimum.outer(rows, cols), np.maximum.outer(rows, cols)
        entries: Floats32 = self.values[self.offsets[low] + high - (low == high)] * (low != high)
        return entries

    def slabs(self) -> Iterator[Slab]:
        yield Slab(0, self.size, self.values, self.offsets)


@kernel
def _read(values: Floats32, offsets: Ints, top: int, left: int, block: Floats32) -> None:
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
def _row(values: Floats32, offsets: Ints, position: int) -> Floats32:
    """Every entry left of the diagonal misses the cache. A loop this bare overlaps the misses."""
    row = np.zeros(len(offsets), np.float32)
    for j in range(np.uint64(position)):
        row[j] = values[np.uint64(offsets[j] + position)]
    later, stored = row[position + 1 :], values[offsets[position] + position + 1 :]
    for j in range(len(later)):
        later[j] = stored[j]
    return row


@kernel
def _write(values: Floats32, offsets: Ints, top: int, left: int, block: Floats32) -> None:
    height, width = block.shape
    for i in range(min(height, left + width - top - 1)):
        skip = max(0, top + i + 1 - left)
        stored, row = values[offsets[top + i] + left + skip :], block[i, skip:]
        for j in range(len(row)):
            stored[j] = row[j]


class Spilled(Stored):
    """In a scratch file. It is kept square, at 4n² bytes, so that any row is one read."""

    def __init__(self, size: int, folder: Path | None) -> None:
        self.size, self._file = size, ScratchFile(size, size, folder)

    @staticmethod
    def nbytes(size: int) -> int:
        return 4 * size * size

    def block(self, tile: Tile) -> Floats32:
        return self._file.read(tile.rows.start, tile.cols.start, np.empty(tile.shape, np.float32))

    def put(self, tile: Tile, block: Floats32) -> None:
        (rows, cols), above = tile, tile.each_pair_once(block)
        # Where the tile meets the diagonal, the entries below it must keep what they hold.
        on_or_below = ~tile.each_pair_once(np.ones(tile.shape, bool))
        if on_or_below.any():
            above = np.where(on_or_below, self.block(tile), above)
        self._file.write(rows.start, cols.start, np.ascontiguousarray(above))
        mirrored = above.T
        if on_or_below.any():
            mirrored = np.where(on_or_below.T, self.block(Tile(cols, rows)), mirrored)
        self._file.write(cols.start, rows.start, np.ascontiguousarray(mirrored))

    def row(self, position: int) -> Floats32:
        return self._file.row(position)

    def between(self, rows: Ints, cols: Ints) -> Floats32:
        return np.array([self.row(row)[cols] for row in rows.tolist()])

    def slabs(self) -> Iterator[Slab]:
        for rows in spans(self.size, max(1, _SLAB_ENTRIES // self.size)):
            values = self.block(Tile(rows, slice(rows.start, self.size)))
            offsets = (np.arange(self.size) - rows.start) * values.shape[1] - rows.start
            yield Slab(rows.start, rows.stop, values.reshape(-1), offsets)
