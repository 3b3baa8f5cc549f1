"""What genes, modules, gene sets and files are called in the report, and the modules' colours."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.colors import to_rgba_array

from genewire.model.arrays import Floats
from genewire.model.labels import color_names
from genewire.model.messages import Decision, GenewireError, Record, a_few
from genewire.model.results.base import Result

_HIGHEST_NUMBER = 10_000
"""Larger labels are a user's own identifiers, such as those of protein complexes."""


def symbols(result: Result, among: pd.Index | None = None) -> dict[str, str]:
    """The symbol of each gene that has one. Placeholders such as ``0`` and ``---`` are none."""
    genes = result.tables.get("modules", pd.DataFrame())
    if "symbol" not in genes:
        return {}
    known = genes["symbol"].reindex(among).dropna()
    return {str(gene): symbol for gene, symbol in known.items() if any(map(str.isalpha, symbol))}


def set_name(test: Mapping[Any, Any]) -> str:
    """A gene set's name, and its description unless that is only a web address."""
    about = test["description"]
    telling = isinstance(about, str) and about not in ("", test["set"]) and "://" not in about
    return f"{about} [{test['set']}]" if telling else str(test["set"])


def without_folders(record: Record) -> list[Decision]:
    """The decisions, with inputs called by file name alone: a report gets passed around."""
    paths = [PurePath(str(given["path"])) for given in record.inputs.values()]
    folders = [rf"(?:{re.escape(str(p.parent))}|\S*)[/\\](?={re.escape(p.name)})" for p in paths]
    pattern = re.compile("|".join(folders))
    return [replace(d, message=pattern.sub("", d.message)) for d in record.decisions]


class ModuleStyle(NamedTuple):
    """A name such as ``2 blue``, and a colour as ``#rrggbb``."""

    name: str
    color: str


def module_styles(result: Result) -> dict[Any, ModuleStyle]:
    """By label. Numbered modules have WGCNA's colours, and a user's own names are kept."""
    labels, palette = result.tables["concepts"].index.tolist(), _palette()
    numbered = all(isinstance(label, int) and 0 <= label <= _HIGHEST_NUMBER for label in labels)
    names = color_names(max(labels) if numbered else len(labels))
    styles = {0: ModuleStyle("unassigned", palette["grey"])}
    for place, label in enumerate((label for label in labels if label != 0), 1):
        usual = names[label if numbered else place]
        color = palette.get(label) or palette[usual.partition(".")[0]]
        styles[label] = ModuleStyle(f"{label} {usual}" if numbered else str(label), color)
    return styles


def module_colors(result: Result, labels: pd.Series | pd.Index) -> Floats:
    """A row of red, green, blue and opacity for each label."""
    styles, (codes, distinct) = module_styles(result), pd.factorize(labels)
    return to_rgba_array([styles[label].color for label in distinct])[codes]


def find_module(result: Result, module: int | str) -> Any:
    """The label of a module that is given by its number, name or colour."""
    styles = {label: style for label, style in module_styles(result).items() if label != 0}
    for label, style in styles.items():
        if str(module) in (str(label), style.name, style.name.removeprefix(f"{label} ")):
            return label
    raise GenewireError(f"There is no module {module}. The modules are: {a_few(styles) or 'none'}.")


@cache
def _palette() -> dict[str, str]:
    """R's value of each colour name. Matplotlib lacks many of the names and differs on others."""
    entries = files(__package__).joinpath("palette.txt").read_text().split()
    return dict(entry.split("=") for entry in entries)
