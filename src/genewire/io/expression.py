"""From a file, DataFrame, array or AnnData to a labelled `Expression`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.io.annotation import find_annotation, named_annotation
from genewire.io.cells import to_numbers
from genewire.io.delimited import read_delimited
from genewire.io.labels import checked_gene_ids, find_label_column, unique_sample_names
from genewire.io.options import ReadOptions
from genewire.io.orientation import Axes, find_orientation
from genewire.io.table import Table, table_of_frame
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

if TYPE_CHECKING:
    from anndata import AnnData

Source: TypeAlias = "str | PathLike[str] | pd.DataFrame | NDArray[Any] | AnnData | Expression"


def read_expression(
    source: Source, options: ReadOptions, journal: Journal, known_genes: Collection[str] = ()
) -> Expression:
    """Read any source. `known_genes`, such as regulators, help to tell genes from samples."""
    if isinstance(source, Expression):
        for decision in source.decisions:
            journal.decide(**vars(decision))
        return source
    if isinstance(source, str | PathLike):
        table = read_delimited(Path(source), options, journal)
    elif isinstance(source, pd.DataFrame):
        table = table_of_frame(source, "the DataFrame")
    elif isinstance(source, np.ndarray) and source.ndim == 2:
        table = table_of_frame(pd.DataFrame(source), "the array")
    elif hasattr(source, "to_df") and hasattr(source, "var_names"):
        table = table_of_frame(source.to_df().rename_axis("sample"), "the AnnData")
        options = replace(options, genes_in=options.genes_in or "columns", annotation="none")
    else:
        raise GenewireError(
            "The expression table must be a path, a DataFrame, a two-dimensional array or an "
            f"AnnData, not {type(source).__name__}."
        )
    return _interpret(table, options, known_genes, journal)


def _interpret(
    table: Table, options: ReadOptions, known_genes: Collection[str], journal: Journal
) -> Expression:
    if table.cells.empty:
        raise GenewireError(f"{table.source} is empty.")
    label_column = find_label_column(table)
    first = 0 if label_column is None else label_column + 1
    row_labels = [] if label_column is None else table.text_of(label_column)
    values, is_text = to_numbers(table.cells.iloc[:, first:], table.decimal)
    names = table.names[first:] if table.names else [""] * values.shape[1]
    if not np.isfinite(values).any():
        raise GenewireError(f"{table.source}: there are no numbers beside the identifiers.")

    genes_in, reason = options.genes_in, "as given"
    if genes_in is None:
        corner = table.names[first - 1] if table.names and first else ""
        axes = Axes(corner, row_labels, list(filter(None, names)), (len(values), len(names)))
        genes_in, reason = find_orientation(axes, known_genes, table.source)

    if options.annotation is None:
        annotation = find_annotation(names, values, is_text, genes_in)
    else:
        annotation = named_annotation(names, options.annotation, table.source)
    blank = np.isnan(values).all(axis=0) & ~is_text.any(axis=0) & (np.array(names) == "")
    kept = np.flatnonzero(~annotation & ~blank)
    values = values[:, kept]
    _check_cells(table, values, is_text[:, kept], first + kept, row_labels)

    column_labels = [names[column] for column in kept] if table.names else []
    if genes_in == "rows":
        genes = checked_gene_ids(row_labels, len(values), table.row_place, table.source)
        samples = unique_sample_names(column_labels, len(kept), journal)
    else:
        genes = checked_gene_ids(
            column_labels, len(kept), lambda gene: f"column {first + kept[gene] + 1}", table.source
        )
        samples, values = unique_sample_names(row_labels, len(values), journal), values.T

    shape = f"{counted(len(genes), 'gene')} × {counted(len(samples), 'sample')}"
    message = f"Read {shape}. The genes are in {genes_in}: {reason}."
    journal.decide("orientation", genes_in, message, "--genes-in")
    if aside := [names[c] or f"column {first + c + 1}" for c in np.flatnonzero(annotation)]:
        message = f"Set aside as annotation: {a_few(aside, 12)}."
        journal.decide("annotation", aside, message, "--annotation")
    decisions = tuple(journal.decisions)
    return Expression(np.ascontiguousarray(values), genes, samples, table.source, decisions)


def _check_cells(
    table: Table, values: Floats, is_text: Mask, columns: Ints, row_labels: list[str]
) -> None:
    """Refuse the first cell that holds text or an infinity."""
    faulty = is_text | np.isinf(values)
    if not faulty.any():
        return
    row, position = divmod(int(faulty.argmax()), faulty.shape[1])
    column = int(columns[position])
    label = f" ({row_labels[row]})" if row_labels else ""
    place = f"{table.source}, {table.row_place(row)}{label}, {table.column_place(column)}"
    others = f" ({faulty.sum():,} such cells in all)" if faulty.sum() > 1 else ""
    if is_text[row, position]:
        raise GenewireError(
            f"{place}: {table.cells.iat[row, column]!r} is not a number{others}. Write a plain "
            "number, or NA if it is missing. List a column of annotation in --annotation."
        )
    raise GenewireError(
        f"{place}: the value is infinite{others}. If it is the logarithm of 0, add a pseudocount "
        "first; otherwise write NA."
    )
