"""Ridge regression of every target on the response curves of all regulators, a batch at a time.

Before that the samples are weighted, and those with a perturbation are marked.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.rows import filled_rows, weighted_unit_rows
from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Floats32, Ints, nonzero

_BATCH_GENES = (32, 256)
_BATCH_ENTRIES = 2**20

_HALF_SATURATION = 0.3
"""The share of its mean level at which a regulator has half its effect."""

NO_REGULATOR = -1

_CLEAN = 0.4
"""Data is noisy if a typical target's best regulator explains less of it than this."""

_MOST_NOISE = 8

LANDMARKS = 512
"""Each sample is compared with at most this many others, so that time grows linearly."""

_SHARPNESS = 8
_MOST_WEIGHT = 3
"""Times the median: a stray sample must not outvote a tight group."""

_OUTLIER = 3
"""Standard deviations."""

_BEYOND_CHANCE = 5
"""Standard errors."""

_SCREEN = 10
"""With this many genes perturbed, their samples are one another's controls."""


def batch_size(width: int) -> int:
    """Genes per task, each with this many numbers.

    It depends on the data alone, so that rounding and random draws are the same on any machine.
    """
    return int(np.clip(_BATCH_ENTRIES // width, *_BATCH_GENES))


def batches(genes: int, width: int = 1) -> list[slice]:
    return spans(genes, batch_size(width))


def even_weights(samples: int) -> Floats:
    return np.full(samples, 1 / samples)


def response_curves(rows: Floats, weights: Floats, has_zero: bool) -> Floats32:
    """Genes × curves × samples: rising functions of a regulator that its targets may follow.

    One curve spans the range, one rises only above the mean, and one only at the low end. The
    first saturates like a binding curve if the scale `has_zero`, and is otherwise straight.
    """
    standard = weighted_unit_rows(rows, weights) / np.sqrt(weights)
    if has_zero:
        rows = rows / nonzero(rows + _HALF_SATURATION * (rows @ weights)[:, None])
    curves = (rows, np.maximum(standard, 0), np.minimum(standard, -1))
    return np.stack([weighted_unit_rows(curve, weights) for curve in curves], axis=1)


def squared_correlations(curves: Floats32, targets: Floats32, own: Ints) -> Floats32:
    """Regulators × targets; 0 at each target's `own` place among the regulators."""
    squares = inner_products(curves, targets)
    squares *= squares
    listed = np.flatnonzero(own != NO_REGULATOR)
    squares[own[listed], listed] = 0
    return squares


def choose_penalty(squares: Floats32) -> float:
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

    contrasts: Floats32
    returns: Floats32

    @classmethod
    def fit(cls, curves: Floats32, penalty: float, engine: Engine) -> Self:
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

    def coefficients(self, targets: Floats32, own: Ints) -> Floats32:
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


def _shrunk_inverse(rows: Floats32, shrinkage: float, engine: Engine) -> Floats32:
    gram = _product(rows, rows, engine)
    gram[np.diag_indices(len(gram))] += shrinkage
    return np.asarray(np.linalg.inv(gram), np.float32)


def _product(left: Floats32, right: Floats32, engine: Engine) -> Floats32:
    product = np.empty((len(left), len(right)), np.float32)
    for batch, part in engine.map(_rows_of_product, (left, right), batches(len(left))):
        product[batch] = part
    return product


def _rows_of_product(factors: tuple[Floats32, Floats32], batch: slice) -> Floats32:
    left, right = factors
    return inner_products(left[batch].copy(), right)


class Samples(NamedTuple):
    """`weights` sum to 1. `has_zero` says that no value is negative."""

    weights: Floats
    has_zero: bool
    share_outliers: bool

    @property
    def effective(self) -> float:
        """The number of equally weighted samples that would give the same precision."""
        return float(1 / (self.weights @ self.weights))


class _Survey(NamedTuple):
    products: Floats32
    squares: Floats32
    outliers_by_sample: Ints
    outliers_by_gene: Ints


def survey_samples(values: Floats, seed: int, engine: Engine) -> Samples:
    genes, samples = values.shape
    landmarks = np.sort(np.random.default_rng(seed).permutation(samples)[:LANDMARKS])
    products, squares = np.zeros((samples, len(landmarks))), np.zeros(samples)
    by_sample, by_gene = np.zeros(samples, np.int64), np.zeros(genes, np.int64)
    for batch, part in engine.map(_survey_batch, (values, landmarks), batches(genes)):
        products += part.products
        squares += part.squares
        by_sample += part.outliers_by_sample
        by_gene[batch] = part.outliers_by_gene
    lengths = nonzero(np.sqrt(squares))
    return Samples(
        weights=sample_weights(products / lengths[:, None] / lengths[landmarks], landmarks),
        has_zero=bool(np.nanmin(values) >= 0),
        share_outliers=_coincide(by_sample, by_gene),
    )


def _survey_batch(shared: tuple[Floats, Ints], batch: slice) -> _Survey:
    values, landmarks = shared
    samples = values.shape[1]
    rows = weighted_unit_rows(filled_rows(values[batch]), even_weights(samples))
    is_outlier = np.abs(rows) > _OUTLIER / np.sqrt(samples)
    return _Survey(
        inner_products(rows.T, rows.T[landmarks]),
        np.einsum("ij,ij->j", rows, rows),
        is_outlier.sum(axis=0),
        is_outlier.sum(axis=1),
    )


def sample_weights(cosines: Floats, landmarks: Ints) -> Floats:
    """Low for a sample that has many near copies. `cosines` is samples × landmarks."""
    samples = len(cosines)
    likeness = np.maximum(cosines, 0) ** _SHARPNESS
    likeness[landmarks, np.arange(len(landmarks))] = 0
    others = len(landmarks) - np.isin(np.arange(samples), landmarks)
    weights = (1 + likeness.sum(axis=1) * (samples - 1) / others) ** -2.0
    capped: Floats = np.minimum(weights, _MOST_WEIGHT * np.median(weights))
    return capped / float(capped.sum())


def _coincide(by_sample: Ints, by_gene: Ints) -> bool:
    """Whether the outliers of two genes fall in one sample more often than by chance."""
    observed = (by_sample * (by_sample - 1)).sum() / 2
    expected = (by_gene.sum() ** 2 - (by_gene**2).sum()) / (2 * len(by_sample))
    return bool(observed > expected + _BEYOND_CHANCE * np.sqrt(expected + 1))


@dataclass(frozen=True)
class Knockouts:
    """Gene ``genes[k]`` was perturbed in ``samples[k]``; the pairs are sorted by gene."""

    genes: Ints
    samples: Ints
    controls: Ints

    @classmethod
    def of(cls, genes: Ints, samples: Ints, all_samples: int) -> Self:
        genes, samples = np.unique([genes, samples], axis=1)
        is_screen = min(len(np.unique(genes)), len(np.unique(samples))) >= _SCREEN
        return cls(genes, samples, np.unique(samples) if is_screen else np.arange(all_samples))

    def undo(self, rows: Floats, batch: slice) -> None:
        """Give each gene its median where it was itself perturbed: no regulator did that."""
        within = slice(*np.searchsorted(self.genes, [batch.start, batch.stop]))
        perturbed, which = np.unique(self.genes[within] - batch.start, return_inverse=True)
        rows[perturbed[which], self.samples[within]] = np.median(rows[perturbed], axis=1)[which]

    def responses(self, rows: Floats) -> tuple[Ints, Floats32]:
        """The perturbed genes, and perturbed genes × rows: the squared z-score of each shift."""
        controls = rows[:, self.controls]
        shifts = rows[:, self.samples] - np.median(controls, axis=1, keepdims=True)
        genes, starts, replicates = np.unique(self.genes, return_index=True, return_counts=True)
        variances = np.where(np.ptp(controls, axis=1) > 0, controls.var(axis=1), 0)
        squares = np.add.reduceat(shifts, starts, axis=1).T ** 2 / replicates[:, None]
        return genes, (squares / nonzero(variances)).astype(np.float32)
