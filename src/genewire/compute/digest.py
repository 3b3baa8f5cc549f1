"""A fingerprint of settings and arrays, to tell whether earlier work still applies."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def digest(settings: Iterable[object], arrays: Iterable[NDArray[Any]] = ()) -> str:
    """A power of 6 and one of 6.0 are the same setting."""
    plain = [float(value) if isinstance(value, int | np.number) else value for value in settings]
    hashed = hashlib.sha256(repr(plain).encode())
    for array in arrays:
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()
