"""The searchable tables, as columns for the page's script."""

import math
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.results.base import Result
from genewire.report.names import ModuleStyle, module_styles, symbols

MOST_ROWS = 40_000
"""Keeps the page under 10 MB."""

_SET_ASIDE = -1
_OF_GENES = ("gene", "symbol", "module", "kme", "connectivity", "conformity")
_OF_ENDS = ("source", "source_symbol", "target", "target_symbol")
_TITLES = {"kme": "kME"}
_WORDS: dict[str, dict[int, str]] = {
    "sign": {1: "positive", -1: "negative", 0: ""},
    "directed": {True: "yes", False: "no"},
}

type Column = dict[str, Any]


def gene_listing(result: Result) -> list[Column]:
    """By module with hubs first, then the unassigned genes, then those that were set aside."""
    genes = (
        result.tables["modules"]
        .assign(symbol=pd.Series(symbols(result), dtype=object))
        .reset_index()
    )
    genes["module"] = genes["module"].mask(genes["connectivity"].isna(), _SET_ASIDE)
    order = np.lexsort((-genes["connectivity"], genes["module"].abs(), genes["module"] <= 0))
    genes = genes.iloc[order[:MOST_ROWS]].dropna(axis=1, how="all")
    styles = module_styles(result) | {_SET_ASIDE: ModuleStyle("set aside", "#ffffff")}
    codes, labels = pd.factorize(genes["module"])
    module = {
        "title": "Module",
        "values": codes.tolist(),
        "names": [styles[label].name for label in labels],
        "colors": [styles[label].color for label in labels],
        "searched": True,
    }
    return [module if n == "module" else _column(genes[n]) for n in _OF_GENES if n in genes]


def edge_listing(result: Result) -> list[Column]:
    edges = result.tables["edges"].head(MOST_ROWS).dropna(axis=1, how="all")
    worded = {name: edges[name].map(words) for name, words in _WORDS.items()}
    edges = edges.assign(**worded)
    names = dict.fromkeys([*_OF_ENDS, *edges.columns])
    return [_column(edges[name]) for name in names if name in edges]


def _column(values: pd.Series) -> Column:
    """Numbers, or else codes into the distinct `names`, so that each is stored once."""
    name = str(values.name)
    title = _TITLES.get(name, name.replace("_", " ").capitalize())
    if pd.api.types.is_numeric_dtype(values):
        numbers = values.astype(float).tolist()
        rounded = [float(f"{x:.4g}") if math.isfinite(x) else None for x in numbers]
        return {"title": title, "values": rounded}
    codes, names = pd.factorize(values.fillna("").astype(str))
    searched = name not in _WORDS
    return {"title": title, "values": codes.tolist(), "names": names.tolist(), "searched": searched}


def number(value: Any) -> str:
    """A number as a table shows it: a count whole, and a measurement to two figures."""
    if pd.isna(value):
        return "—"
    if isinstance(value, int) or abs(value) >= 99.5:
        return f"{value:,.0f}"
    return (f"{value:#.2g}".rstrip(".") if value else "0").replace("-", "−")


def probability(value: float) -> str:
    """As `number`, but a p-value that underflowed is not called 0."""
    return number(value) if value else "< 1e−300"
