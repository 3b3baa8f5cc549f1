"""The part of a table beside its row labels, as numbers."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from genewire.io.cells import as_text, is_mostly_text, text_of, to_numbers
from genewire.io.labels import find_label_column
from genewire.io.sample_names import with_suffixes
from genewire.io.table import Table
from genewire.io.vocabulary import ANY_LABEL, TOTALS
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal


@dataclass(frozen=True)
class Body:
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

    def below(self, rows: int) -> Body:
        """Without its first rows."""
        values, is_text = self.values[rows:], self.is_text[rows:]
        return replace(
            self, labels=self.labels[rows:], values=values, is_text=is_text, first_row=rows
        )

    def is_row_of_words(self, row: int) -> bool:
        if self.is_text[row].sum() <= np.isfinite(self.values[row]).sum():
            return False
        return is_mostly_text(list(text_of(self.table.cells.iloc[row, self.columns])))

    def keep(self, kept: Mask) -> Body:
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


def split_off_labels(table: Table, journal: Journal) -> Body:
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
    body = Body(table, corner, labels, columns, *to_numbers(cells, table.decimal))
    has_numbers = ~np.isnan(body.values).all(axis=0)
    if not has_numbers.any() and not body.is_text.any():
        raise GenewireError(f"{table.source}: there are no values beside the identifiers.")
    return body.keep(has_numbers | body.is_text.any(axis=0) | (np.array(body.names) != ""))
