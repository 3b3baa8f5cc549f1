"""Marks that several figures use."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from numpy.typing import ArrayLike

from genewire.report.colors import INK, MUTED

MOST_VECTOR_MARKS = 300
"""More marks than this go into a vector file as one image, which keeps it small and quick."""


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
