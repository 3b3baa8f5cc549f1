"""Gene regulatory networks, co-expression modules and their topology."""

import lazy_loader

# Each name in ``__init__.pyi`` is imported on first use, so a call loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
