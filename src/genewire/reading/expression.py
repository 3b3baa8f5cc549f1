"""From a file, folder, DataFrame, array or AnnData to a labelled `Expression`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.errors import GenewireError
from genewire.model.expression import AnyExpression, Expression, SparseExpression
from genewire.model.record import Journal
from genewire.reading import gene_names
from genewire.reading.delimited import read_delimited
from genewire.reading.files import is_workbook, read_lines, read_sheet_lines
from genewire.reading.formats import containers, described, folder, tenx
from genewire.reading.gene_names import collapse_duplicates
from genewire.reading.labelled import settle_sample_names
from genewire.reading.layout import interpret
from genewire.reading.options import ReadOptions
from genewire.reading.orientation import Known
from genewire.reading.table import Table, table_of_frame

if TYPE_CHECKING:
    from anndata import AnnData

Source: TypeAlias = "str | PathLike[str] | pd.DataFrame | NDArray[Any] | AnnData | AnyExpression"


def read_source(
    source: Source,
    options: ReadOptions,
    journal: Journal,
    known_genes: Collection[str] = (),
    known_samples: Collection[str] = (),
) -> AnyExpression:
    """Read any source. Names known from other files help to tell genes from samples."""
    if source is None:
        raise GenewireError("The expression table is missing. Give it as the first argument.")
    if isinstance(source, Expression | SparseExpression):
        for decision in source.decisions:
            journal.note(decision)
        renamed = gene_names.rename_genes(source, options, journal)
        return collapse_duplicates(renamed, options, journal)
    table = _open(source, options, journal)
    if isinstance(table, Table):
        table = interpret(table, options, Known(known_genes, known_samples), journal)
    _check_layer_was_read(table, options, journal)
    table = gene_names.without_counters(table, journal)
    table = gene_names.rename_genes(table, options, journal)
    table = gene_names.report_mangled(table, journal)
    table = gene_names.separate_nameless(table, journal)
    table = collapse_duplicates(table, options, journal)
    samples = pd.Index(settle_sample_names(list(table.samples), known_samples, journal))
    about = table.sample_annotation.set_axis(samples)
    decisions = tuple(journal.decisions)
    return replace(table, samples=samples, sample_annotation=about, decisions=decisions)


def _open(source: Source, options: ReadOptions, journal: Journal) -> Table | AnyExpression:
    """A table that is yet to be laid out or, if the format settles that, its values."""
    if isinstance(source, str | PathLike):
        return _open_path(Path(source), options, journal)
    if isinstance(source, pd.DataFrame):
        return table_of_frame(source, "the DataFrame")
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return table_of_frame(pd.DataFrame(source), "the array")
    if containers.is_anndata(source):
        return containers.read_anndata(source, "the AnnData", options, journal)
    raise GenewireError(
        "The expression table must be a path, a DataFrame, a two-dimensional array or an "
        f"AnnData, not {type(source).__name__}."
    )


def _open_path(path: Path, options: ReadOptions, journal: Journal) -> Table | AnyExpression:
    suffix = path.suffix.lower()
    if matrix := tenx.find_matrix(path):
        return tenx.read_matrix_market(matrix, options, journal)
    if path.is_dir():
        return folder.read_folder(path, options, journal)
    if suffix == ".h5ad":
        return containers.read_h5ad(path, options, journal)
    if suffix == ".h5":
        return tenx.read_cell_ranger_hdf5(path, options, journal)
    if suffix in containers.PARQUET_SUFFIXES:
        return containers.read_parquet(path)
    if is_workbook(path):
        lines = read_sheet_lines(path, options.sheet, journal)
    else:
        lines = read_lines(path)
    if described.is_series_matrix(lines):
        return described.read_series_matrix(lines, str(path), options, journal)
    if described.is_gct(lines):
        return described.read_gct(lines, str(path), options, journal)
    return read_delimited(lines, str(path), options, journal)


def _check_layer_was_read(table: AnyExpression, options: ReadOptions, journal: Journal) -> None:
    if options.layer and not any(decision.topic == "layer" for decision in journal.decisions):
        raise GenewireError(f"{table.source} holds one kind of values only. Leave out --layer.")
