"""Ridge regression of every target on the response curves of all regulators, a batch at a time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.rows import weighted_unit_rows
from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Ints, Singles, nonzero

_BATCH_GENES = (32, 256)
_BATCH_ENTRIES = 2**20

_HALF_SATURATION = 0.3
"""The share of its mean level at which a regulator has half its effect."""

NO_REGULATOR = -1

_CLEAN = 0.4
"""Data is noisy if a typical target's best regulator explains less of it than this."""

_MOST_NOISE = 8


def batch_size(width: int) -> int:
    """Genes per task, each with this many numbers.

    It depends on the data alone, so that rounding and random draws are the same on any machine.
    """
    return int(np.clip(_BATCH_ENTRIES // width, *_BATCH_GENES))


def batches(genes: int, width: int = 1) -> list[slice]:
    return spans(genes, batch_size(width))


def even_weights(samples: int) -> Floats:
    return np.full(samples, 1 / samples)


def response_curves(rows: Floats, weights: Floats, has_zero: bool) -> Singles:
    """Genes × curves × samples: rising functions of a regulator that its targets may follow.

    One curve spans the range, one rises only above the mean, and one only at the low end. The
    first saturates like a binding curve if the scale `has_zero`, and is otherwise straight.
    """
    standard = weighted_unit_rows(rows, weights) / np.sqrt(weights)
    if has_zero:
        rows = rows / nonzero(rows + _HALF_SATURATION * (rows @ weights)[:, None])
    curves = (rows, np.maximum(standard, 0), np.minimum(standard, -1))
    return np.stack([weighted_unit_rows(curve, weights) for curve in curves], axis=1)


def squared_correlations(curves: Singles, targets: Singles, own: Ints) -> Singles:
    """Regulators × targets; 0 at each target's `own` place among the regulators."""
    squares = inner_products(curves, targets)
    squares *= squares
    listed = np.flatnonzero(own != NO_REGULATOR)
    squares[own[listed], listed] = 0
    return squares


def choose_penalty(squares: Singles) -> float:
    """λ per curve, from `squared_correlations`. It grows with the candidates and with noise."""
    explained = np.clip(np.median(squares.max(axis=0)), _CLEAN / _MOST_NOISE, _CLEAN)
    return float((2 + len(squares) / 100) * _CLEAN / explained)


@dataclass(frozen=True)
class Ridge:
    """Both arrays are regulators × curves × samples.

    Attributes
    ----------
    contrasts
        The rows of (FFᵀ + λI)⁻¹F for the curves F, each scaled to length 1. A contrast times a
        target is the curve's coefficient in units of its sampling spread.
    returns
        What must be added to a target that is itself a regulator, per unit of each of its own
        coefficients, to give the regression that leaves its curves out (Woodbury's identity).
    """

    contrasts: Singles
    returns: Singles

    @classmethod
    def fit(cls, curves: Singles, penalty: float, engine: Engine) -> Self:
        _, count, samples = curves.shape
        flat, shrinkage = curves.reshape(-1, samples), count * penalty
        if samples < len(flat):  # the same matrix, by the smaller inverse
            solved = _product(flat, _shrunk_inverse(flat.T, shrinkage, engine), engine)
        else:
            solved = _product(_shrunk_inverse(flat, shrinkage, engine), flat.T, engine)
        contrasts = solved.reshape(curves.shape)
        leverages = contrasts @ curves.transpose(0, 2, 1)
        lengths = np.sqrt(np.einsum("rcs,rcs->rc", contrasts, contrasts))[:, :, None]
        contrasts /= np.where(lengths == 0, 1, lengths)
        undo = lengths * np.linalg.inv(np.eye(count) - leverages)
        return cls(contrasts, undo.astype(np.float32) @ curves)

    @staticmethod
    def nbytes(curves: int, samples: int) -> int:
        """The most that fitting holds, the curves included."""
        return 14 * curves * samples + 32 * min(curves, samples) ** 2

    def coefficients(self, targets: Singles, own: Ints) -> Singles:
        """Regulators × curves × targets. `own` is each target's place among the regulators."""
        listed = np.flatnonzero(own != NO_REGULATOR)
        targets, places = targets.copy(), own[listed]
        claimed = np.einsum("rcs,rs->rc", self.contrasts[places], targets[listed])
        targets[listed] += np.einsum("rc,rcs->rs", claimed, self.returns[places])
        # Leaving curves out must not make a target longer than its shuffled copies are.
        targets[listed] /= np.maximum(1, np.linalg.norm(targets[listed], axis=1, keepdims=True))
        flat = inner_products(self.contrasts.reshape(-1, targets.shape[1]), targets)
        coefficients = flat.reshape(len(self.contrasts), -1, len(targets))
        coefficients[places, :, listed] = 0
        return coefficients


def _shrunk_inverse(rows: Singles, shrinkage: float, engine: Engine) -> Singles:
    gram = _product(rows, rows, engine)
    gram[np.diag_indices(len(gram))] += shrinkage
    return np.asarray(np.linalg.inv(gram), np.float32)


def _product(left: Singles, right: Singles, engine: Engine) -> Singles:
    product = np.empty((len(left), len(right)), np.float32)
    for batch, part in engine.map(_rows_of_product, (left, right), batches(len(left))):
        product[batch] = part
    return product


def _rows_of_product(factors: tuple[Singles, Singles], batch: slice) -> Singles:
    left, right = factors
    return inner_products(left[batch].copy(), right)
