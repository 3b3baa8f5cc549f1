"""Users' text in figures: shown as it is, in any script."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib.axis import Axis
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

_USUAL_FONT = "DejaVu Sans"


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


_opened = cache(FT2Font)
