"""The exact value at any rank among all pairs of a matrix, in two passes and without a copy.

Positive float32 values sort as their bits do. So one pass counts the values by their high 16 bits,
and a second counts the low 16 bits of those whose high bits hold the rank.
"""

import math
from collections.abc import Sequence

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.stored import Stored
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Ints, Singles

_DIGIT_BITS = 16
_DIGITS = 2**_DIGIT_BITS


def magnitudes(matrix: TiledMatrix, tile: Tile) -> Singles:
    """Of the pairs in one of the upper tiles, each once."""
    block = np.abs(matrix.block(tile))
    return block[np.triu_indices(len(block), 1)] if tile.rows == tile.cols else block.reshape(-1)


def high_digit_counts(values: Singles) -> Ints:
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


def quantile(matrix: Stored, share: float, engine: Engine, label: str) -> float:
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
