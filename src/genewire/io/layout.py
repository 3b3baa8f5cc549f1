"""From a table's cells to genes, samples, values and annotation."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from genewire.io.annotation import find_annotation, named_annotation
from genewire.io.body import Body, split_off_labels
from genewire.io.cells import text_of
from genewire.io.limits import check_shape
from genewire.io.matrix import report_shape
from genewire.io.options import ReadOptions
from genewire.io.orientation import Axes, Known, Orientation, find_orientation
from genewire.io.quantities import choose_quantity
from genewire.io.table import Table
from genewire.io.vocabulary import SAMPLE_ANNOTATION, TIME, WHOLE_GENE_ANNOTATION
from genewire.model.arrays import Mask
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.model.wording import a_few

_MOST_ANNOTATION_ROWS = 20


def interpret(table: Table, options: ReadOptions, known: Known, journal: Journal) -> Expression:
    """The table's values with their labels, which may yet repeat."""
    body = split_off_labels(table, journal)
    genes_in, reason = _orientation(body, options, known)
    annotation = _annotation(body, genes_in, options, known, journal)
    by_row, body = body.texts(annotation), body.keep(~annotation)
    aside = list(by_row.columns)
    names = body.names
    if genes_in == "rows":
        body, names = choose_quantity(body, options.layer, journal)
    top = 0 if options.annotation == "none" else _count_annotation_rows(body, genes_in)
    by_column = _column_annotation(body, top)
    aside += body.labels[:top]
    body, by_row = body.below(top), by_row.iloc[top:]
    body.check_cells()

    rows = body.labels or [""] * len(body.values)
    if genes_in == "rows":
        genes = _gene_ids(body.labels, len(rows), body.row_place, table.source)
        values, samples, about = body.values, names, (by_row, by_column)
    else:
        genes = _gene_ids(names if table.names else [], len(names), body.column_place, table.source)
        if body.corner in TIME:
            by_row = by_row.assign(**{body.corner: rows})
            rows = rows if len(set(rows)) == len(rows) else [""] * len(rows)
        values, samples, about = body.values.T, rows, (by_column, by_row)
    check_shape(len(genes), len(samples), table.source)
    axes = pd.Index(genes), pd.Index(samples)
    about = about[0].set_axis(axes[0]), about[1].set_axis(axes[1])
    expression = Expression(np.ascontiguousarray(values), *axes, *about, table.source)
    report_shape(expression, genes_in, reason, journal)
    if aside:
        message = f"Set aside as annotation: {a_few(aside, 12)}."
        journal.decide("annotation", aside, message, "--annotation")
    return expression


def _orientation(body: Body, options: ReadOptions, known: Known) -> Orientation:
    if options.genes_in is not None:
        return Orientation(options.genes_in, "as given")
    if body.table.format is not None:
        return Orientation("rows", f"it is a {body.table.format} file")
    axes = Axes(body.corner, body.labels, list(filter(None, body.names)), body.values.shape)
    return find_orientation(axes, known, body.table.source)


def _annotation(
    body: Body, genes_in: str, options: ReadOptions, known: Known, journal: Journal
) -> Mask:
    table = body.table
    if options.annotation is not None:
        annotation = named_annotation(body.names, options.annotation, table.source)
    elif table.samples is not None:
        annotation = body.columns < table.cells.shape[1] - len(table.samples)
    else:
        annotation = find_annotation(body, genes_in, known, journal)
    if annotation.all():
        raise GenewireError(
            f"{table.source}: no column holds expression values; {a_few(body.names)} are "
            "annotation. Check that this is the expression table, or give --annotation."
        )
    return annotation


def _count_annotation_rows(body: Body, genes_in: str) -> int:
    """Rows under the header that describe the columns: by their name, or by being words."""
    words = SAMPLE_ANNOTATION if genes_in == "rows" else WHOLE_GENE_ANNOTATION
    for row, label in enumerate(body.labels[:_MOST_ANNOTATION_ROWS]):
        if label not in words and not body.is_row_of_words(row):
            return row
    return 0


def _column_annotation(body: Body, top: int) -> pd.DataFrame:
    table = body.table
    about = pd.DataFrame(index=body.columns)
    if table.samples is not None:
        width = table.cells.shape[1]
        described = table.samples.set_axis(range(width - len(table.samples), width))
        about = described.reindex(body.columns, fill_value="")
    for row, label in enumerate(body.labels[:top]):
        about[label or body.row_place(row)] = text_of(table.cells.iloc[row, body.columns])
    return about


def _gene_ids(
    labels: list[str], count: int, place_of: Callable[[int], str], source: str
) -> list[str]:
    """The labels, none of which may be empty; without any, G1, G2, … in order."""
    if "" in labels:
        raise GenewireError(
            f"{source}, {place_of(labels.index(''))}: the gene has no identifier. Give it one, or "
            "remove it."
        )
    return labels or [f"G{number}" for number in range(1, count + 1)]
