"""Gene networks from an expression table: edges, co-expression modules and their topology."""

from importlib import import_module
from typing import TYPE_CHECKING

from genewire.model.version import __version__ as __version__

if TYPE_CHECKING:
    from genewire.api.public import *  # noqa: F403
else:
    # NumPy, pandas and Numba load on first use, which keeps ``genewire --help`` quick.

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module("genewire.plot")
        if name == "__all__" or not name.startswith("_"):
            public = import_module("genewire.api.public")
            if name in ("__all__", *public.__all__):
                return getattr(public, name)
        raise AttributeError(f"module 'genewire' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "plot", "__version__"]
