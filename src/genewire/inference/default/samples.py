"""What the method learns about the samples: their weights, and what was perturbed in them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.rows import filled_rows, weighted_unit_rows
from genewire.compute.tiles import inner_products
from genewire.inference.default.regression import batches, even_weights
from genewire.model.arrays import Floats, Ints, Singles, nonzero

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
    products: Singles
    squares: Singles
    outliers_by_sample: Ints
    outliers_by_gene: Ints


def survey_samples(values: Floats, seed: int, engine: Engine) -> Samples:
    genes, samples = values.shape
    landmarks = np.sort(np.random.default_rng(seed).permutation(samples)[:LANDMARKS])
    products, squares = np.zeros((samples, len(landmarks))), np.zeros(samples)
    by_sample, by_gene = np.zeros(samples, np.int64), np.zeros(genes, np.int64)
    for batch, part in engine.map(_survey, (values, landmarks), batches(genes)):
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


def _survey(shared: tuple[Floats, Ints], batch: slice) -> _Survey:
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

    def responses(self, rows: Floats) -> tuple[Ints, Singles]:
        """The perturbed genes, and perturbed genes × rows: the squared z-score of each shift."""
        controls = rows[:, self.controls]
        shifts = rows[:, self.samples] - np.median(controls, axis=1, keepdims=True)
        genes, starts, replicates = np.unique(self.genes, return_index=True, return_counts=True)
        variances = np.where(np.ptp(controls, axis=1) > 0, controls.var(axis=1), 0)
        squares = np.add.reduceat(shifts, starts, axis=1).T ** 2 / replicates[:, None]
        return genes, (squares / nonzero(variances)).astype(np.float32)
