"""How the samples lie among each other: principal components and outliers."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.rows import centred_rows
from genewire.compute.tiles import inner_products
from genewire.model.arrays import Floats
from genewire.model.expression import Expression

OUTLIER_SCORE = 5.0

_VALUES, _LEAST_GENES = 2**20, 1000
"""Large tables are judged by evenly spaced genes: as many as make this many values, or more."""

_MOST_REFERENCES = 1000
_NEIGHBOUR = 3
"""Up to this many stray samples cannot hide each other, while a larger group is no outlier."""

_LEAST_SAMPLES = 8
_LEAST_SPREAD = 0.08
"""In log distance. Among very even samples, a slightly noisier one is no outlier."""

_MAD_TO_SD = 1.4826


class Components(NamedTuple):
    """`scores` is samples × components. `noise` is the share that chance gives the first."""

    scores: Floats
    shares: Floats
    noise: float


def principal_components(expression: Expression, most: int = 5) -> Components:
    """Of the standardised genes. Each component's largest score is positive."""
    rows = _standardised(expression)
    genes, samples = rows.shape
    side = rows if genes < samples else rows.T
    variances, vectors = np.linalg.eigh(inner_products(side, side))
    count = min(most, genes, samples - 1)
    variances, vectors = variances[::-1][:count].clip(0), vectors[:, ::-1][:, :count]
    scores = rows.T @ vectors if genes < samples else vectors * np.sqrt(variances)
    scores *= np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(count)])
    noise = (genes**-0.5 + (samples - 1) ** -0.5) ** 2  # the Marchenko-Pastur edge
    return Components(scores, variances / (rows**2).sum(), noise)


def outlier_scores(expression: Expression) -> pd.Series[float]:
    """A robust z-score of the log distance to the third nearest sample; NaN if too few."""
    points = _standardised(expression).T
    if len(points) < _LEAST_SAMPLES:
        return pd.Series(np.nan, expression.samples)
    by_name = np.argsort(expression.samples.to_numpy(object))
    references = by_name[:: -(-len(points) // _MOST_REFERENCES)]
    lengths = (points**2).sum(axis=1)
    squares = -2 * inner_products(points, points[references])
    squares += lengths[references]
    squares[references, np.arange(len(references))] = np.inf
    squares.partition(_NEIGHBOUR - 1, axis=1)
    logs = np.log(np.maximum(squares[:, _NEIGHBOUR - 1] + lengths, 1e-9)) / 2
    logs -= np.median(logs)
    spread = max(_MAD_TO_SD * np.median(np.abs(logs)), _LEAST_SPREAD)
    return pd.Series(logs / spread, expression.samples)


def _standardised(expression: Expression) -> Floats:
    """Genes with mean 0 and variance 1; a missing value counts as the mean."""
    genes, samples = expression.values.shape
    some = expression.values[:: -(-genes // max(_LEAST_GENES, _VALUES // samples))]
    rows = centred_rows(some)
    rows /= np.sqrt(np.einsum("gs,gs->g", rows, rows) / (samples - 1))[:, None]
    return rows
