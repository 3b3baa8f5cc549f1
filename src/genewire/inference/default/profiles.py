"""Genes' values across the samples, in the forms that the regression compares."""

import numpy as np

from genewire.association.gaps import CONSTANT_SHARE, nonzero
from genewire.compute.tiles import spans
from genewire.model.arrays import Floats, Singles

_BATCH_GENES = (32, 256)
_BATCH_ENTRIES = 2**20

_HALF_SATURATION = 0.3
"""The share of its mean level at which a regulator has half its effect."""


def batch_size(width: int) -> int:
    """Genes per task, each with this many numbers.

    It depends on the data alone, so that rounding and random draws are the same on any machine.
    """
    return int(np.clip(_BATCH_ENTRIES // width, *_BATCH_GENES))


def batches(genes: int, width: int = 1) -> list[slice]:
    return spans(genes, batch_size(width))


def filled(values: Floats) -> Floats:
    """A copy, scaled into [−1, 1] gene by gene, with a gene's mean where a value is missing."""
    rows = np.array(values, np.float64, order="C")
    missing = np.isnan(rows)
    rows[missing] = 0
    rows /= nonzero(np.maximum(rows.max(axis=1), -rows.min(axis=1)))[:, None]
    if missing.any():
        means = rows.sum(axis=1) / np.maximum(1, (~missing).sum(axis=1))
        np.copyto(rows, means[:, None], where=missing)
    return rows


def even_weights(samples: int) -> Floats:
    return np.full(samples, 1 / samples)


def unit(rows: Floats, weights: Floats) -> Singles:
    """Rows whose inner products are weighted correlations. A constant row becomes 0."""
    means = rows @ weights
    centred = rows - means[:, None]
    centred *= np.sqrt(weights)
    variances = np.einsum("ij,ij->i", centred, centred)
    varies = variances > (CONSTANT_SHARE * means) ** 2
    centred *= (varies / np.sqrt(nonzero(variances)))[:, None]
    return centred.astype(np.float32)


def response_curves(rows: Floats, weights: Floats, has_zero: bool) -> Singles:
    """Genes × curves × samples: rising functions of a regulator that its targets may follow.

    One curve spans the range, one rises only above the mean, and one only at the low end. The
    first saturates like a binding curve if the scale `has_zero`, and is otherwise straight.
    """
    standard = unit(rows, weights) / np.sqrt(weights)
    if has_zero:
        rows = rows / nonzero(rows + _HALF_SATURATION * (rows @ weights)[:, None])
    curves = (rows, np.maximum(standard, 0), np.minimum(standard, -1))
    return np.stack([unit(curve, weights) for curve in curves], axis=1)
