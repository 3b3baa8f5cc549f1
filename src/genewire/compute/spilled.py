"""A symmetric matrix on disk. It is kept square, 4n² bytes, so that any row is one read."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genewire.compute.scratch import ScratchFile
from genewire.compute.stored import Slab, Stored
from genewire.compute.tiles import Tile, spans
from genewire.model.arrays import Ints, Singles

_SLAB_ENTRIES = 2**20


class Spilled(Stored):
    """The same values as a `Triangle`, in a scratch file."""

    def __init__(self, size: int, folder: Path | None) -> None:
        self.size, self._file = size, ScratchFile(size, size, folder)

    @staticmethod
    def nbytes(size: int) -> int:
        return 4 * size * size

    def block(self, tile: Tile) -> Singles:
        return self._file.read(tile.rows.start, tile.cols.start, np.empty(tile.shape, np.float32))

    def put(self, tile: Tile, block: Singles) -> None:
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

    def row(self, position: int) -> Singles:
        return self._file.row(position)

    def between(self, rows: Ints, cols: Ints) -> Singles:
        return np.array([self.row(row)[cols] for row in rows.tolist()])

    def slabs(self) -> Iterator[Slab]:
        for rows in spans(self.size, max(1, _SLAB_ENTRIES // self.size)):
            values = self.block(Tile(rows, slice(rows.start, self.size)))
            offsets = (np.arange(self.size) - rows.start) * values.shape[1] - rows.start
            yield Slab(rows.start, rows.stop, values.reshape(-1), offsets)
