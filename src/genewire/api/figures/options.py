"""The options of `save_figure`."""

import math
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Options, option
from genewire.model.record import Observer


@dataclass(frozen=True, kw_only=True)
class FigureKeywords(Options):
    """The keywords that some functions of ``gw.plot`` take. None leaves the figure's default."""

    module: str | int | None = option(
        None, "For a figure of one module: its number, name or colour. Default: 1."
    )
    concept: str | None = option(
        None,
        "For concepts: density (the default), centralization, heterogeneity, clustering or "
        "connectivity.",
    )
    degree: str | None = option(None, "For degrees: mixed (the default), in or out.")
    show: str | None = option(None, "For comparison: both (the default), true or inferred.")
    top: int | None = option(
        None, "For a drawing of a network: how many edges. Default: 200.", within=(1, math.inf)
    )
    theta: str | float | Path | None = option(
        None, "For histogram: the cut to mark, as a number or as the edge file of a DCNTC run."
    )
    bins: int | None = option(None, "For histogram: how many bars. Default: 10.", within=(1, 1000))


@dataclass(frozen=True, kw_only=True)
class FigureOptions(FigureKeywords):
    """The options of `save_figure`."""

    figure: str | None = option(
        None, "The figure to draw. Leave it out, with no output, to list those of the result."
    )
    dpi: int = option(300, "Dots per inch, where the figure is not vectors.", within=(30, 1200))
    output: Path | str | None = option(
        None, "A .svg, .pdf or .png file, or .html for the report.", on_command_line=False
    )
    observer: Observer | None = option(None, "Is told of nothing here.", on_command_line=False)
