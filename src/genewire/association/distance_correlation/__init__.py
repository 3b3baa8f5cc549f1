"""Distance correlation (Székely, Rizzo and Bakirov 2007) without distance matrices.

With a gene's median as 0, let K[k, l] = (|x[k]| + |x[l]| − |x[k] − x[l]|) / 2: the smaller
magnitude of two values with the same sign, and otherwise 0. Double centring turns K into −½ times
the centred distance matrix, so dCor² is the cosine between two genes' centred K. A missing value
is set to 0, which empties its row and column of K.

`knots` finds the inner products of a whole tile in float32. `pairs` centres each on the pair's
shared samples, and computes in float64 those that float32 leaves in doubt.
"""

import math

import numpy as np

from genewire.association.distance_correlation.knots import centred_products
from genewire.association.distance_correlation.pairs import SortedGenes, correlate
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Floats32

_MOST_SAMPLES_FOR_KNOTS = 2**15
"""Beyond this a lane table outgrows the cache, and m log m steps a pair are the fewer."""


class DistanceCorrelation:
    """The gene × gene matrix of pairwise-complete distance correlations (the biased estimate)."""

    costly = True

    def __init__(self, values: Floats) -> None:
        self.size, self._samples = values.shape
        self._genes = SortedGenes.of(values)

    def block(self, tile: Tile) -> Floats32:
        rows, cols = (self._genes.take(span) for span in tile)
        if self._samples <= _MOST_SAMPLES_FOR_KNOTS:
            return correlate(rows, cols, centred_products(rows, cols))
        return correlate(rows, cols, np.full(tile.shape, np.nan))


def largest_tile(samples: int) -> int:
    """The side of a tile that a core finishes within about a second, so that a run can stop."""
    # In nanoseconds, as measured with missing values in every gene.
    per_sample = 3 + math.sqrt(samples) / 16 if samples <= _MOST_SAMPLES_FOR_KNOTS else 40
    pairs = 1e9 / (1 + per_sample * samples)
    return 1 << max(0, int(math.log2(pairs) / 2))
