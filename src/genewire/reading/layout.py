"""From a table's cells to genes, samples, values and annotation."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from genewire.model.arrays import Mask
from genewire.model.expression import Expression
from genewire.model.messages import GenewireError, Journal, a_few
from genewire.reading.axes import (
    Axes,
    Known,
    Orientation,
    find_annotation,
    find_orientation,
    named_annotation,
)
from genewire.reading.cells import text_of
from genewire.reading.files import check_shape
from genewire.reading.labelled import report_shape
from genewire.reading.options import ReadOptions
from genewire.reading.table import Table, ValueBlock, split_off_labels
from genewire.reading.vocabulary import (
    COUNT,
    QUANTITY,
    SAMPLE_ANNOTATION,
    TIME,
    WHOLE_GENE_ANNOTATION,
)

_MOST_ANNOTATION_ROWS = 20

_KIND = (
    r"(?P<kind>((raw|read|expected|norm(ali[sz]ed)?)[ _.]?)?counts?|reads|[fr]pkm|tpm|cpm"
    r"|raw|normali[sz]ed|^(norm|cov)(?=\.\D)|(lfq[ _.])?intensity|ibaq)"
)
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<sample>.+?)[ _.:(-]+{_KIND}\)?", rf"{_KIND}[ _.:-]+(?P<sample>.+)")
]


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


def _orientation(body: ValueBlock, options: ReadOptions, known: Known) -> Orientation:
    if options.genes_in is not None:
        return Orientation(options.genes_in, "as given")
    if body.table.format is not None:
        return Orientation("rows", f"it is a {body.table.format} file")
    axes = Axes(body.corner, body.labels, list(filter(None, body.names)), body.values.shape)
    return find_orientation(axes, known, body.table.source)


def _annotation(
    body: ValueBlock, genes_in: str, options: ReadOptions, known: Known, journal: Journal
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
            "annotation. Check that this is the expression matrix, or give --annotation."
        )
    return annotation


def _count_annotation_rows(body: ValueBlock, genes_in: str) -> int:
    """Rows under the header that describe the columns: by their name, or by being words."""
    words = SAMPLE_ANNOTATION if genes_in == "rows" else WHOLE_GENE_ANNOTATION
    for row, label in enumerate(body.labels[:_MOST_ANNOTATION_ROWS]):
        if label not in words and not body.is_row_of_words(row):
            return row
    return 0


def _column_annotation(body: ValueBlock, top: int) -> pd.DataFrame:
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


def choose_quantity(
    body: ValueBlock, given: str | None, journal: Journal
) -> tuple[ValueBlock, list[str]]:
    """The columns of one quantity, counts if there are any, and the names of their samples."""
    names = body.names
    if all(name in QUANTITY for name in names) and any(name in COUNT for name in names):
        raise GenewireError(
            f"{body.table.source} holds one sample, as {a_few(names)}. Give the folder that has "
            "such a file for each sample, or a table that merges them."
        )
    kinds, samples = zip(*map(_kind_and_sample, names), strict=True)
    if body.is_row_of_words(0):  # TCGA's Firehose names the quantities in a second header
        words = [word.lower() for word in text_of(body.table.cells.iloc[0, body.columns])]
        kinds = tuple(words) if any(word in QUANTITY for word in words) else kinds
    found = list(dict.fromkeys(kinds))
    if len(found) == 1 or len(set(zip(kinds, samples, strict=True))) == len(set(samples)):
        return body, names
    usual = (kind for label in (COUNT, QUANTITY) for kind in found if kind in label)
    kind = next(usual, found[0]) if given is None else given.lower()
    if kind not in found:
        raise GenewireError(
            f"{body.table.source} has no columns of {given}. Give --layer one of: {a_few(found)}."
        )
    others = [other for other in found if other != kind]
    message = f"Each sample has several columns. Read its {kind}, and not its {a_few(others)}."
    journal.decide("layer", kind, message, "--layer")
    chosen = np.array(kinds) == kind
    return body.keep(chosen), np.array(samples, object)[chosen].tolist()


def _kind_and_sample(name: str) -> tuple[str, str]:
    match = next(filter(None, (pattern.fullmatch(name) for pattern in _PATTERNS)), None)
    return (match["kind"].lower(), match["sample"]) if match else ("values", name)
