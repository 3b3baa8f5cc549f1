"""Pearson correlation and the biweight midcorrelation: inner products of unit rows.

Either is corrected for missing values, in time linear in the samples. For bicor each gene is sorted
once, and a pair with missing values is weighted afresh on its shared samples.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.rows import CONSTANT_SHARE, MIN_SHARED_SAMPLES, MissingValues, unit_rows
from genewire.compute.tiles import Tile, inner_products
from genewire.model.arrays import Floats, Floats32, Ints, Mask


class Pearson:
    """The gene × gene matrix of pairwise-complete Pearson correlations."""

    def __init__(self, values: Floats) -> None:
        self.size = len(values)
        self._missing = MissingValues.of(values)
        self.costly = self._missing.any_in(slice(0, self.size))
        # The correction for missing values subtracts nearly equal sums, so it needs float64.
        self._rows: NDArray[Any] = unit_rows(values).astype(float if self.costly else np.float32)

    def block(self, tile: Tile) -> Floats32:
        products = inner_products(self._rows[tile.rows], self._rows[tile.cols])
        if self.costly:
            _restrict_to_shared_samples(
                products, self._rows, self._missing, tile.rows.start, tile.cols.start
            )
        return np.clip(products, -1, 1, out=products).astype(np.float32, copy=False)


@kernel
def _restrict_to_shared_samples(
    products: Floats, rows: Floats, absent: MissingValues, top: int, left: int
) -> None:
    """Turn inner products into correlations, in one step for each pair and missing value.

    A unit row sums to 0 and its squares to 1, so its moments on the shared samples follow from
    the few values that the other gene lacks.
    """
    missing, starts, samples = absent
    for x in range(top, top + products.shape[0]):
        for y in range(left, left + products.shape[1]):
            if starts[x] == starts[x + 1] and starts[y] == starts[y + 1]:
                continue
            shared = rows.shape[1] - (starts[x + 1] - starts[x])
            lost_x = lost_y = 0.0
            squares_x = squares_y = 1.0
            for at in range(starts[y], starts[y + 1]):
                value = rows[x, samples[at]]
                lost_x += value
                squares_x -= value * value
                shared -= 1 - missing[x, samples[at]]
            for at in range(starts[x], starts[x + 1]):
                value = rows[y, samples[at]]
                lost_y += value
                squares_y -= value * value
            share = 1 / shared
            covariance = products[x - top, y - left] - lost_x * lost_y * share
            variance_x = squares_x - lost_x * lost_x * share
            variance_y = squares_y - lost_y * lost_y * share
            defined = shared >= MIN_SHARED_SAMPLES and min(variance_x, variance_y) > CONSTANT_SHARE
            products[x - top, y - left] = (
                covariance / math.sqrt(variance_x * variance_y) if defined else 0.0
            )


class _Genes(NamedTuple):
    """Unit rows, 1 where observed, each row's samples by rising value, and the parameters."""

    values: Floats
    observed: Floats
    order: Ints
    max_outliers: float
    fall_back: bool


class Bicor:
    """The gene × gene matrix of pairwise-complete biweight midcorrelations.

    `max_outliers` is the largest share of samples on either side that may lose all weight. With
    `fall_back`, a gene without spread about its median is centred as for Pearson; else it scores 0.
    """

    def __init__(self, values: Floats, max_outliers: float, fall_back: bool) -> None:
        self.size, self._missing = len(values), MissingValues.of(values)
        self.costly = self._missing.any_in(slice(0, self.size))
        rows, observed = unit_rows(values), (~self._missing.missing).astype(np.float64)
        order = np.ascontiguousarray(np.argsort(values, axis=1))
        self._genes = _Genes(rows, observed, order, float(max_outliers), fall_back)
        self._weighted, self.lacks_spread = _weigh_all(self._genes)
        self._rows = self._weighted.astype(np.float32)

    def block(self, tile: Tile) -> Floats32:
        block = inner_products(self._rows[tile.rows], self._rows[tile.cols])
        if self.costly:
            affected, first, second = self._missing.pairs_in(tile)
            block[affected] = _biweight_correlations(self._genes, self._weighted, first, second)
        return np.clip(block, -1, 1, out=block)


@kernel
def _weigh_all(genes: _Genes) -> tuple[Floats, Mask]:
    weighted, lacks_spread = np.empty(genes.values.shape), np.zeros(len(genes.values), np.bool_)
    ordered = np.empty(genes.values.shape[1] + 1)
    for gene in range(len(weighted)):
        lacks_spread[gene] = _weigh(genes, gene, gene, ordered, weighted[gene])
    return weighted, lacks_spread


@summing_kernel
def _biweight_correlations(genes: _Genes, weighted: Floats, first: Ints, second: Ints) -> Floats:
    samples = weighted.shape[1]
    ordered, fresh_x, fresh_y = np.empty(samples + 1), np.empty(samples), np.empty(samples)
    correlations = np.zeros(len(first))
    for pair in range(len(first)):
        i, j = first[pair], second[pair]
        seen_x = seen_y = shared = 0.0
        for k in range(samples):
            seen_x += genes.observed[i, k]
            seen_y += genes.observed[j, k]
            shared += genes.observed[i, k] * genes.observed[j, k]
        x, y = weighted[i], weighted[j]
        if shared < seen_x:
            _weigh(genes, i, j, ordered, fresh_x)
            x = fresh_x
        if shared < seen_y:
            _weigh(genes, j, i, ordered, fresh_y)
            y = fresh_y
        total = 0.0
        for k in range(samples):
            total += x[k] * y[k]
        correlations[pair] = total
    return correlations


@summing_kernel
def _weigh(genes: _Genes, gene: int, other: int, ordered: Floats, weighted: Floats) -> bool:
    """The gene's weighted deviations on the samples shared with `other`, scaled to length 1.

    Returns whether it varies there, but has no spread about its median.
    """
    values, seen, other_seen = genes.values[gene], genes.observed[gene], genes.observed[other]
    shared = 0
    for sample in genes.order[gene].view(np.uint64):
        ordered[shared] = values[sample]
        shared += seen[sample] * other_seen[sample] > 0
    ordered = ordered[:shared]
    weighted[:] = 0
    if shared < MIN_SHARED_SAMPLES or ordered[0] == ordered[-1]:
        return False

    centre = _quantile(ordered, 0.5)
    # The distance at which weights reach 0 is 9 median absolute deviations, or twice that of the
    # quantile.
    reach = 4.5 * _kth_distance(ordered, centre, (shared - 1) // 2)
    reach += 4.5 * _kth_distance(ordered, centre, shared // 2)
    below = above = 0.0
    if reach > 0:
        below = 1 / max(reach, 2 * (centre - _quantile(ordered, genes.max_outliers)))
        above = 1 / max(reach, 2 * (_quantile(ordered, 1 - genes.max_outliers) - centre))
    elif genes.fall_back:
        centre = ordered.mean()
    else:
        return True
    squares = 0.0
    for k in range(len(values)):
        deviation = values[k] - centre
        weight = max(0.0, 1 - (deviation * (below if deviation < 0 else above)) ** 2) ** 2
        weighted[k] = weight * deviation * seen[k] * other_seen[k]
        squares += weighted[k] ** 2
    weighted *= 1 / math.sqrt(squares)
    return bool(reach == 0)


@kernel
def _quantile(ordered: Floats, share: float) -> float:
    position = share * (len(ordered) - 1)
    low = int(position)
    high = min(low + 1, len(ordered) - 1)
    return float(ordered[low] + (position - low) * (ordered[high] - ordered[low]))


@kernel
def _kth_distance(ordered: Floats, centre: float, k: int) -> float:
    """The k-th smallest distance from `centre`, counting from 0. The nearest values are a run."""
    start, last = 0, len(ordered) - k - 1
    while start < last:
        middle = (start + last) // 2
        if centre - ordered[middle] > ordered[middle + k + 1] - centre:
            start = middle + 1
        else:
            last = middle
    return float(max(centre - ordered[start], ordered[start + k] - centre))
