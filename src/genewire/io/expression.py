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
from genewire.io.body import split_off_labels
from genewire.io.delimited import read_delimited
from genewire.io.labels import checked_gene_ids, unique_sample_names
from genewire.io.options import ReadOptions
from genewire.io.orientation import Axes, find_orientation
from genewire.io.table import Table, table_of_frame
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
    if source is None:
        raise GenewireError("The expression table is missing. Give it as the first argument.")
    if isinstance(source, Expression):
        for decision in source.decisions:
            journal.note(decision)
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
    body = split_off_labels(table, journal)
    genes_in, reason = options.genes_in, "as given"
    if genes_in is None:
        axes = Axes(body.corner, body.labels, list(filter(None, body.names)), body.values.shape)
        genes_in, reason = find_orientation(axes, known_genes, table.source)

    if options.annotation is None:
        annotation = find_annotation(body.names, body.values, body.textual_columns(), genes_in)
    else:
        annotation = named_annotation(body.names, options.annotation, table.source)
    aside = [name or body.column_place(c) for c, name in enumerate(body.names) if annotation[c]]
    body = body.keep(~annotation)
    body.check_cells()

    values, names = body.values, body.names if table.names else []
    if genes_in == "rows":
        genes = checked_gene_ids(body.labels, len(values), table.row_place, table.source)
        samples = unique_sample_names(names, values.shape[1], journal)
    else:
        values = values.T
        genes = checked_gene_ids(names, len(values), body.column_place, table.source)
        samples = unique_sample_names(body.labels, values.shape[1], journal)

    shape = f"{counted(len(genes), 'gene')} × {counted(len(samples), 'sample')}"
    message = f"Read {shape}. The genes are in {genes_in}: {reason}."
    journal.decide("orientation", genes_in, message, "--genes-in")
    if aside:
        message = f"Set aside as annotation: {a_few(aside, 12)}."
        journal.decide("annotation", aside, message, "--annotation")
    decisions = tuple(journal.decisions)
    about = pd.DataFrame(index=genes), pd.DataFrame(index=samples)
    return Expression(np.ascontiguousarray(values), genes, samples, *about, table.source, decisions)
