"""A result as files: one figure, or ``report.html``, a single page that needs no network."""

import base64
import inspect
from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from genewire.model.messages import GenewireError, counted, flag
from genewire.model.results.analysis import SIGNIFICANT
from genewire.model.results.base import Result
from genewire.reading.cells import is_number, parse_number
from genewire.report import canvas, findings, listings, methods, names
from genewire.report.figures import FIGURES
from genewire.report.findings import module_cards
from genewire.report.names import module_styles
from genewire.report.options import FigureKeywords, FigureOptions
from genewire.store.saving import Saved, files_of, load, loaded, save_files

_SECTIONS = {
    "findings": "Findings",
    "samples": "Samples",
    "power": "Soft threshold",
    "tree": "Gene tree",
    "traits": "Traits",
    "enrichment": "Enrichment",
    "eigengenes": "Eigengenes",
    "modules": "Modules",
    "concepts": "Network concepts",
    "network": "Network",
    "genes": "Genes",
    "edges": "Edges",
    "methods": "Methods",
}
"""The title of each template in ``sections``. One that renders nothing is left out."""

_DPI = 150

_FORMATS = (".svg", ".pdf", ".png")


def write_report(result: Result, path: Path) -> None:
    """Write the report of any result, with the sections that it has data for."""
    templates = _templates(result)
    with canvas.own_settings():
        bodies = {
            name: templates.get_template(f"sections/{name}.html").render() for name in _SECTIONS
        }
    sections = [(name, _SECTIONS[name], body) for name, body in bodies.items() if body.strip()]
    page = templates.get_template("report.html").render(sections=sections)
    path.write_text(page, encoding="utf-8", errors="replace", newline="\n")


def _templates(result: Result) -> Environment:
    templates = Environment(
        loader=PackageLoader("genewire.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.filters.update(
        number=listings.number, probability=listings.probability, counted=counted
    )
    templates.globals.update(
        result=result,
        decisions=names.without_folders(result.record),
        tables=result.tables,
        styles=module_styles(result) if "concepts" in result.tables else {},
        significant=SIGNIFICANT,
        symbols=names.symbols(result),
        set_name=names.set_name,
        version=result.record.version,
        image=partial(_image, result),
        findings=findings,
        listings=listings,
        methods=methods,
        module_cards=module_cards,
    )
    return templates


def _image(result: Result, name: str, **keywords: Any) -> dict[str, object] | None:
    """A figure as an SVG image, which keeps its styles and identifiers apart from the page's."""
    try:
        figure = FIGURES[name](result, **keywords)
    except canvas.NothingToDrawError:
        return None
    width, height = figure.get_size_inches()
    return {
        "src": "data:image/svg+xml;base64,"
        + base64.b64encode(canvas.encoded(figure, "svg", _DPI)).decode(),
        "width": round(96 * width),
        "height": round(96 * height),
        "file": "-".join(map(str, [name, *keywords.values()])) + ".svg",
    }


class Drawn(NamedTuple):
    """What each figure that was saved, or that could be, shows."""

    figures: dict[str, str]

    def summary(self) -> list[str]:
        return [f"{name:<18} {shows}" for name, shows in self.figures.items()]


def draw_to_file(result: Saved, options: FigureOptions) -> Drawn:
    """With neither a figure nor an output, it only lists what the result offers."""
    found, inputs = loaded(result), files_of(result)
    offered = {
        name: str(FIGURES[name].__doc__).splitlines()[0] for name in canvas.figures_of(found)
    }
    if options.figure is None and options.output is None:
        return Drawn(offered)
    if options.output is None:
        raise GenewireError(f"Say where to write with -o, such as {options.figure}.svg.")
    path = Path(options.output)
    if options.figure is None and path.suffix.lower() == ".html":
        save_files({path: partial(write_report, found)}, "plot", inputs)
        return Drawn({"report": "The findings, figures and tables, in one page."})
    name = (options.figure or "").lower().replace("-", "_")
    if name not in FIGURES:
        raise GenewireError(f"Give --figure. This result offers: {', '.join(offered) or 'none'}.")
    if path.suffix.lower() not in _FORMATS:
        raise GenewireError(f"{path}: a figure is saved as {', '.join(_FORMATS)}. Use one of them.")
    draw = _drawing(name, found, options.keywords)
    save_files({path: partial(canvas.write_figure, draw, dpi=options.dpi)}, "plot", inputs)
    return Drawn({name: offered[name]})


def _drawing(name: str, result: Result, keywords: FigureKeywords) -> Callable[[], Figure]:
    given = {keyword: value for keyword, value in vars(keywords).items() if value is not None}
    if idle := sorted(given.keys() - inspect.signature(FIGURES[name]).parameters.keys()):
        raise GenewireError(f"{flag(idle[0])} has no meaning for {name}. Leave it out.")
    if isinstance(theta := given.get("theta"), str | PathLike):
        given["theta"] = parse_number(str(theta)) if is_number(str(theta)) else load(theta)
    return partial(FIGURES[name], result, **given)
