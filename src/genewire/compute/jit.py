"""The one place that sets Numba's options.

Kernels are serial and release the GIL; the engine's thread pool runs them side by side. A kernel
calls only kernels of its own file, because Numba's cache misses edits to callees elsewhere.
"""

from collections.abc import Callable
from typing import Any, cast

import numba


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first call, and keep the machine code on disk."""
    return _compile(function, fastmath=False)


def summing_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` whose sums may be reordered, so that they vectorise. NaN keeps its meaning."""
    return _compile(function, fastmath={"reassoc", "contract"})


def _compile[F: Callable[..., Any]](function: F, fastmath: bool | set[str]) -> F:
    options = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no writable cache folder, as in a read-only container
        return cast(F, numba.njit(**options)(function))
