"""The function behind ``export``, and its relatives that return Python objects."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import pandas as pd

from genewire.api.exporting.options import ExportOptions
from genewire.api.keywords import takes
from genewire.exports.files import FORMATS, TABLES, files_in
from genewire.exports.network import ExportedNetwork
from genewire.exports.objects import adjacency, annotated, networkx_graph
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.results.base import Result
from genewire.store.destination import save_files
from genewire.store.loading import files_of, load

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Saved: TypeAlias = "Result | str | PathLike[str]"


@dataclass(frozen=True)
class Exported:
    """The files that an export wrote."""

    files: tuple[Path, ...]

    def summary(self) -> list[str]:
        return [f"Wrote {path}" for path in self.files]


@takes(ExportOptions)
def export(result: Saved | None, options: ExportOptions) -> Exported:
    """Write a result, saved or in memory, for another tool; by default, beside the saved one."""
    if result is None:
        raise GenewireError("Give the result to export: the path that -o named.")
    form = options.to or _format_of(options.output)
    path = _output(result, form, options.output)
    loaded = _loaded(result)
    graph = ExportedNetwork.of(loaded, Journal(None if form == "gmt" else options.observer))
    if options.module is not None:
        graph = graph.within(str(options.module))
    files = files_in(form, path, graph.best(options.top), loaded)
    save_files(files, "export", [] if isinstance(result, Result) else files_of(Path(result)))
    return Exported(tuple(files))


def to_pandas(
    result: Saved, layout: Literal["matrix", "pyscenic", "decoupler", "dream", "sif"] = "matrix"
) -> pd.DataFrame:
    """The edges as a labelled matrix of signed weights, or as the table that a tool expects."""
    graph = _graph(result)
    if layout == "matrix":
        return pd.DataFrame(adjacency(graph, graph.linked).toarray(), graph.linked, graph.linked)
    if layout not in TABLES:
        raise GenewireError(f"The layout must be matrix, {', '.join(TABLES)}; not {layout!r}.")
    return TABLES[layout](graph)


def to_scipy(result: Saved) -> tuple[csr_array, pd.Index[str]]:
    """A sparse matrix of signed weights from row to column, and the genes of both its axes."""
    graph = _graph(result)
    return adjacency(graph, graph.all_genes), graph.all_genes


def to_networkx(result: Saved) -> Any:
    """A ``Graph``; or a ``DiGraph``, in which an undirected edge runs both ways."""
    return networkx_graph(_graph(result))


def to_anndata(result: Saved, adata: Any = None, *, key: str = "genewire") -> Any:
    """Add a result to `adata`, matched by identifier, and return that; or make a new AnnData."""
    loaded = _loaded(result)
    return annotated(adata, _graph(loaded), loaded, key)


def _loaded(result: Saved) -> Result:
    return result if isinstance(result, Result) else load(result)


def _graph(result: Saved) -> ExportedNetwork:
    return ExportedNetwork.of(_loaded(result), Journal())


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
            raise GenewireError("This result is in memory: say where to write, with output=.")
        saved = Path(result)
        return saved / name if saved.is_dir() else saved.with_name(f"{saved.stem}.{name}")
    path = Path(output)
    if path.is_dir() or not path.suffix:
        return path / name
    if path.suffix.lower() not in suffixes:
        raise GenewireError(f"{path}: the name of a {form} file ends in {' or '.join(suffixes)}.")
    return path
