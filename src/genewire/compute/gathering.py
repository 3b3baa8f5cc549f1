"""Gathering from all tiles of a matrix: its values as an array, or the one at a given rank.

Positive float32 values sort as their bits do. So a rank takes two passes and no copy: one counts
the values by their high 16 bits, and one counts the low 16 bits of those at the rank's high bits.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.compute.engine import Engine, read_block
from genewire.compute.jit import kernel
from genewire.compute.stored import Stored
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Floats32, Ints
from genewire.model.messages import counted

_DIGIT_BITS = 16
_DIGITS = 2**_DIGIT_BITS


def leading_rows(matrix: TiledMatrix, height: int, engine: Engine, label: str) -> Floats32:
    """The first rows: exactly symmetric where square, with a zero diagonal."""
    dense = np.empty((height, matrix.size), np.float32)
    tiles = [tile for tile in engine.tiles(matrix.size) if tile.rows.start < height]
    blocks = engine.map(read_block, matrix, tiles, local=isinstance(matrix, Stored))
    for tile, block in engine.track(blocks, len(tiles), label):
        if tile.rows == tile.cols:
            block = np.triu(block, 1) + np.triu(block, 1).T
        for (rows, cols), values in ((tile, block), (tile[::-1], block.T)):
            dense[rows, cols] = values[: max(0, height - rows.start)]
    return dense


def rearranged(matrix: Stored, order: Ints, engine: Engine, label: str) -> Floats32:
    """The whole matrix, with its rows and columns in this order."""
    dense = np.empty((matrix.size, matrix.size), np.float32)
    for position, place in engine.track(enumerate(np.argsort(order)), matrix.size, label):
        dense[place] = matrix.row(position)[order]
    return dense


@dataclass(frozen=True)
class Dense:
    """A symmetric array, as a `TiledMatrix`."""

    values: Floats32
    costly = False

    @property
    def size(self) -> int:
        return len(self.values)

    def block(self, tile: Tile) -> Floats32:
        return self.values[tile].copy()


def whole_rows(
    matrix: TiledMatrix, rows: slice, engine: Engine, label: str | None = None
) -> Floats32:
    """Every entry of these rows as the matrix serves it, so that it need not be symmetric."""
    whole = Tile(rows, slice(0, matrix.size))
    dense, tiles = np.empty(whole.shape, np.float32), whole.split(engine.tile_size)
    blocks = engine.map(read_block, matrix, tiles)
    for tile, block in blocks if label is None else engine.track(blocks, len(tiles), label):
        dense[tile.within(whole)] = block
    return dense


def require_whole(genes: int, engine: Engine) -> None:
    """Refuse a gene × gene DataFrame that memory cannot hold."""
    engine.require(4 * genes**2, f"The matrix of {counted(genes, 'gene')}")


def magnitudes(matrix: TiledMatrix, tile: Tile) -> Floats32:
    """Of the pairs in one of the upper tiles, each once."""
    block = np.abs(matrix.block(tile))
    return block[np.triu_indices(len(block), 1)] if tile.rows == tile.cols else block.reshape(-1)


def high_digit_counts(values: Floats32) -> Ints:
    """The first pass over some `magnitudes`. Zeros are not counted."""
    counts = np.zeros(_DIGITS, np.int64)
    _count_high_digits(values.view(np.int32), counts)
    return counts


def values_at_ranks(
    matrix: TiledMatrix, counts: Ints, ranks: Sequence[int], engine: Engine, label: str
) -> list[float]:
    """The second pass, given the summed counts of the first. Rank 1 is the largest magnitude."""
    places = {rank: _digit_at_rank(counts, rank) for rank in ranks if rank <= counts.sum()}
    low_counts = {high: np.zeros(_DIGITS, np.int64) for high, _ in places.values()}
    shared, local = (matrix, list(low_counts)), isinstance(matrix, Stored)
    for _, found in engine.sweep(_low_digits, shared, matrix.size, label, local):
        for total, digits in zip(low_counts.values(), found, strict=True):
            np.add.at(total, digits, 1)
    bits = {
        rank: high << _DIGIT_BITS | _digit_at_rank(low_counts[high], within)[0]
        for rank, (high, within) in places.items()
    }
    return [float(np.int32(bits.get(rank, 0)).view(np.float32)) for rank in ranks]


def pair_quantile(matrix: Stored, share: float, engine: Engine, label: str) -> float:
    """Of the pairs' magnitudes, interpolated as by NumPy and R."""
    counts = np.zeros(_DIGITS, np.int64)
    for _, found in engine.sweep(_high_digits, matrix, matrix.size, label, local=True):
        counts += found
    pairs = math.comb(matrix.size, 2)
    position = share * (pairs - 1)
    ranks = pairs - math.floor(position), pairs - math.ceil(position)
    low, high = values_at_ranks(matrix, counts, ranks, engine, label)
    return low + (high - low) * (position % 1)


def _high_digits(matrix: TiledMatrix, tile: Tile) -> Ints:
    return high_digit_counts(magnitudes(matrix, tile))


def _low_digits(shared: tuple[TiledMatrix, list[int]], tile: Tile) -> list[Ints]:
    matrix, highs = shared
    bits = magnitudes(matrix, tile).view(np.int32)
    return [bits[bits >> _DIGIT_BITS == high].astype(np.int64) % _DIGITS for high in highs]


def _digit_at_rank(counts: Ints, rank: int) -> tuple[int, int]:
    """The digit of the value with this rank from the top, and its rank within that digit."""
    digit = int(np.flatnonzero(np.cumsum(counts[::-1])[::-1] >= rank)[-1])
    return digit, rank - int(counts[digit + 1 :].sum())


@kernel
def _count_high_digits(bits: Ints, counts: Ints) -> None:
    for value in bits:
        counts[value >> _DIGIT_BITS] += value > 0
