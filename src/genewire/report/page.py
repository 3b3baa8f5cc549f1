"""Assembles ``report.html``: one file that needs no network."""

import base64
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from genewire.model.results.base import Result
from genewire.model.results.interpretation import SIGNIFICANT
from genewire.model.results.modules import Concepts
from genewire.model.version import __version__
from genewire.model.wording import counted
from genewire.report import findings, listings, methods, names
from genewire.report.canvas import NothingToDrawError, encoded, own_settings
from genewire.report.figures import FIGURES
from genewire.report.findings import module_cards
from genewire.report.names import module_styles

_SECTIONS = {
    "findings": "Findings",
    "samples": "Samples",
    "power": "Power",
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


def write_report(result: Result, path: Path) -> None:
    """Write the report of any result, with the sections that it has data for."""
    templates = _templates(result)
    with own_settings():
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
        styles=module_styles(result) if isinstance(result, Concepts) else {},
        significant=SIGNIFICANT,
        symbols=names.symbols(result),
        set_name=names.set_name,
        version=__version__,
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
    except NothingToDrawError:
        return None
    width, height = figure.get_size_inches()
    return {
        "src": "data:image/svg+xml;base64,"
        + base64.b64encode(encoded(figure, "svg", _DPI)).decode(),
        "width": round(96 * width),
        "height": round(96 * height),
        "file": "-".join(map(str, [name, *keywords.values()])) + ".svg",
    }
