"""The options of `save_figure`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genewire.compute.options import MessageOptions
from genewire.model.options import Idle, Options, option


class FigureKeywords(Options):
    """The keywords that some functions of ``gw.plot`` take. None leaves the figure's default."""

    section = "For some figures"

    module: str | int | None = option(None, tier="main")
    """For a figure of one module: its number, name or colour. Default: 1."""
    concept: str | None = option(None, tier="main")
    """For concepts: density (the default), centralization, heterogeneity, clustering or
    connectivity."""
    degree: str | None = option(None, tier="main")
    """For degrees: mixed (the default), in or out."""
    show: str | None = option(None, tier="main")
    """For comparison: both (the default), true or inferred."""
    top: int | None = option(None, least=1, tier="main")
    """For a drawing of a network: how many edges. Default: 200."""
    theta: str | float | Path | Any = option(None, tier="main")
    """For histogram: the cut to mark, as a number or as the edge file of a DCNTC run."""
    bins: int | None = option(None, least=1, most=1000, tier="main")
    """For histogram: how many bars. Default: 10."""


class FigureOptions(Options):
    """A figure or the report of a saved result."""

    figure: str | None = option(None, tier="main")
    """The figure to draw. Leave it out, with no output, to list those of the result."""
    dpi: int = option(300, least=30, most=1200, tier="main")
    """Dots per inch, where the figure is not vectors."""
    output: Path | str | None = option(None, is_parameter=False)
    """A .svg, .pdf or .png file, or .html for the report."""
    keywords: FigureKeywords = FigureKeywords()
    messages: MessageOptions = MessageOptions()

    def idle(self) -> Iterator[Idle]:
        yield from super().idle()
        if self.figure is None:
            yield Idle([*FigureKeywords.names(), "dpi"], "needs --figure")
