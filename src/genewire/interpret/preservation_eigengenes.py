"""Eigengenes by restarted Lanczos iteration, since a permutation test needs thousands of them."""

import numpy as np

from genewire.compute.jit import summing_kernel
from genewire.model.arrays import Floats

_STEPS = 12
_MOST_RESTARTS = 100
_TOLERANCE = 1e-7


def leading_direction(rows: Floats) -> Floats:
    """The leading right singular vector of `rows`, of either sign."""
    # Any start will do that has no symmetry in common with the data.
    vector: Floats = np.cos(np.arange(rows.shape[1]) ** 2.0)
    for _ in range(_MOST_RESTARTS):
        basis, images = _krylov_space(rows, vector, min(_STEPS, len(vector)))
        values, vectors = np.linalg.eigh(basis @ images.T)
        vector, image = vectors[:, -1] @ basis, vectors[:, -1] @ images
        if np.linalg.norm(image - values[-1] * vector) <= _TOLERANCE * values[-1]:
            break
    return vector


@summing_kernel
def _krylov_space(rows: Floats, start: Floats, steps: int) -> tuple[Floats, Floats]:
    """An orthonormal basis of v, Gv, G²v, … for G = rowsᵀrows, and its image under G."""
    basis, images = np.zeros((steps, len(start))), np.zeros((steps, len(start)))
    for step in range(steps):
        vector = basis[step]
        _add(vector, 1.0, images[step - 1] if step else start)
        before = _dot(vector, vector)
        for earlier in range(2 * step):  # twice over, against rounding
            _add(vector, -_dot(vector, basis[earlier % step]), basis[earlier % step])
        left = _dot(vector, vector)
        if left <= 1e-24 * before:
            return basis[:step], images[:step]
        vector /= np.sqrt(left)
        for gene in range(len(rows)):
            _add(images[step], _dot(rows[gene], vector), rows[gene])
    return basis, images


@summing_kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@summing_kernel
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]
