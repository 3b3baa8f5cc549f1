"""The files of each export format, in the layouts that other tools expect."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from genewire.compute.tiles import spans
from genewire.exports.network import ExportedNetwork, annotated, signed_weights
from genewire.exports.options import ExportOptions
from genewire.model.messages import GenewireError, Journal
from genewire.model.results.base import Result
from genewire.store.saving import Saved, files_of, loaded, save_files
from genewire.store.tables import write_table

_RELATIONS = np.array([["correlates", "anticorrelates"], ["activates", "represses"]], object)

_TYPES = {"b": "boolean", "i": "int", "f": "double"}
_ROWS_PER_BATCH = 2**16

type Files = dict[Path, Callable[[Path], object]]
"""By path, the function that writes that file's content to the path that it is given."""

_SEPARATORS = "[\t\r\n]"


def pyscenic(graph: ExportedNetwork) -> pd.DataFrame:
    names = {"source": "TF", "target": "target", "weight": "importance"}
    return graph.regulations()[list(names)].rename(columns=names).reset_index(drop=True)


def decoupler(graph: ExportedNetwork) -> pd.DataFrame:
    arcs = graph.regulations()
    return arcs[["source", "target"]].assign(weight=signed_weights(arcs)).reset_index(drop=True)


def dream(graph: ExportedNetwork) -> pd.DataFrame:
    return graph.arcs[["source", "target", "weight"]]


def sif(graph: ExportedNetwork) -> pd.DataFrame:
    edges = graph.edges
    relations = _RELATIONS[edges["directed"].astype(int), (signed_weights(edges) < 0).astype(int)]
    relation = relations if "sign" in edges else "linked"
    return edges.assign(relation=relation)[["source", "relation", "target"]]


def gephi_edges(graph: ExportedNetwork) -> pd.DataFrame:
    """Gephi warns of negative weights, so the sign stays a column of its own."""
    edges = graph.edges.rename(columns={"source": "Source", "target": "Target", "weight": "Weight"})
    edges.insert(2, "Type", np.where(edges.pop("directed"), "Directed", "Undirected"))
    return edges


def gephi_nodes(graph: ExportedNetwork) -> pd.DataFrame:
    """Gephi reads a column called color as a colour, and knows few of WGCNA's."""
    nodes = graph.genes.reindex(graph.linked).rename(columns={"color": "module_color"})
    nodes.insert(0, "Label", nodes.index)
    return nodes.rename_axis("Id").reset_index()


TABLES: dict[str, Callable[[ExportedNetwork], pd.DataFrame]] = {
    layout.__name__: layout for layout in (pyscenic, decoupler, dream, sif)
}


def write_graphml(graph: ExportedNetwork, path: Path) -> None:
    """Few readers take mixed graphs, so each edge's own direction is the attribute ``directed``."""
    nodes = graph.genes.reindex(graph.linked).assign(name=graph.linked)
    edges = graph.edges.drop(columns=["source", "target"])
    ids = pd.Series([quoteattr(gene) for gene in graph.linked], graph.linked, object)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.writelines([*_keys("node", nodes), *_keys("edge", edges)])
        direction = "directed" if graph.is_directed else "undirected"
        file.write(f'<graph id="genewire" edgedefault="{direction}">\n')
        file.writelines("<node id=" + ids + ">" + _data("node", nodes) + "</node>\n")
        for rows in spans(len(edges), _ROWS_PER_BATCH):
            source, target = (graph.edges[end].iloc[rows].map(ids) for end in ("source", "target"))
            data = _data("edge", edges.iloc[rows])
            file.writelines(
                "<edge source=" + source + " target=" + target + ">" + data + "</edge>\n"
            )
        file.write("</graph>\n</graphml>\n")


def _keys(owner: str, table: pd.DataFrame) -> Iterator[str]:
    for name, column in table.items():
        kind = _TYPES.get(column.dtype.kind, "string")
        yield f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'


def _data(owner: str, table: pd.DataFrame) -> pd.Series[str]:
    """Each row's attributes, without those that are missing."""
    elements = pd.Series("", table.index, object)
    for name, column in table.items():
        codes, values = pd.factorize(column)
        is_truth = column.dtype.kind == "b"
        texts = [text.lower() if is_truth else escape(text) for text in map(str, values.to_numpy())]
        cells = [f'<data key="{owner}_{name}">{text}</data>' for text in texts]
        elements += np.array([*cells, ""], object)[codes]
    return elements


class Format(NamedTuple):
    """The file's usual name, the endings that it may have, and what no name in it may hold."""

    name: str
    suffixes: tuple[str, ...]
    forbidden: str | None = None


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


def files_in(form: str, path: Path, graph: ExportedNetwork, result: Result) -> Files:
    if pattern := FORMATS[form].forbidden:
        genes = graph.modules().index if form == "gmt" else graph.linked
        if gene := next(filter(re.compile(pattern).search, genes), None):
            raise GenewireError(
                f"{form} cannot hold the control character in the name {gene!r}. Rename that gene "
                "in the expression matrix, or choose another format."
            )
    match form:
        case "graphml":
            return {path: partial(write_graphml, graph)}
        case "gephi":
            return {
                path: partial(_write_with_header, gephi_edges(graph)),
                path.with_suffix(".nodes.csv"): partial(_write_with_header, gephi_nodes(graph)),
            }
        case "sif" | "dream":
            table = TABLES[form](graph)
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
            return {path: annotated(None, graph, result, "genewire").write_h5ad}
        case _:
            return {path: partial(_write_with_header, TABLES[form](graph))}


def _write_with_header(table: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        table.to_csv(path, index=False, lineterminator="\r\n")
    else:
        write_table(table, path)


def _write_rows(rows: Iterable[Iterable[object]], path: Path) -> None:
    """For formats that have no header and know no quotation marks."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)


@dataclass(frozen=True)
class Exported:
    """The files that an export wrote."""

    files: tuple[Path, ...]

    def summary(self) -> list[str]:
        return [f"Wrote {path}" for path in self.files]


def export_files(result: Saved, options: ExportOptions, journal: Journal) -> Exported:
    form = options.to or _format_of(options.output)
    path, found = _output(result, form, options.output), loaded(result)
    graph = ExportedNetwork.of(found, Journal() if form == "gmt" else journal)
    if options.module is not None:
        graph = graph.within(str(options.module))
    files = files_in(form, path, graph.best(options.top), found)
    save_files(files, "export", files_of(result))
    return Exported(tuple(files))


def _format_of(output: Path | str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    fitting = [name for name, form in FORMATS.items() if suffix in form.suffixes]
    if len(fitting) != 1:
        raise GenewireError(f"Name the format with --to: {', '.join(FORMATS)}.")
    return fitting[0]


def _output(result: Saved, form: str, output: Path | str | None) -> Path:
    """An output without an ending is a folder."""
    name, suffixes, _ = FORMATS[form]
    if output is None:
        if isinstance(result, Result):
            raise GenewireError("This result is in memory: say where to write, with -o.")
        saved = Path(result)
        return saved / name if saved.is_dir() else saved.with_name(f"{saved.stem}.{name}")
    path = Path(output)
    if path.is_dir() or not path.suffix:
        return path / name
    if path.suffix.lower() not in suffixes:
        raise GenewireError(f"{path}: the name of a {form} file ends in {' or '.join(suffixes)}.")
    return path
