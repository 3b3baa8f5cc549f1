"""Short names for the array types in use, and division that tolerates zero."""

import math

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Floats32 = NDArray[np.float32]
type Ints = NDArray[np.int64]
type Mask = NDArray[np.bool_]


def ratio(part: float, whole: float) -> float:
    """NaN where there is nothing to divide by."""
    return float(part / whole) if whole else math.nan


def nonzero(divisor: Floats) -> Floats:
    """1 in place of 0, for dividing what is 0 there too."""
    return np.where(divisor == 0, 1, divisor)
