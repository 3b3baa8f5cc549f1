"""Conformity: the vector c ≥ 0 for which cᵢcⱼ best fits a network's adjacencies.

Dong and Horvath (2007, equations 40 and 41) repeat c ← √d·u, with (d, u) the leading eigenpair of
A + diag(c²). The iteration here is theirs, with two savings. All the eigenproblems share one
search space, so A is multiplied only a few dozen times in all. And the one direction in which the
iteration creeps, the hub against all other genes, is solved in closed form after each step.
"""

from typing import NamedTuple

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import Margins, Tile
from genewire.model.arrays import Floats

_TOLERANCE = 1e-9
_MAX_STEPS = 1000
_RUNAWAY_SHARE = 1e-9
"""When all genes but the hub hold less of Σc² than this, the network is in effect a star."""

_MAX_EXPANSIONS = 500
_LARGEST_BASIS = 32
_BASIS_AFTER_RESTART = 8


class Conformity(NamedTuple):
    """The values, and whether they converged. A star, for one, has no best fit."""

    values: Floats
    converged: bool


def conformity(network: Stored, degree: Floats) -> Conformity:
    """The conformity of a network with these connectivities; undefined below three genes."""
    if network.size < 3:
        return Conformity(np.full(network.size, np.nan), True)
    if not degree.any():
        return Conformity(np.zeros(network.size), True)
    values, accuracy = degree / np.sqrt(degree.sum()), 1e-8
    space = _SearchSpace(network, values)
    for _ in range(_MAX_STEPS):
        stepped, image = space.step(values, accuracy)
        previous, values = values, _balance_hub(stepped, image)
        change = np.abs(values - previous).max() / values.max()
        if change <= _TOLERANCE and accuracy <= _TOLERANCE:
            return Conformity(np.abs(values), True)
        if values.max() ** 2 > (1 - _RUNAWAY_SHARE) * (values @ values):
            break
        accuracy = min(max(change / 1e3, 1e-13), 1e-5)
    return Conformity(np.abs(values), False)


def closed_form_conformity(network: Stored, engine: Engine) -> Floats:
    """Equation 20, which is exact for a factorizable network; NaN unless every link is positive."""
    n = network.size
    if n < 3:
        return np.full(n, np.nan)
    log_products = engine.row_sums(_log_margins, network, n, "Conformity", local=True)
    values: Floats = np.exp((log_products - log_products.sum() / (2 * (n - 1))) / (n - 2))
    return values


def _log_margins(network: Stored, tile: Tile) -> Margins:
    links = network.block(tile)
    return tile.margins(np.log(links, out=np.full_like(links, np.nan), where=links > 0))


def _balance_hub(values: Floats, image: Floats) -> Floats:
    """Scale the hub up and the others down alike, or the reverse, to fit the others' links best.

    That leaves the fit of the hub's own links as it is. `image` is A @ values.
    """
    hub = values.argmax()
    squares = np.delete(values, hub) ** 2
    fitted = 2 * squares[1:] @ np.cumsum(squares[:-1])
    observed = values @ image - 2 * values[hub] * image[hub]
    if fitted == 0 or abs(observed - fitted) <= 1e-14 * (values @ image):  # balanced, to rounding
        return values
    scale = np.sqrt(np.clip(observed / fitted, 0.25, 4))
    balanced: Floats = values * scale
    balanced[hub] = values[hub] / scale
    return balanced


class _SearchSpace:
    """An orthonormal basis, as rows, together with each basis vector's product with A."""

    def __init__(self, network: Stored, start: Floats) -> None:
        self._network = network
        self._basis = self._images = np.empty((0, network.size))
        self._extend(start)

    def step(self, values: Floats, accuracy: float) -> tuple[Floats, Floats]:
        """The paper's next iterate and its product with A, by Rayleigh-Ritz."""
        diagonal = values**2
        for _ in range(_MAX_EXPANSIONS):
            projected = self._basis @ (self._images + self._basis * diagonal).T
            eigenvalues, eigenvectors = np.linalg.eigh(projected)
            leading = eigenvalues[-1]
            vector, image = eigenvectors[:, -1] @ self._basis, eigenvectors[:, -1] @ self._images
            residual = image + (diagonal - leading) * vector
            if np.linalg.norm(residual) <= max(accuracy * np.linalg.norm(image), 1e-14 * leading):
                break
            if len(self._basis) == _LARGEST_BASIS:
                best = eigenvectors[:, -_BASIS_AFTER_RESTART:].T
                self._basis, self._images = best @ self._basis, best @ self._images
            self._extend(residual)
        scale = np.copysign(np.sqrt(leading), vector.sum())
        return scale * vector, scale * image

    def _extend(self, direction: Floats) -> None:
        for _ in range(2):  # the second pass removes what rounding left of the first
            direction = direction - (self._basis @ direction) @ self._basis
            direction /= np.linalg.norm(direction)
        self._basis = np.vstack([self._basis, direction])
        self._images = np.vstack([self._images, self._network.times(direction)])
