"""A table as it was given: its cells, the column that labels its rows, and its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.messages import GenewireError, Journal
from genewire.reading.cells import as_text, is_mostly_text, is_whole_number, text_of, to_numbers
from genewire.reading.labelled import with_suffixes
from genewire.reading.vocabulary import ANY_LABEL, GENE_LABEL, TOTALS, names_labels, stem


@dataclass(frozen=True)
class Table:
    """Cells under optional column names.

    Attributes
    ----------
    source
        The file's name, or the kind of object, for messages.
    names
        A name for each column; None without a header.
    cells
        Rows × columns. In a file, those that may hold identifiers are literal text.
    lines
        The file's line number for each row.
    labelled
        Whether the first column is known to label the rows.
    format
        The name of its format, if that puts the genes in rows.
    samples
        What the format says about the samples, a row for each. They are the last columns.
    """

    source: str
    names: list[str] | None
    cells: pd.DataFrame
    lines: Sequence[int] | None = None
    labelled: bool = False
    decimal: str = "."
    format: str | None = None
    samples: pd.DataFrame | None = None

    def row_place(self, row: int) -> str:
        return f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"

    def text_of(self, column: int) -> list[str]:
        return list(text_of(self.cells.iloc[:, column]))


def table_of_frame(frame: pd.DataFrame, source: str) -> Table:
    """An axis that only counts 0, 1, 2, … carries no labels."""
    if frame.index.nlevels > 1:
        frame = frame.reset_index(list(range(1, frame.index.nlevels)), allow_duplicates=True)
    has_names, labelled = (not _only_counts(axis) for axis in (frame.columns, frame.index))
    names = list(map(_column_name, frame.columns)) if has_names else None
    cells = frame.copy(deep=False)
    cells.index, cells.columns = map(pd.RangeIndex, frame.shape)
    if labelled:
        cells.insert(0, -1, np.array(list(map(str, frame.index)), object))
        names = names and [str(frame.index.name or ""), *names]
    return Table(source, names, cells, labelled=labelled)


def _only_counts(axis: pd.Index) -> bool:
    return axis.name is None and axis.equals(pd.RangeIndex(len(axis)))


def _column_name(name: object) -> str:
    levels = name if isinstance(name, tuple) else (name,)
    return "_".join(filter(None, map(str, levels))).strip()


def find_label_column(table: Table) -> int | None:
    """The column that names the rows, if any does.

    That is the first, unless it holds values, repeats or mere row numbers and another will do.
    """
    first = table.text_of(0)
    if table.names is None:
        return 0 if table.labelled or is_mostly_text(first) else None
    if table.names[0] in ANY_LABEL and _is_row_numbers(first) and len(table.names) > 1:
        second = table.text_of(1)
        if is_mostly_text(second) and len(set(second)) > len(second) / 2:
            return 1
    could_label = table.labelled or _could_label(first, table.names, table)
    if could_label and (_all_distinct(first) or (names_labels(table.names[0]) and all(first))):
        return 0
    named = [column for column, name in enumerate(table.names) if names_labels(name)]
    worded = [] if could_label else _columns_of_words(table)
    distinct = (column for column in named + worded if _all_distinct(table.text_of(column)))
    repeating = (column for column in named if table.names[column] in GENE_LABEL)
    return next(distinct, 0 if could_label else next(repeating, None))


def _columns_of_words(table: Table) -> list[int]:
    textual = (c for c, dtype in enumerate(table.cells.dtypes) if dtype.kind == "O")
    tops = ((c, list(text_of(table.cells.iloc[:20, c]))) for c in textual)
    return [c for c, cells in tops if is_mostly_text(cells) and " " not in "".join(cells)]


def _could_label(cells: list[str], names: list[str], table: Table) -> bool:
    if is_mostly_text(cells) or names[0] in ANY_LABEL or names_labels(names[0]):
        return True
    # Under an unknown name, only distinct integers beside fractional values are labels.
    return (
        all(map(is_whole_number, cells))
        and _all_distinct(cells)
        and stem(names[0]) not in map(stem, names[1:])
        and not all(map(is_whole_number, table.text_of(-1)))
    )


def _all_distinct(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _is_row_numbers(cells: list[str]) -> bool:
    """R and pandas write these, with gaps and out of order once a table is filtered or sorted."""
    return all(map(is_whole_number, cells)) and max(map(int, cells)) <= 10 * len(cells)


@dataclass(frozen=True)
class ValueBlock:
    """Some columns of a table, at the positions `columns`. `labels` is empty if it has none."""

    table: Table
    corner: str
    labels: list[str]
    columns: Ints
    values: Floats
    is_text: Mask
    first_row: int = 0

    @cached_property
    def names(self) -> list[str]:
        return [self.table.names[column] if self.table.names else "" for column in self.columns]

    def column_place(self, position: int) -> str:
        return f"column {self.columns[position] + 1}"

    def row_place(self, row: int) -> str:
        return self.table.row_place(self.first_row + row)

    def below(self, rows: int) -> ValueBlock:
        """Without its first rows."""
        values, is_text = self.values[rows:], self.is_text[rows:]
        return replace(
            self, labels=self.labels[rows:], values=values, is_text=is_text, first_row=rows
        )

    def is_row_of_words(self, row: int) -> bool:
        if self.is_text[row].sum() <= np.isfinite(self.values[row]).sum():
            return False
        return is_mostly_text(list(text_of(self.table.cells.iloc[row, self.columns])))

    def keep(self, kept: Mask) -> ValueBlock:
        if kept.all():
            return self
        values, is_text = self.values[:, kept], self.is_text[:, kept]
        return replace(self, columns=self.columns[kept], values=values, is_text=is_text)

    def texts(self, chosen: Mask) -> pd.DataFrame:
        """These columns as literal text, each under its name or else its place."""
        names = [name or self.column_place(c) for c, name in enumerate(self.names) if chosen[c]]
        cells = self.table.cells.iloc[: len(self.values), self.columns[chosen]]
        return as_text(cells).set_axis(with_suffixes(names, names), axis=1)

    def textual_columns(self) -> Mask:
        textual: Mask = self.is_text.sum(axis=0) > np.isfinite(self.values).sum(axis=0)
        for position in np.flatnonzero(textual):
            textual[position] = is_mostly_text(self.table.text_of(self.columns[position]))
        return textual

    def check_cells(self) -> None:
        """Refuse the first cell that holds text or an infinity."""
        faulty = self.is_text | np.isinf(self.values)
        if not faulty.any():
            return
        row, position = divmod(int(faulty.argmax()), faulty.shape[1])
        label = f" ({self.labels[row]})" if self.labels and self.labels[row] else ""
        name = self.names[position]
        column = f"column {name!r}" if name else self.column_place(position)
        place = f"{self.table.source}, {self.row_place(row)}{label}, {column}"
        others = f" ({faulty.sum():,} such cells in all)" if faulty.sum() > 1 else ""
        if self.is_text[row, position]:
            cell = self.table.text_of(self.columns[position])[self.first_row + row]
            raise GenewireError(
                f"{place}: {cell!r} is not a number{others}. Write a plain number, or NA if it "
                "is missing. List a column of annotation in --annotation."
            )
        raise GenewireError(
            f"{place}: the value is infinite{others}. If it is the logarithm of 0, add a "
            "pseudocount first; otherwise write NA."
        )


def split_off_labels(table: Table, journal: Journal) -> ValueBlock:
    """Leaves out blank columns without a name, and a closing row of totals."""
    if table.cells.empty:
        raise GenewireError(f"{table.source} is empty.")
    columns, corner, labels = np.arange(table.cells.shape[1]), "", []
    if (label_column := find_label_column(table)) is not None:
        corner = table.names[label_column] if table.names else ""
        labels = table.text_of(label_column)
        are_row_numbers = label_column == 1 and table.names and table.names[0] in ANY_LABEL
        columns = np.delete(columns, [0, 1] if are_row_numbers else label_column)
    while labels and labels[-1] in TOTALS:
        place, label = table.row_place(len(labels) - 1), labels.pop()
        journal.decide("totals", label, f"Skipped as a row of totals: {place} ({label}).")
    is_range = len(columns) and columns[-1] - columns[0] == len(columns) - 1
    chosen = slice(columns[0], columns[-1] + 1) if is_range else columns  # a slice copies nothing
    cells = table.cells.iloc[: len(labels) or None, chosen]
    body = ValueBlock(table, corner, labels, columns, *to_numbers(cells, table.decimal))
    has_numbers = ~np.isnan(body.values).all(axis=0)
    if not has_numbers.any() and not body.is_text.any():
        raise GenewireError(f"{table.source}: there are no values beside the identifiers.")
    return body.keep(has_numbers | body.is_text.any(axis=0) | (np.array(body.names) != ""))
