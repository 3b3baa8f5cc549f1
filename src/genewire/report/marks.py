"""The colours, marks and text that figures share. Users' text is shown as it is, in any script."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font
from numpy.typing import ArrayLike

INK, MUTED, FAINT = "#1f2933", "#5f6b7a", "#c9d0d8"
BLUE, RED, ORANGE = "#2f6db5", "#c8402f", "#e08a1e"

MOST_VECTOR_MARKS = 300
"""More marks than this go into a vector file as one image, which keeps it small and quick."""

_USUAL_FONT = "DejaVu Sans"

_opened = cache(FT2Font)


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, colors: Any) -> PathCollection:
    """A scatter plot, with an outline that keeps the palest module colours visible."""
    many = np.size(x) > MOST_VECTOR_MARKS
    return ax.scatter(
        x,
        y,
        s=8 if many else 34,
        c=colors,
        edgecolors="#00000055",
        linewidths=0.2 if many else 0.5,
        rasterized=many,
        zorder=3,
    )


def note(ax: Axes, text: str, right: bool = False) -> None:
    """Text in an upper corner."""
    x, side = (0.98, "right") if right else (0.04, "left")
    ax.text(x, 0.98, text, transform=ax.transAxes, ha=side, va="top", size=8.5, color=INK)


def color_scale(ax: Axes, image: ScalarMappable, title: str) -> None:
    """A colour bar to the right of a heat map, which needs no axis lines."""
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    bar = ax.figure.colorbar(image, ax=ax, fraction=0.04, pad=0.02, aspect=25)
    bar.outline.set_visible(False)
    bar.ax.locator_params(nbins=4)
    bar.ax.tick_params(length=0, labelsize=8, labelcolor=MUTED)
    bar.set_label(title, size=9, color=INK)


def shortened(name: object, most: int = 28) -> str:
    """A name on one line, with its middle left out if it is long."""
    text = "".join(c if c.isprintable() else " " for c in str(name))
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def literal(text: str) -> dict[str, Any]:
    """Text properties under which `text` is no formula, and has a font for each character."""
    properties: dict[str, Any] = {"parse_math": False, "usetex": False}
    if fonts := {_font_for(c) for c in set(text) if not c.isascii()} - {_USUAL_FONT}:
        properties["fontfamily"] = [_USUAL_FONT, *sorted(fonts), "sans-serif"]
    return properties


def name_ticks(axis: Axis, names: Iterable[object], **properties: Any) -> None:
    """Label positions 0, 1, … of an axis."""
    labels = [shortened(name) for name in names]
    axis.set_ticks(range(len(labels)), labels, **literal("".join(labels)), **properties)


@cache
def _font_for(character: str) -> str:
    fonts = sorted(fontManager.ttflist, key=lambda font: (font.name != _USUAL_FONT, font.name))
    upright = (f for f in fonts if f.style == "normal" and f.weight in (400, "normal"))
    covering = (
        font.name
        for font in upright
        if "Last Resort" not in font.name and _opened(font.fname).get_char_index(ord(character))
    )
    return next(covering, _USUAL_FONT)
