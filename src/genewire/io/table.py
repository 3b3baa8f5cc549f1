"""A table as it was given, before its genes and samples are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genewire.io.cells import text_of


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
