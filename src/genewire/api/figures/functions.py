"""The function behind ``plot``."""

import inspect
from collections.abc import Callable, Container
from dataclasses import fields
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from genewire.api.figures.options import FigureKeywords, FigureOptions
from genewire.api.keywords import takes
from genewire.model.errors import GenewireError
from genewire.model.options import flag
from genewire.model.results.base import Result
from genewire.reading.cells import is_number, parse_number
from genewire.store.destination import save_files
from genewire.store.loading import files_of, load

_FORMATS = (".svg", ".pdf", ".png")


class Drawn(NamedTuple):
    """What each figure that was saved, or that could be, shows."""

    figures: dict[str, str]

    def summary(self) -> list[str]:
        return [f"{name:<18} {shows}" for name, shows in self.figures.items()]


def write_report(result: Result, path: Path) -> None:
    """The view that writes ``report.html``. Matplotlib loads only when it is called."""
    from genewire.report import page

    page.write_report(result, path)


@takes(FigureOptions)
def save_figure(result: "Result | str | PathLike[str] | None", options: FigureOptions) -> Drawn:
    """Save a figure or the report of a result, or of the path where one was saved."""
    from genewire.report.canvas import figures_of
    from genewire.report.figures import FIGURES

    if result is None:
        raise GenewireError("Give a result: the folder or file that an earlier -o named.")
    found, inputs = (
        (result, []) if isinstance(result, Result) else (load(result), files_of(Path(result)))
    )
    offered = {name: str(FIGURES[name].__doc__).splitlines()[0] for name in figures_of(found)}
    if options.figure is None and options.output is None:
        return Drawn(offered)
    if options.output is None:
        raise GenewireError(f"Give -o, such as -o {options.figure}.svg.")
    path = Path(options.output)
    if options.figure is None and path.suffix.lower() == ".html":
        _keywords(options, "the report", ())
        save_files({path: partial(write_report, found)}, "plot", inputs=inputs)
        return Drawn({"report": "The findings, figures and tables, in one page."})
    name = (options.figure or "").lower().replace("-", "_")
    if name not in FIGURES:
        raise GenewireError(f"Give --figure. This result offers: {', '.join(offered) or 'none'}.")
    save_files({path: _writer(FIGURES[name], found, path, options)}, "plot", inputs=inputs)
    return Drawn({name: offered[name]})


def _writer(
    plot: Callable[..., Any], result: Result, path: Path, options: FigureOptions
) -> Callable[[Path], None]:
    from genewire.report.canvas import write_figure

    if path.suffix.lower() not in _FORMATS:
        raise GenewireError(f"{path}: a figure is saved as {', '.join(_FORMATS)}. Use one of them.")
    keywords = _keywords(options, plot.__name__, inspect.signature(plot).parameters)
    return partial(write_figure, partial(plot, result, **keywords), dpi=options.dpi)


def _keywords(options: FigureOptions, name: str, taken: Container[str]) -> dict[str, Any]:
    given = {field.name: getattr(options, field.name) for field in fields(FigureKeywords)}
    given = {keyword: value for keyword, value in given.items() if value is not None}
    if idle := [keyword for keyword in given if keyword not in taken]:
        raise GenewireError(f"{flag(idle[0])} has no meaning for {name}. Leave it out.")
    if isinstance(theta := given.get("theta"), str | PathLike):
        given["theta"] = parse_number(str(theta)) if is_number(str(theta)) else load(theta)
    return given
