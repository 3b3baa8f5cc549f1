"""From a file, DataFrame, array or AnnData to a labelled `Expression`."""

from __future__ import annotations

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.io.annotation import find_annotation, named_annotation
from genewire.io.body import split_off_labels
from genewire.io.cells import as_text
from genewire.io.delimited import read_delimited
from genewire.io.labels import checked_gene_ids, unique_sample_names
from genewire.io.options import ReadOptions
from genewire.io.orientation import Axes, Known, find_orientation
from genewire.io.table import Table, table_of_frame
from genewire.io.vocabulary import TIME
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression, Labelled, SparseExpression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

if TYPE_CHECKING:
    from anndata import AnnData

Source: TypeAlias = "str | PathLike[str] | pd.DataFrame | NDArray[Any] | AnnData | Labelled"


def read_expression(
    source: Source, options: ReadOptions, journal: Journal, known_genes: Collection[str] = ()
) -> Expression:
    table = read_source(source, options, journal, known_genes)
    return table if isinstance(table, Expression) else table.to_dense()


def read_source(
    source: Source,
    options: ReadOptions,
    journal: Journal,
    known_genes: Collection[str] = (),
    known_samples: Collection[str] = (),
) -> Expression | SparseExpression:
    """Read any source. Names known from other files help to tell genes from samples."""
    if source is None:
        raise GenewireError("The expression table is missing. Give it as the first argument.")
    if isinstance(source, Expression | SparseExpression):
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
        return _of_anndata(source, journal)
    else:
        raise GenewireError(
            "The expression table must be a path, a DataFrame, a two-dimensional array or an "
            f"AnnData, not {type(source).__name__}."
        )
    return _interpret(table, options, Known(known_genes, known_samples), journal)


def _of_anndata(data: AnnData, journal: Journal) -> Expression | SparseExpression:
    from scipy import sparse

    source = "the AnnData"
    genes = checked_gene_ids(list(data.var_names), data.n_vars, lambda n: f"gene {n + 1}", source)
    samples = unique_sample_names(list(data.obs_names), data.n_obs, journal)
    about = as_text(data.var).set_axis(genes), as_text(data.obs).set_axis(samples)
    if not isinstance(data.X, np.ndarray):
        values: Any = sparse.csr_array(data.X, dtype=float, copy=True)
        return SparseExpression(values.T.tocsr(), genes, samples, *about, source)
    return Expression(np.array(data.X.T, float, order="C"), genes, samples, *about, source)


def _interpret(table: Table, options: ReadOptions, known: Known, journal: Journal) -> Expression:
    body = split_off_labels(table, journal)
    genes_in, reason = options.genes_in, "as given"
    if genes_in is None:
        axes = Axes(body.corner, body.labels, list(filter(None, body.names)), body.values.shape)
        genes_in, reason = find_orientation(axes, known, table.source)

    if options.annotation is None:
        annotation = find_annotation(body.names, body.values, body.textual_columns(), genes_in)
    else:
        annotation = named_annotation(body.names, options.annotation, table.source)
    aside = body.texts(annotation)
    named = list(aside.columns)
    body = body.keep(~annotation)
    body.check_cells()

    values, names = body.values, body.names if table.names else []
    if genes_in == "rows":
        genes = checked_gene_ids(body.labels, len(values), table.row_place, table.source)
        samples = unique_sample_names(names, values.shape[1], journal)
    else:
        values = values.T
        genes = checked_gene_ids(names, len(values), body.column_place, table.source)
        labels = body.labels
        if body.corner in TIME:
            aside.insert(0, body.corner, labels)
            labels = labels if len(set(labels)) == len(labels) else []
        samples = unique_sample_names(labels, values.shape[1], journal)

    shape = f"{counted(len(genes), 'gene')} × {counted(len(samples), 'sample')}"
    message = f"Read {shape}. The genes are in {genes_in}: {reason}."
    journal.decide("orientation", genes_in, message, "--genes-in")
    if named:
        message = f"Set aside as annotation: {a_few(named, 12)}."
        journal.decide("annotation", named, message, "--annotation")
    decisions = tuple(journal.decisions)
    about = aside.set_axis(genes if genes_in == "rows" else samples), pd.DataFrame(index=samples)
    if genes_in == "columns":
        about = pd.DataFrame(index=genes), about[0]
    return Expression(np.ascontiguousarray(values), genes, samples, *about, table.source, decisions)
