"""Pearson correlation: the inner product of unit rows, corrected for gaps."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.association.missing import MIN_SHARED_SAMPLES, MissingValues
from genewire.compute.jit import kernel
from genewire.compute.rows import CONSTANT_SHARE, unit_rows
from genewire.compute.tiles import Tile, inner_products
from genewire.model.arrays import Floats, Singles


class Pearson:
    """The gene × gene matrix of pairwise-complete Pearson correlations."""

    def __init__(self, values: Floats) -> None:
        self.size = len(values)
        self._missing = MissingValues.of(values)
        self.costly = self._missing.any_in(slice(0, self.size))
        # The correction for gaps subtracts sums that can be nearly equal, so it needs float64.
        self._rows: NDArray[Any] = unit_rows(values).astype(float if self.costly else np.float32)

    def block(self, tile: Tile) -> Singles:
        products = inner_products(self._rows[tile.rows], self._rows[tile.cols])
        if self.costly:
            _restrict_to_shared_samples(
                products, self._rows, self._missing, tile.rows.start, tile.cols.start
            )
        return np.clip(products, -1, 1, out=products).astype(np.float32, copy=False)


@kernel
def _restrict_to_shared_samples(
    products: Floats, rows: Floats, gaps: MissingValues, top: int, left: int
) -> None:
    """Turn inner products into correlations, at a cost of one step per gap and pair.

    A unit row sums to 0 and its squares to 1, so its moments on the shared samples follow from
    the few values that the other gene lacks.
    """
    missing, starts, samples = gaps
    for x in range(top, top + products.shape[0]):
        for y in range(left, left + products.shape[1]):
            if starts[x] == starts[x + 1] and starts[y] == starts[y + 1]:
                continue
            shared = rows.shape[1] - (starts[x + 1] - starts[x])
            lost_x = lost_y = 0.0
            squares_x = squares_y = 1.0
            for gap in range(starts[y], starts[y + 1]):
                value = rows[x, samples[gap]]
                lost_x += value
                squares_x -= value * value
                shared -= 1 - missing[x, samples[gap]]
            for gap in range(starts[x], starts[x + 1]):
                value = rows[y, samples[gap]]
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
