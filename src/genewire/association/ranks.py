"""Spearman correlation, and mutual information in nats.

A pair's genes are ranked afresh on the samples that both have.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.rows import MIN_SHARED_SAMPLES, MissingValues
from genewire.compute.tiles import Derived, Tile, inner_products
from genewire.model.arrays import Floats, Floats32, Ints, nonzero

type Levels = NDArray[np.uint32]
"""Genes × samples: 1 for a gene's lowest value, 2 for its next, and so on; 0 where missing."""

_UNIT = 2**32
"""Entropies are summed as whole multiples of 1/_UNIT, so that the order of cells cannot matter."""

_EXACT_IN_FLOAT32 = 2**24

_LARGEST_SQUARE = 0.999999
"""Keeps the information of a perfect correlation finite, at minet's value."""


def levels_of(values: Floats) -> Levels:
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    rising = np.cumsum(ordered != np.roll(ordered, 1, axis=1), axis=1)
    levels = np.empty(values.shape, np.uint32)
    np.put_along_axis(levels, order, np.maximum(rising, 1) * ~np.isnan(ordered), axis=1)
    return levels


def spearman_signs(values: Floats, first: Ints, second: Ints) -> Ints:
    """The sign (−1, 0 or 1) of each listed pair's Spearman correlation."""
    levels = levels_of(values)
    return np.sign(rank_correlations(levels, centred_ranks(levels), first, second)).astype(np.int64)


@kernel
def centred_ranks(levels: Levels) -> Floats:
    """Twice each rank's distance from the mean rank, a whole number; 0 where missing."""
    ranks, tally = np.empty(levels.shape), np.empty(levels.shape[1] + 1, np.int64)
    for gene in range(len(levels)):
        _rank(levels[gene], levels[gene], tally, ranks[gene])
    return ranks


@summing_kernel
def rank_correlations(levels: Levels, ranks: Floats, first: Ints, second: Ints) -> Floats:
    """Spearman's correlation for each listed pair. `ranks` are the `centred_ranks`."""
    samples = levels.shape[1]
    fresh, tally = np.empty((2, samples)), np.empty(samples + 1, np.int64)
    correlations = np.zeros(len(first))
    for pair in range(len(first)):
        levels_x, levels_y = levels[first[pair]], levels[second[pair]]
        seen_x = seen_y = shared = 0
        for k in range(samples):
            seen_x += levels_x[k] > 0
            seen_y += levels_y[k] > 0
            shared += min(levels_x[k], levels_y[k]) > 0
        x = ranks[first[pair]] if shared == seen_x else _rank(levels_x, levels_y, tally, fresh[0])
        y = ranks[second[pair]] if shared == seen_y else _rank(levels_y, levels_x, tally, fresh[1])
        xy = xx = yy = 0.0
        for k in range(samples):
            xy += x[k] * y[k]
            xx += x[k] * x[k]
            yy += y[k] * y[k]
        if shared >= MIN_SHARED_SAMPLES and xx * yy > 0:
            correlations[pair] = xy / math.sqrt(xx * yy)
    return correlations


@kernel
def _tally(own: Levels, other: Levels, tally: Ints) -> int:
    """Count the shared samples at each level. Returns their number."""
    tally[:] = 0
    for k in range(len(own)):
        tally[own[k]] += other[k] > 0
    tally[0] = 0
    return int(tally.sum())


@kernel
def _rank(own: Levels, other: Levels, tally: Ints, ranks: Floats) -> Floats:
    shared, below = _tally(own, other, tally), 0
    for level in range(1, len(tally)):
        tied = tally[level]
        tally[level] = 2 * below + tied - shared
        below += tied
    for k in range(len(own)):
        ranks[k] = tally[own[k]] * (other[k] > 0)
    return ranks


@kernel
def binned_information(rows: Levels, cols: Levels, bins: int) -> Floats32:
    """Rows × columns: mutual information in nats, over bins of about equal frequency.

    With `bins` 0, their number is the root of the number of samples.
    """
    samples = rows.shape[1]
    counts = np.arange(samples + 1)
    n_log_n = (counts * np.log(np.maximum(counts, 1)) * _UNIT + 0.5).astype(np.int64)
    most_bins = bins or int(math.sqrt(samples))
    tally, cells = np.empty(samples + 1, np.int64), np.zeros(most_bins**2, np.uint32)
    codes = np.empty((len(rows) + len(cols) + 2, samples), np.uint32)
    marginal, complete = np.empty(len(codes), np.int64), np.empty(len(codes), np.bool_)
    for gene in range(len(codes) - 2):
        own = rows[gene] if gene < len(rows) else cols[gene - len(rows)]
        shared, marginal[gene] = _bin(own, own, bins, tally, n_log_n, codes[gene])
        complete[gene] = shared == samples

    information = np.zeros((len(rows), len(cols)), np.float32)
    for i in range(len(rows)):
        for j in range(len(cols)):
            x, y, shared = i, len(rows) + j, samples
            if not (complete[x] and complete[y]):
                x, y = len(codes) - 2, len(codes) - 1
                shared, marginal[x] = _bin(rows[i], cols[j], bins, tally, n_log_n, codes[x])
                shared, marginal[y] = _bin(cols[j], rows[i], bins, tally, n_log_n, codes[y])
            for k in range(shared):
                cells[codes[x, k] * np.uint32(most_bins) + codes[y, k]] += 1
            total = n_log_n[shared] - marginal[x] - marginal[y]
            for cell in range(len(cells)):
                total += n_log_n[cells[cell]]
                cells[cell] = 0
            if shared >= MIN_SHARED_SAMPLES and total > len(cells):  # more than rounding
                information[i, j] = total / (_UNIT * shared)
    return information


@kernel
def _bin(
    own: Levels, other: Levels, bins: int, tally: Ints, n_log_n: Ints, codes: Levels
) -> tuple[int, int]:
    """Put the bins of the shared samples first in `codes`. Returns their number, and Σ n log n."""
    shared = _tally(own, other, tally)
    bins = max(1, min(bins, shared) if bins else int(math.sqrt(shared)))
    width, spare = divmod(shared, bins)
    below = current = start = total = 0
    for level in range(1, len(tally)):
        # As in minet, bin b ends at the value of rank (b + 1)·width, or the next for the first few.
        while current < bins - 1 and below >= (current + 1) * width + (current < spare):
            total += n_log_n[below - start]
            current, start = current + 1, below
        below += tally[level]
        tally[level] = current
    filled = 0
    for k in range(len(own)):
        codes[filled] = tally[own[k]]
        filled += own[k] > 0 and other[k] > 0
    return shared, total + n_log_n[shared - start]


class Spearman:
    """The gene × gene matrix of pairwise-complete Spearman correlations.

    The ranks are multiplied as whole numbers and scaled afterwards. That is exact, so that equal
    correlations, which are common, stay equal: methods such as ARACNE depend on it.
    """

    def __init__(self, values: Floats) -> None:
        self.size = len(values)
        self._missing, self._levels = MissingValues.of(values), levels_of(values)
        self.costly = self._missing.any_in(slice(0, self.size))
        self._ranks = ranks = centred_ranks(self._levels)
        self._squares = nonzero(np.sum(ranks**2, axis=1))
        exact = np.float32 if self._squares.max() < _EXACT_IN_FLOAT32 else float
        self._rows: NDArray[Any] = ranks.astype(exact, copy=False)

    def block(self, tile: Tile) -> Floats32:
        lengths = np.sqrt(np.outer(self._squares[tile.rows], self._squares[tile.cols]))
        block = inner_products(self._rows[tile.rows], self._rows[tile.cols]) / lengths
        if self.costly:
            affected, first, second = self._missing.pairs_in(tile)
            block[affected] = rank_correlations(self._levels, self._ranks, first, second)
        correlations: Floats32 = block.astype(np.float32)
        return correlations


class BinnedInformation:
    """The gene × gene matrix of information between bins of equal frequency."""

    costly = True

    def __init__(self, values: Floats, bins: int | None) -> None:
        self.size, self._levels, self._bins = len(values), levels_of(values), bins or 0

    def block(self, tile: Tile) -> Floats32:
        return binned_information(self._levels[tile.rows], self._levels[tile.cols], self._bins)


class GaussianInformation(Derived):
    """−½ ln(1 − r²): the information between normal variables with correlation r."""

    costly = True

    def block(self, tile: Tile) -> Floats32:
        squares = np.square(self.matrix.block(tile), dtype=np.float64)
        np.minimum(squares, _LARGEST_SQUARE, out=squares)
        information: Floats32 = (-0.5 * np.log1p(-squares)).astype(np.float32)
        return information


class InformationCorrelation(Derived):
    """√(1 − e^(−2I)): the correlation of normal variables that share the information I."""

    costly = True

    def block(self, tile: Tile) -> Floats32:
        correlations: Floats32 = np.sqrt(-np.expm1(-2 * self.matrix.block(tile)))
        return correlations
