"""From a file, folder, DataFrame, array or AnnData to a labelled `Expression`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.expression import AnyExpression, Expression, SparseExpression
from genewire.model.messages import GenewireError, Journal
from genewire.model.options import Idle
from genewire.reading import gene_names
from genewire.reading.axes import Known
from genewire.reading.delimited import read_delimited
from genewire.reading.files import is_workbook, read_lines, read_sheet_lines
from genewire.reading.formats import containers, described, folder
from genewire.reading.labelled import settle_sample_names
from genewire.reading.layout import interpret
from genewire.reading.options import ReadOptions
from genewire.reading.table import Table, table_of_frame

if TYPE_CHECKING:
    from anndata import AnnData

type Source = str | PathLike[str] | pd.DataFrame | NDArray[Any] | AnnData | AnyExpression


_OF_ANY_SOURCE = {"gene_map", "gene_ids", "duplicates"}
_OF_ANNDATA = {"genes_in", "layer"}
_OF_CELLS = _OF_ANNDATA | {"annotation"}
_OF_TEXT = _OF_CELLS | {"header", "decimal"}


def read_source(
    source: Source,
    options: ReadOptions,
    journal: Journal,
    known_genes: Collection[str] = (),
    known_samples: Collection[str] = (),
) -> AnyExpression:
    """Read any source. Names known from other files help to tell genes from samples."""
    if isinstance(source, Expression | SparseExpression):
        journal.inherit(source.decisions)
        renamed = gene_names.rename_genes(source, options, journal)
        return gene_names.collapse_duplicates(renamed, options, journal)
    table = _opener(source).open(options, journal)
    if isinstance(table, Table):
        table = interpret(table, options, Known(known_genes, known_samples), journal)
    _check_layer_was_read(table, options, journal)
    table = gene_names.without_counters(table, journal)
    table = gene_names.rename_genes(table, options, journal)
    table = gene_names.report_mangled(table, journal)
    table = gene_names.separate_nameless(table, journal)
    table = gene_names.collapse_duplicates(table, options, journal)
    samples = pd.Index(settle_sample_names(list(table.samples), known_samples, journal))
    about = table.sample_annotation.set_axis(samples)
    decisions = tuple(journal.decisions)
    return replace(table, samples=samples, sample_annotation=about, decisions=decisions)


def unread_options(source: Source, genes_in: object) -> Idle:
    """The options that mean nothing for this source. Any file may have its genes in rows."""
    if isinstance(source, Expression | SparseExpression):
        unread = set(ReadOptions.names()) - _OF_ANY_SOURCE
        return Idle(unread, "has no effect on a matrix that was read already. Give it to gw.read")
    kind, options, _ = _opener(source)
    read = _OF_ANY_SOURCE | options | ({"genes_in"} if genes_in == "rows" else set())
    return Idle(set(ReadOptions.names()) - read, f"has no effect on {kind}. Leave it out")


class _Opener(NamedTuple):
    """`open` heeds the `options` of this kind of source, and lays it out if its format can."""

    kind: str
    options: set[str]
    open: Callable[[ReadOptions, Journal], Table | AnyExpression]


def _opener(source: object) -> _Opener:
    if source is None:
        raise GenewireError("The expression matrix is missing. Give it as the first argument.")
    if isinstance(source, str | PathLike):
        return _opener_of_path(Path(source))
    if isinstance(source, pd.DataFrame):
        return _Opener("a DataFrame", _OF_CELLS, lambda *_: table_of_frame(source, "the DataFrame"))
    if isinstance(source, np.ndarray) and source.ndim == 2:
        frame = pd.DataFrame(source)
        return _Opener("an array", _OF_CELLS, lambda *_: table_of_frame(frame, "the array"))
    if containers.is_anndata(source):
        return _Opener(
            "an AnnData", _OF_ANNDATA, partial(containers.read_anndata, source, "the AnnData")
        )
    raise GenewireError(
        "The expression matrix must be a path, a DataFrame, a two-dimensional array or an "
        f"AnnData, not {type(source).__name__}."
    )


def _opener_of_path(path: Path) -> _Opener:
    suffix = path.suffix.lower()
    if matrix := containers.find_matrix(path):
        return _Opener(
            "a 10x matrix", {"cell_counts"}, partial(containers.read_matrix_market, matrix)
        )
    if path.is_dir():
        return _Opener("a folder of samples", {"layer"}, partial(folder.read_folder, path))
    if suffix == ".h5ad":
        return _Opener("an h5ad file", _OF_ANNDATA, partial(containers.read_h5ad, path))
    if suffix == ".h5":
        return _Opener(
            "a 10x matrix", {"cell_counts"}, partial(containers.read_cell_ranger_hdf5, path)
        )
    if suffix in containers.PARQUET_SUFFIXES:
        return _Opener("a Parquet file", _OF_CELLS, lambda *_: containers.read_parquet(path))
    if is_workbook(path):
        return _Opener("a workbook", _OF_TEXT | {"sheet"}, partial(_open_lines, path))
    return _Opener("a text file", _OF_TEXT, partial(_open_lines, path))


def _open_lines(path: Path, options: ReadOptions, journal: Journal) -> Table:
    lines = (
        read_sheet_lines(path, options.sheet, journal) if is_workbook(path) else read_lines(path)
    )
    if described.is_series_matrix(lines):
        return described.read_series_matrix(lines, str(path), options, journal)
    if described.is_gct(lines):
        return described.read_gct(lines, str(path), options, journal)
    return read_delimited(lines, str(path), options, journal)


def _check_layer_was_read(table: AnyExpression, options: ReadOptions, journal: Journal) -> None:
    if options.layer and not any(decision.topic == "layer" for decision in journal.decisions):
        raise GenewireError(f"{table.source} holds one kind of values only. Leave out --layer.")
