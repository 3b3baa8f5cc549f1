"""Rows that may have missing values: standardising them, and the rule for comparing two.

A pair of genes is measured on the samples where both are observed. It scores 0 if fewer than
`MIN_SHARED_SAMPLES` remain, or if either gene is constant on them.
"""

from typing import NamedTuple

import numpy as np

from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Floats32, Ints, Mask, nonzero

CONSTANT_SHARE = 1e-12
"""A row that keeps less than this share of its variation is constant but for rounding."""

MIN_SHARED_SAMPLES = 3
"""Two rows that are both observed in fewer samples than this are not compared."""


def unit_rows(values: Floats) -> Floats:
    """Rows centred and scaled to length 1 over their observed values; 0 where missing."""
    rows = centred_rows(values)
    rows /= nonzero(np.linalg.norm(rows, axis=1, keepdims=True))
    return rows


def centred_rows(values: Floats) -> Floats:
    """Rows of any scale whose observed values have the mean 0; 0 where missing."""
    rows, missing, means = _scaled(values)
    rows -= means
    rows[missing] = 0
    return rows


def filled_rows(values: Floats) -> Floats:
    """Rows scaled into [−1, 1], with their mean where a value is missing."""
    rows, missing, means = _scaled(values)
    np.copyto(rows, means, where=missing)
    return rows


def weighted_unit_rows(rows: Floats, weights: Floats) -> Floats32:
    """Rows whose inner products are weighted correlations. A constant row becomes 0."""
    means = rows @ weights
    centred = rows - means[:, None]
    centred *= np.sqrt(weights)
    variances = np.einsum("ij,ij->i", centred, centred)
    varies = variances > (CONSTANT_SHARE * means) ** 2
    centred *= (varies / np.sqrt(nonzero(variances)))[:, None]
    return centred.astype(np.float32)


def _scaled(values: Floats) -> tuple[Floats, Mask, Floats]:
    """A copy with 0 for what is missing, where that is, and each row's mean as a column.

    Scaling keeps squares from overflowing, and makes a constant row centre to exactly 0.
    """
    rows = np.array(values, np.float64, order="C")
    missing = np.isnan(rows)
    rows[missing] = 0
    rows /= nonzero(np.maximum(rows.max(axis=1), -rows.min(axis=1)))[:, None]
    observed = np.maximum(1, rows.shape[1] - np.count_nonzero(missing, axis=1))
    return rows, missing, (rows.sum(axis=1) / observed)[:, None]


class MissingValues(NamedTuple):
    """Where values are missing. Gene i lacks ``samples[starts[i]:starts[i + 1]]``."""

    missing: Mask
    starts: Ints
    samples: Ints

    @classmethod
    def of(cls, values: Floats) -> MissingValues:
        missing = np.ascontiguousarray(np.isnan(values))
        starts = np.concatenate([[0], np.cumsum(missing.sum(axis=1))])
        return cls(missing, starts, np.flatnonzero(missing) % values.shape[1])

    def any_in(self, genes: slice) -> bool:
        return bool(self.starts[genes.stop] > self.starts[genes.start])

    def pairs_in(self, tile: Tile) -> tuple[Mask, Ints, Ints]:
        """Where in the tile either gene lacks a value, and the two genes of each such entry."""
        rows, cols = (np.diff(self.starts[span.start : span.stop + 1]) > 0 for span in tile)
        affected = rows[:, None] | cols
        first, second = np.nonzero(affected)
        return affected, first + tile.rows.start, second + tile.cols.start
