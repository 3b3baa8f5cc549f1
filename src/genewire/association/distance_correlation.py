"""Distance correlation (Székely, Rizzo and Bakirov 2007) as a matrix product.

A gene's double-centred distance matrix is A[k, l] = |x[k] − x[l]| − c[k] − c[l], where c is the
row mean less half the grand mean. With A scaled to length 1, dCor² is the inner product of two
genes' matrices. Their m²/2 distinct entries are made a slice at a time inside each tile, which
costs a few per cent of the product and keeps memory at genes × samples.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.association.gaps import CONSTANT_SHARE, MIN_SHARED_SAMPLES, Gaps, unit_rows
from genewire.compute.jit import summing_kernel
from genewire.compute.tiles import Tile, inner_products, spans
from genewire.model.arrays import Floats, Ints, Singles

_SLICE_WIDTH = 1024
"""Entries multiplied at once in float32; the slices are summed in float64."""

_TOO_SMALL_FOR_FLOAT32 = 1e-4
"""Below this dCor², the square root would magnify float32 rounding beyond 1e-5."""


class DistanceCorrelation:
    """The gene × gene matrix of pairwise-complete distance correlations (the biased estimate)."""

    costly = True

    def __init__(self, values: Floats) -> None:
        self.size, self._samples = values.shape
        self._gaps = Gaps.of(values)
        self._observed = (~self._gaps.missing).astype(np.float64)
        self._values, self._centres = _centre_and_scale(unit_rows(values), self._observed)

    def block(self, tile: Tile) -> Singles:
        rows, cols = (np.arange(span.start, span.stop) for span in tile)
        squares = self._products(rows, cols, np.float32)
        if self._gaps.any_in(tile.rows) or self._gaps.any_in(tile.cols):
            self._restrict(squares, rows, cols)
        if (small := (squares < _TOO_SMALL_FOR_FLOAT32) & (squares != 0)).any():
            some_rows, some_cols = small.any(axis=1), small.any(axis=0)
            precise = self._products(rows[some_rows], cols[some_cols], np.float64)
            self._restrict(precise, rows[some_rows], cols[some_cols])
            squares[small] = precise[small[np.ix_(some_rows, some_cols)]]
        return np.sqrt(np.clip(squares, 0, 1, out=squares), dtype=np.float32)

    def _products(self, rows: Ints, cols: Ints, precision: type[np.floating[Any]]) -> Floats:
        products = np.zeros((len(rows), len(cols)))
        for shifts in spans(self._samples // 2 + 1, max(1, _SLICE_WIDTH // self._samples)):
            left, right = (self._entries(genes, shifts, precision) for genes in (rows, cols))
            products += inner_products(left, right)
        return products

    def _entries(
        self, genes: Ints, shifts: slice, precision: type[np.floating[Any]]
    ) -> NDArray[Any]:
        entries = np.empty((len(genes), shifts.stop - shifts.start, self._samples), precision)
        _fill_entries(self._values, self._centres, self._observed, genes, shifts.start, entries)
        return entries.reshape(len(genes), -1)

    def _restrict(self, products: Floats, rows: Ints, cols: Ints) -> None:
        _restrict_to_shared_samples(
            products, self._values, self._centres, self._observed, self._gaps, rows, cols
        )


def _centre_and_scale(values: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """The values and centres c that give each gene's matrix length 1, from unit rows."""
    counts = observed.sum(axis=1, keepdims=True)
    # Sorted, a value's summed distance to the others follows from the running sum. Gaps go last.
    order = np.argsort(np.where(observed > 0, values, np.inf), axis=1)
    ordered = np.take_along_axis(values, order, axis=1)
    rank = np.arange(1, values.shape[1] + 1)
    row_means = np.empty_like(values)
    row_sums = (2 * rank - counts) * ordered - 2 * np.cumsum(ordered, axis=1)
    np.put_along_axis(row_means, order, row_sums / np.maximum(counts, 1), axis=1)
    row_means *= observed
    grand_mean = row_means.sum(axis=1, keepdims=True) / np.maximum(counts, 1)
    # The squared distances of a unit row sum to twice its count; double centring removes the rest.
    removed = 2 * counts * np.sum(row_means**2, axis=1, keepdims=True) - (counts * grand_mean) ** 2
    scale = 1 / np.sqrt(np.maximum(2 * counts - removed, np.finfo(float).tiny))
    return values * scale, (row_means - grand_mean / 2) * scale


@summing_kernel
def _fill_entries(
    values: Floats,
    centres: Floats,
    observed: Floats,
    genes: Ints,
    first_shift: int,
    entries: NDArray[Any],
) -> None:
    """A[k, (k + shift) mod m] for all k, for some shifts; 0 where either sample is missing.

    Shifts 0 to m/2 reach every entry or its mirror image. An entry that stands for both is
    weighted by √2.
    """
    samples = values.shape[1]
    # Each array holds a gene twice over, so that a shifted view wraps around.
    x, c, seen = np.empty(2 * samples), np.empty(2 * samples), np.empty(2 * samples)
    for position, gene in enumerate(genes):
        for k in range(samples):
            x[k] = x[samples + k] = values[gene, k]
            c[k] = c[samples + k] = centres[gene, k]
            seen[k] = seen[samples + k] = observed[gene, k]
        for shift in range(first_shift, first_shift + entries.shape[1]):
            weight = 1.0 if shift == 0 or 2 * shift == samples else math.sqrt(2)
            other_x, other_c, other_seen = x[shift:], c[shift:], seen[shift:]
            row = entries[position, shift - first_shift]
            for k in range(samples):
                entry = abs(x[k] - other_x[k]) - c[k] - other_c[k]
                row[k] = weight * entry * seen[k] * other_seen[k]


@summing_kernel
def _restrict_to_shared_samples(
    products: Floats,
    values: Floats,
    centres: Floats,
    observed: Floats,
    gaps: Gaps,
    rows: Ints,
    cols: Ints,
) -> None:
    """Turn inner products into dCor² on the s samples that both genes have.

    Centring A and B again on those samples turns <A, B> into <A, B> − 2 a·b / s + Σa Σb / s²,
    where a and b are their row sums there. Whole rows of A sum to 0, so a follows from the few
    columns that the other gene lacks: the cost is m steps per gap and pair.
    """
    _, starts, samples = gaps
    a, b = np.empty(values.shape[1]), np.empty(values.shape[1])
    for i, x in enumerate(rows):
        for j, y in enumerate(cols):
            if starts[x] == starts[x + 1] and starts[y] == starts[y + 1]:
                continue
            gaps_x, gaps_y = samples[starts[x] : starts[x + 1]], samples[starts[y] : starts[y + 1]]
            squares_x = 1 - _lost_columns(values, centres, observed, x, y, gaps_y, a)
            squares_y = 1 - _lost_columns(values, centres, observed, y, x, gaps_x, b)
            shared = sum_a = sum_b = aa = bb = ab = 0.0
            for k in range(len(a)):
                both = observed[x, k] * observed[y, k]
                shared += both
                sum_a += both * a[k]
                sum_b += both * b[k]
                aa += both * a[k] * a[k]
                bb += both * b[k] * b[k]
                ab += both * a[k] * b[k]
            covariance = products[i, j] - 2 * ab / shared + sum_a * sum_b / shared**2
            variance_x = squares_x - 2 * aa / shared + (sum_a / shared) ** 2
            variance_y = squares_y - 2 * bb / shared + (sum_b / shared) ** 2
            defined = shared >= MIN_SHARED_SAMPLES and min(variance_x, variance_y) > CONSTANT_SHARE
            products[i, j] = covariance / math.sqrt(variance_x * variance_y) if defined else 0.0


@summing_kernel
def _lost_columns(
    values: Floats,
    centres: Floats,
    observed: Floats,
    gene: int,
    other: int,
    other_gaps: Ints,
    row_sums: Floats,
) -> float:
    """Sum into `row_sums` the columns of the gene's matrix that the other gene lacks.

    Returns the sum of squares of all entries in those rows and columns.
    """
    row_sums[:] = 0
    lost = 0.0
    for gap in other_gaps:
        if observed[gene, gap]:
            value, centre = values[gene, gap], centres[gene, gap]
            for k in range(len(row_sums)):
                entry = abs(values[gene, k] - value) - centres[gene, k] - centre
                row_sums[k] += entry
                # Its mirror image goes too, unless that lies in a lost column itself.
                lost += entry * entry * observed[gene, k] * (1 + observed[other, k])
    return lost
