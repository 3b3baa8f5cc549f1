"""A figure as the bytes of a file, the same whatever the user's Matplotlib settings."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def own_settings() -> Iterator[None]:
    """Matplotlib's defaults, but for text, which stays text that can be searched and edited."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(
            {
                "svg.fonttype": "none",
                "svg.hashsalt": "genewire",
                "pdf.fonttype": 42,
                "font.sans-serif": ["DejaVu Sans", "Verdana"],
            }
        )
        yield


def write_figure(draw: Callable[[], Figure], path: Path, dpi: int) -> None:
    with own_settings():
        path.write_bytes(encoded(draw(), path.suffix.lower().lstrip("."), dpi))


def encoded(figure: Figure, kind: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        if kind == "svg":  # the viewer finds the fonts
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=_UNDATED[kind])
    return buffer.getvalue()
