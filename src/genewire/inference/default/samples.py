"""What the method learns about the samples before it looks at any pair of genes."""

from typing import NamedTuple

import numpy as np

from genewire.association.gaps import nonzero
from genewire.compute.engine import Engine
from genewire.compute.tiles import inner_products
from genewire.inference.default.profiles import batches, even_weights, filled, unit
from genewire.model.arrays import Floats, Ints, Singles

LANDMARKS = 512
"""Each sample is compared with at most this many others, so that time grows linearly."""

_SHARPNESS = 8
_MOST_WEIGHT = 3
"""Times the median: a stray sample must not outvote a tight group."""

_OUTLIER = 3
"""Standard deviations."""

_BEYOND_CHANCE = 5
"""Standard errors."""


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
    rows = unit(filled(values[batch]), even_weights(samples))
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
