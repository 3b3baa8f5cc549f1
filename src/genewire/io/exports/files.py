"""The files of each export format."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from genewire.io.exports import layouts
from genewire.io.exports.graph import Graph
from genewire.io.exports.graphml import write_graphml
from genewire.io.exports.objects import annotated, write_h5ad
from genewire.io.tables import write_table
from genewire.model.errors import GenewireError
from genewire.model.results.base import Result

Files = dict[Path, Callable[[Path], object]]
"""By path, the function that writes that file's content to the path that it is given."""


class Format(NamedTuple):
    """The file's usual name, the endings that it may have, and what no name in it may hold."""

    name: str
    suffixes: tuple[str, ...]
    forbidden: str | None = None


_SEPARATORS = "[\t\r\n]"
FORMATS = {
    "graphml": Format("network.graphml", (".graphml", ".xml"), "[\0-\x08\x0b-\x1f\ufffe\uffff]"),
    "sif": Format("network.sif", (".sif",), _SEPARATORS),
    "gephi": Format("gephi.csv", (".csv",)),
    "pyscenic": Format("adjacencies.tsv", (".tsv", ".csv")),
    "decoupler": Format("net.tsv", (".tsv", ".csv")),
    "dream": Format("predictions.txt", (".txt", ".tsv"), _SEPARATORS),
    "gmt": Format("modules.gmt", (".gmt",), _SEPARATORS),
    "h5ad": Format("result.h5ad", (".h5ad",)),
}


def files_in(form: str, path: Path, graph: Graph, result: Result) -> Files:
    if pattern := FORMATS[form].forbidden:
        genes = graph.modules().index if form == "gmt" else graph.linked
        if gene := next(filter(re.compile(pattern).search, genes), None):
            raise GenewireError(
                f"{form} cannot hold the control character in the name {gene!r}. Rename that gene "
                "in the expression table, or choose another format."
            )
    match form:
        case "graphml":
            return {path: partial(write_graphml, graph)}
        case "gephi":
            return {
                path: partial(_write_with_header, layouts.gephi_edges(graph)),
                path.with_suffix(".nodes.csv"): partial(
                    _write_with_header, layouts.gephi_nodes(graph)
                ),
            }
        case "sif" | "dream":
            table = layouts.TABLES[form](graph)
            return {
                path: partial(
                    _write_rows, zip(*(c.to_numpy() for _, c in table.items()), strict=True)
                )
            }
        case "gmt":
            members = graph.modules().query("module != 0").groupby(["module", "color"])
            rows = [(f"module_{number}", color, *part.index) for (number, color), part in members]
            return {path: partial(_write_rows, rows)}
        case "h5ad":
            return {path: partial(write_h5ad, annotated(None, graph, result, "genewire"))}
        case _:
            return {path: partial(_write_with_header, layouts.TABLES[form](graph))}


def _write_with_header(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        table.to_csv(path, index=False, lineterminator="\r\n")
    else:
        write_table(table, path)


def _write_rows(rows: Iterable[Iterable[object]], path: Path) -> None:
    """For formats that have no header and know no quotation marks."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
