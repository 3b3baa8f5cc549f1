"""F tests of one term for many responses at once, with a random intercept; and the FDR.

With subjects, the covariance is σ²(I + rZZᵀ), where Z marks each sample's subject. ZZᵀ has the
eigenvalue s along the mean of a subject with s samples, and 0 elsewhere. So the data enter only
through one matrix of cross products for each s, and no samples × samples matrix is ever formed.
"""

from typing import NamedTuple

import numpy as np

from genewire.model.arrays import Floats, Ints
from genewire.preparation.columns import basis

_LOG_RATIO_RANGE = 16.0
_GRID = np.linspace(-1, 1, 17)
_ZOOMS = 6
_TINY = 1e-14


class Model(NamedTuple):
    """Columns of a design, samples × columns. `tested` is tested once `before` is allowed for.

    `after` holds the interactions that contain the term: they only reduce the residual.
    """

    before: Floats
    tested: Floats
    after: Floats


class Outcome(NamedTuple):
    """By response. `cor` is the partial correlation, without a sign for several columns."""

    cor: Floats
    f: Floats
    df1: int
    df2: Floats
    p: Floats


def f_test(responses: Floats, model: Model, subjects: Ints | None = None) -> Outcome | None:
    """Test each column of `responses`. None if the term cannot be told from the other columns."""
    from scipy.special import fdtrc

    before = basis(model.before)
    tested = basis(model.tested, before)
    design = np.hstack([before, tested])
    design = np.hstack([design, basis(model.after, design)])
    df1, df = tested.shape[1], len(design) - design.shape[1]
    if df1 == 0 or df == 0:
        return None
    term = slice(before.shape[1], before.shape[1] + df1)
    left = responses - before @ (before.T @ responses)
    left /= np.maximum(np.linalg.norm(left, axis=0), np.finfo(float).tiny)
    effects = left.T @ design
    cor = np.minimum(np.linalg.norm(effects[:, term], axis=1), 1)
    if model.tested.shape[1] == 1:
        cor *= np.sign(left.T @ model.tested[:, 0])
    residual, df2 = 1 - (effects**2).sum(axis=1), np.full(len(cor), float(df))
    if subjects is not None and len(np.unique(subjects)) < len(subjects):
        mixed = _Mixed(design, left, subjects)
        ratio = mixed.best_ratio()
        _, effects, residual = mixed.fit(ratio)
        df2 = mixed.degrees_of_freedom(ratio, term)
    f = (effects[:, term] ** 2).sum(axis=1) / df1 / (np.maximum(residual, _TINY) / df)
    return Outcome(cor, f, df1, df2, fdtrc(df1, df2, f))


class _Mixed:
    """An orthonormal design, and responses of length 1. Ratios r have responses as last axis."""

    def __init__(self, design: Floats, responses: Floats, subjects: Ints) -> None:
        _, subject, size = np.unique(subjects, return_inverse=True, return_counts=True)
        self.sizes, self.counts = np.unique(size, return_counts=True)
        self.df = len(design) - design.shape[1]
        sums = np.zeros((len(size), design.shape[1] + responses.shape[1]))
        np.add.at(sums, subject, np.hstack([design, responses]))
        parts = [np.hsplit(sums[size == s] / np.sqrt(s), [design.shape[1]]) for s in self.sizes]
        self.xx = np.array([np.einsum("ji,jk->ik", x, x) for x, _ in parts])
        self.xy = np.array([y.T @ x for x, y in parts])
        self.yy = np.array([(y**2).sum(axis=0) for _, y in parts])
        self.total_xy = responses.T @ design

    def fit(self, ratio: Floats) -> tuple[Floats, Floats, Floats]:
        """Generalised least squares: the Cholesky factor, effects and residual sum of squares."""
        lost = 1 - self._weights(ratio)
        factor = np.linalg.cholesky(np.eye(self.xx.shape[1]) - np.tensordot(lost, self.xx, 1))
        xy = self.total_xy - np.einsum("...rs,srp->...rp", lost, self.xy)
        effects = np.linalg.solve(factor, xy[..., None])[..., 0]
        residual = 1 - (lost * self.yy.T).sum(axis=-1) - (effects**2).sum(axis=-1)
        return factor, effects, np.maximum(residual, _TINY)

    def best_ratio(self) -> Floats:
        """The ratio r by restricted maximum likelihood, on ever finer grids of its logarithm."""
        centre, reach = np.zeros(self.yy.shape[1]), _LOG_RATIO_RANGE
        for _ in range(_ZOOMS):
            ratios = np.exp(centre + reach * _GRID[:, None])
            factor, _, residual = self.fit(ratios)
            deviance = (
                self.df * np.log(residual)
                + 2 * np.log(np.diagonal(factor, axis1=-2, axis2=-1)).sum(axis=-1)
                - np.log(self._weights(ratios)) @ self.counts
            )
            centre += reach * _GRID[deviance.argmin(axis=0)]
            reach *= _GRID[1] - _GRID[0]
        return np.exp(centre)

    def degrees_of_freedom(self, ratio: Floats, term: slice) -> Floats:
        """Satterthwaite's, from the expected information; for several columns, a harmonic mean.

        With D the whitened ZZᵀ, they fall below the residual's as far as D along the term differs
        from D's mean over the residuals, measured against D's spread over the residuals.
        """
        weights = self._weights(ratio)
        d = self.sizes * weights
        inverse = np.linalg.inv(self.fit(ratio)[0])
        once, twice = (
            inverse @ np.tensordot(weights * power, self.xx, 1) @ inverse.mT for power in (d, d**2)
        )
        mean = (d @ self.counts - np.linalg.trace(once)) / self.df
        squares = d**2 @ self.counts - 2 * np.linalg.trace(twice) + (once**2).sum(axis=(1, 2))
        spread = np.maximum(squares - self.df * mean**2, 1e-9 * (d**2 @ self.counts))
        width = term.stop - term.start
        gap = ((once[:, term, term] - mean[:, None, None] * np.eye(width)) ** 2).sum(axis=(1, 2))
        degrees: Floats = 1 / (1 / self.df + gap / width / spread)
        return degrees

    def _weights(self, ratio: Floats) -> Floats:
        weights: Floats = 1 / (1 + ratio[..., None] * self.sizes)
        return weights


def benjamini_hochberg(p: Floats, tests: int | None = None) -> Floats:
    """Adjusted p-values. `tests` counts the tests with p = 1 that `p` leaves out, too."""
    order = np.argsort(p, kind="stable")[::-1]
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum.accumulate(p[order] * (tests or len(p)) / np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
