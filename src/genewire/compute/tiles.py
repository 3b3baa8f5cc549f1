"""Row × column blocks of a square matrix that is never held whole."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genewire.model.arrays import Floats, Floats32

type Margins = tuple[ArrayLike, ArrayLike]
"""A tile's sums by row and by column. Several kinds of sum may be stacked, the genes last."""


class Tile(NamedTuple):
    """A block of a matrix. Both slices have an explicit start and stop."""

    rows: slice
    cols: slice

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.stop - self.rows.start, self.cols.stop - self.cols.start

    def split(self, step: int) -> list[Tile]:
        """Into tiles of this side, row by row."""
        sides = product(*(spans(side.stop, step, side.start) for side in self))
        return [Tile(rows, cols) for rows, cols in sides]

    def within(self, whole: Tile) -> Tile:
        """Its place in the block of a tile that holds it."""
        return Tile(
            *(slice(a.start - b.start, a.stop - b.start) for a, b in zip(self, whole, strict=True))
        )

    def margins(self, block: Floats32) -> tuple[Floats, Floats]:
        """The row and column sums of the entries above the whole matrix's diagonal."""
        upper = self.each_pair_once(block)
        return upper.sum(axis=1, dtype=np.float64), upper.sum(axis=0, dtype=np.float64)

    def clear_diagonal(self, block: NDArray[Any]) -> None:
        """Zero the entries of `block` that lie on the whole matrix's diagonal."""
        first = max(self.rows.start, self.cols.start)
        np.fill_diagonal(block[first - self.rows.start :, first - self.cols.start :], 0)

    def each_pair_once[Entry: np.generic](self, block: NDArray[Entry]) -> NDArray[Entry]:
        """The block with zeros on and below the whole matrix's diagonal."""
        if self.cols.start >= self.rows.stop:
            return block
        return np.triu(block, self.rows.start - self.cols.start + 1)


class TiledMatrix(Protocol):
    """A symmetric matrix that serves any block on request."""

    @property
    def size(self) -> int:
        """The number of rows, and of columns."""

    @property
    def costly(self) -> bool:
        """Whether a block takes much longer to compute than to read back from memory."""

    def block(self, tile: Tile) -> Floats32:
        """A new array that the caller may overwrite. The matrix's diagonal is unspecified."""


def spans(stop: int, step: int, first: int = 0) -> list[slice]:
    return [slice(start, min(start + step, stop)) for start in range(first, stop, step)]


def upper_tiles(size: int, step: int) -> Iterator[Tile]:
    """The tiles on and above the diagonal, which between them hold every pair."""
    parts = spans(size, step)
    for position, rows in enumerate(parts):
        for cols in parts[position:]:
            yield Tile(rows, cols)


def inner_products[Real: np.floating](left: NDArray[Real], right: NDArray[Real]) -> NDArray[Real]:
    """``left @ right.T``, always by BLAS's general product.

    NumPy switches to ``syrk`` when both operands are the same memory, and some OpenBLAS builds
    crash or give wrong values there (numpy issues 19685 and 31776).
    """
    if np.may_share_memory(left, right):
        right = right.copy()
    products: NDArray[Real] = np.matmul(left, right.T)
    return products


def summed_margins(size: int, margins: Iterable[tuple[Tile, Margins]]) -> Floats:
    """The row sums of a symmetric matrix, from the margins of the tiles of its upper triangle."""
    totals = np.zeros(0)
    for tile, (by_row, by_col) in margins:
        if not totals.size:
            totals = np.zeros((*np.shape(by_row)[:-1], size))
        totals[..., tile.rows] += np.asarray(by_row)
        totals[..., tile.cols] += np.asarray(by_col)
    return totals


@dataclass(frozen=True)
class Derived:
    """The base of a `TiledMatrix` that computes each block from one of `matrix`."""

    matrix: TiledMatrix

    @property
    def size(self) -> int:
        return self.matrix.size

    @property
    def costly(self) -> bool:
        return self.matrix.costly
