"""Declares a figure once, for ``gw.plot``, ``genewire plot`` and the report.

Nothing here goes through pyplot or leaves Matplotlib's settings changed.
"""

import inspect
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, Protocol, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genewire.model.messages import GenewireError
from genewire.model.results.base import Result
from genewire.report.marks import FAINT, INK, MUTED

type Inches = tuple[float, float]
SMALL: Inches = (3.7, 3.0)
SQUARE: Inches = (4.8, 4.4)
WIDE: Inches = (9.0, 3.4)

type Spacing = Literal["usual", "fitted", "none"]
_USUAL_MARGINS = (0.68, 0.5, 0.15, 0.2)
"""Inches to the left, below, to the right and above: room for numbers and an axis title."""

FIGURES: dict[str, Callable[..., Figure]] = {}
"""Every figure, by the name of its function. Importing `figures` fills it."""

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


class NothingToDrawError(GenewireError):
    """The result lacks what a figure shows. The report leaves such a figure out."""


class Picture(Figure):
    """A figure that Jupyter shows although pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=110)
        return buffer.getvalue()


class Plot[Kind: Result, **Keywords](Protocol):
    """A function of ``gw.plot``. The docstring of the call ends that of each."""

    def __call__(
        self,
        result: Kind,
        ax: Axes | None = None,
        *args: Keywords.args,
        **kwargs: Keywords.kwargs,
    ) -> Figure:
        """Drawn from a result, with Matplotlib.

        Parameters
        ----------
        result : Result
            One that has what the figure shows, such as that of `run` or `load`.
        ax : matplotlib.axes.Axes, optional
            Where to draw. Default: on a new figure.

        Returns
        -------
        matplotlib.figure.Figure
        """


def figure[Kind: Result, **Keywords](
    *needs: str, size: Inches | Callable[[Any], Inches] = SMALL, margins: Spacing = "usual"
) -> Callable[[Callable[Concatenate[Kind, Axes, Keywords], None]], Plot[Kind, Keywords]]:
    """Declare a function that draws a result, which must have the tables in `needs`, on axes.

    Fitting the `margins` doubles the time, and is for labels of unknown length.
    """

    def declare(draw: Callable[Concatenate[Kind, Axes, Keywords], None]) -> Plot[Kind, Keywords]:
        @wraps(draw)
        def plot(result: Kind, ax: Axes | None = None, **keywords: Any) -> Figure:
            _require(result, needs, draw.__name__)
            if ax is None:
                ax = _new_axes(size(result) if callable(size) else size, margins)
            _style(ax)
            cast(Any, draw)(result, ax, **keywords)
            return ax.figure.figure

        signature = inspect.signature(draw)
        source, axes, *others = signature.parameters.values()
        optional = axes.replace(default=None, annotation=Axes | None)
        plot.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [source, optional, *others], return_annotation=Figure
        )
        plot.needs = needs  # type: ignore[attr-defined]
        plot.__doc__ = f"{inspect.getdoc(draw)}\n\n{inspect.getdoc(Plot.__call__)}"
        FIGURES[draw.__name__] = plot
        return cast(Plot[Kind, Keywords], plot)

    return declare


def figures_of(result: Result) -> list[str]:
    """The names of the figures whose tables this result has."""
    tables = result.tables.keys()
    return [name for name, plot in FIGURES.items() if tables >= set(cast(Any, plot).needs)]


def _require(result: object, needs: tuple[str, ...], name: str) -> None:
    if not isinstance(result, Result):
        raise GenewireError(
            f"The figure {name} is drawn from a result, such as that of gw.run or gw.load, not "
            f"from a {type(result).__name__}."
        )
    if missing := [table for table in needs if table not in result.tables]:
        raise NothingToDrawError(
            f"The figure {name} needs the table {missing[0]}, which this result of "
            f"{result.record.command} lacks. It offers: {', '.join(figures_of(result)) or 'none'}."
        )


def _new_axes(size: Inches, margins: Spacing) -> Axes:
    if margins == "fitted":
        return Picture(size, layout="tight").add_subplot()
    if margins == "none":
        return Picture(size).add_axes((0, 0, 1, 1))
    (width, height), (left, below, right, above) = size, _USUAL_MARGINS
    return Picture(size).add_axes(
        (left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height)
    )


def _style(ax: Axes) -> None:
    for side, spine in ax.spines.items():
        spine.set(visible=side in ("left", "bottom"), color=FAINT)
    ax.tick_params(color=FAINT, labelcolor=MUTED, labelsize=8, length=3)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=INK, size=9)
    ax.locator_params(nbins=5)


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
