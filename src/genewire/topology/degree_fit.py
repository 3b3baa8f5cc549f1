"""A network's degree distributions, and the power law that fits each."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats

_FEWEST_DEGREES = 3
_LARGEST_EXPONENT = 10
_GRID_POINTS, _REFINEMENTS = 201, 4


class PowerLaw(NamedTuple):
    """The frequency of degree k is about ``scale * k**gamma``."""

    gamma: float
    scale: float
    r_squared: float


def degree_frequencies(edges: pd.DataFrame) -> pd.DataFrame:
    """By degree from 1, the share of genes with that in-, out- and mixed degree.

    Mixed degree is the number of neighbours. The other two count the edges that are directed; all
    are, if the table does not say. Shares are of the genes for which that degree is not 0.
    """
    codes, genes = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    first, second = np.split(codes, 2)
    size = max(len(genes), 1)
    distinct = first != second
    directed = distinct & np.asarray(edges.get("directed", True), bool)
    sources, targets = np.divmod(pd.unique((first * size + second)[directed]), size)
    pairs = pd.unique((np.minimum(first, second) * size + np.maximum(first, second))[distinct])
    ends = {"in": targets, "out": sources, "mixed": np.concatenate(np.divmod(pairs, size))}
    shares = {}
    for name, end in ends.items():
        degrees = pd.Series(np.bincount(end))
        shares[name] = degrees[degrees > 0].value_counts(normalize=True)
    return pd.DataFrame(shares).fillna(0).sort_index().rename_axis("degree")


def fit_power_law(frequencies: pd.Series) -> PowerLaw:
    """Least squares on the untransformed frequencies of the degrees that occur; NaN if too few."""
    seen = frequencies[frequencies > 0]
    if len(seen) < _FEWEST_DEGREES or seen.nunique() == 1:
        return PowerLaw(np.nan, np.nan, np.nan)
    degrees, observed = seen.index.to_numpy(float), seen.to_numpy(float)
    # For a given exponent the scale has a closed form, which leaves a search in one dimension.
    gamma, reach = 0.0, float(_LARGEST_EXPONENT)
    for _ in range(_REFINEMENTS):
        gammas = np.linspace(gamma - reach, gamma + reach, _GRID_POINTS)
        scales, errors = _best_scales(degrees ** gammas[:, None], observed)
        best = errors.argmin()
        gamma, reach = float(gammas[best]), gammas[1] - gammas[0]
    r_squared = 1 - errors[best] / observed.var()
    return PowerLaw(gamma, float(scales[best]), float(r_squared))


def _best_scales(shapes: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """For each row of `shapes`, the multiple nearest to `observed`, and its mean squared error."""
    scales = shapes @ observed / np.square(shapes).sum(axis=1)
    return scales, np.square(scales[:, None] * shapes - observed).mean(axis=1)
