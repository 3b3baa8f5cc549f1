"""The false discovery rate."""

import numpy as np

from genewire.model.arrays import Floats


def benjamini_hochberg(p: Floats, tests: int | None = None) -> Floats:
    """Adjusted p-values. `tests` counts the tests with p = 1 that `p` leaves out, too."""
    order = np.argsort(p, kind="stable")[::-1]
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum.accumulate(p[order] * (tests or len(p)) / np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
