"""A side file, such as a gene list, a sample table or an edge list, as literal text."""

import io
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path

import numpy as np
import pandas as pd

from genewire.model.messages import GenewireError
from genewire.reading.cells import MISSING, as_text, is_number
from genewire.reading.delimited import find_text_separator, unclosed_quote
from genewire.reading.files import empty_file, filled_lines, is_workbook, read_sheets, read_text
from genewire.reading.formats.described import ACCESSIONS, END_OF_PLATFORM, describe_samples
from genewire.reading.vocabulary import ColumnNames

_COMMENT = ("#", "!", "^")
_HEAD = 200
"""How many rows tell the layout of a file."""


def read_frame(
    path: Path, words: ColumnNames | None = None, header: bool | None = None
) -> pd.DataFrame:
    """The table in a file, without titles and comments, as `read_cells` gives it.

    Its columns are named by the header, or numbered if it has none. `words` are names that the
    header may hold; `header` says whether there is one, if the caller knows.
    """
    cells = read_cells(path)
    if (described := _geo_samples(cells)) is not None:
        return described
    ends = np.flatnonzero(cells[0].to_numpy() == END_OF_PLATFORM)
    cells = cells.iloc[: ends[0]] if len(ends) else cells
    is_comment = _starts_with(cells[0], _COMMENT)
    if is_comment.all():
        raise GenewireError(f"{path} holds only comments. Check that it was saved whole.")
    above, cells = cells.iloc[: is_comment.argmin()], cells[~is_comment]
    rows = [_trimmed(row) for row in cells.head(_HEAD).to_numpy().tolist()]
    start = _count_titles(rows, words)
    first, *rest = rows[start:]
    comments = [_trimmed(row) for row in above.tail(_HEAD).to_numpy().tolist()]
    names = None if header is False else _commented_header(comments, rows[start:], words)
    if header is not False and (_is_header(first, rest, words) or (header and names is None)):
        names, start = first, start + 1
    cells = cells.iloc[start:]
    if names is None:
        return cells.loc[:, : np.flatnonzero(cells.to_numpy(bool).any(axis=0))[-1]]
    return _named(cells, names, rows[start:], path)


def has_header(frame: pd.DataFrame) -> bool:
    return isinstance(frame.columns[0], str)


def column_called(label: ColumnNames, header: Iterable[object]) -> int | None:
    return next((column for column, name in enumerate(header) if str(name) in label), None)


def read_cells(path: Path) -> pd.DataFrame:
    """The rows that are not blank, indexed by line number; of a workbook, its first sheet.

    Every cell is stripped text. Short rows are filled up with empty cells.
    """
    if is_workbook(path):
        cells = as_text(next(iter(read_sheets(path).values()), pd.DataFrame()))
    else:
        cells = _split(path)
    filled = cells.to_numpy(bool).any(axis=1)
    if not filled.any():
        raise empty_file(path)
    return cells if filled.all() else cells.iloc[np.flatnonzero(filled)]


def _geo_samples(cells: pd.DataFrame) -> pd.DataFrame | None:
    """The sample table that a GEO series matrix holds, all placed at the line of accessions."""
    lines = cells.index[cells[0].to_numpy() == ACCESSIONS]
    if lines.empty:
        return None
    samples = describe_samples(cells[cells[0].str.startswith("!Sample_")].to_numpy().tolist())
    samples = samples.reset_index(names="sample", allow_duplicates=True)
    return samples.set_axis(lines[:1].repeat(len(samples)))


def _split(path: Path) -> pd.DataFrame:
    text = read_text(path).removesuffix("\n")
    lines = text.split("\n")
    some = filled_lines(lines[:: max(1, len(lines) // _HEAD)]) or filled_lines(lines)
    if not some:
        raise empty_file(path)
    table = [line for line in some if not line.text.startswith(_COMMENT)] or some
    separator = find_text_separator([line.text for line in table])
    if separator == "\t" and '"' in text:
        text = "\n".join(map(_with_literal_quotes, lines))
    width = max(map(str.count, lines, repeat(separator))) + 1
    try:
        cells = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=r"\s+" if separator == " " else separator,
            names=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError:
        raise unclosed_quote(filled_lines(lines), str(path)) from None
    cells.index = pd.Index(np.arange(1, len(cells) + 1) + _breaks_above(cells, len(lines)))
    may_be_padded = not text.isascii() or any(space in text for space in set(" \t") - {separator})
    return as_text(cells) if may_be_padded or '"' in text else cells


def _with_literal_quotes(line: str) -> str:
    """Databases write tabs and never quote, so that a lone quotation mark is part of its cell."""
    if line.count('"') % 2 == 0:
        return line
    return '"' + line.replace('"', '""').replace("\t", '"\t"') + '"'


def _breaks_above(cells: pd.DataFrame, lines: int) -> np.ndarray:
    """For each row, how many line breaks the quoted cells above it hold."""
    if len(cells) == lines:
        return np.zeros(lines, int)
    breaks = np.sum([column.str.count("\n") for _, column in cells.items()], axis=0, dtype=int)
    return np.asarray(np.cumsum(breaks) - breaks)


def _starts_with(column: pd.Series, marks: tuple[str, ...]) -> np.ndarray:
    return column.isin([cell for cell in column.unique() if cell.startswith(marks)]).to_numpy()


def _trimmed(row: list[str]) -> list[str]:
    return row[: max((position for position, cell in enumerate(row, 1) if cell), default=0)]


def _usual_width(rows: list[list[str]]) -> int:
    return sorted(map(len, rows))[len(rows) // 2] if rows else 0


def _count_titles(rows: list[list[str]], words: ColumnNames | None) -> int:
    """A title is a leading row that is much too short, or one that stands above the header."""
    width = _usual_width(rows)
    for position, row in enumerate(rows[:-1]):
        below, *rest = rows[position + 1 :]
        if width == 1:
            is_title = len(row) > 1 or " " in row[0]
            is_title &= not _names_columns(row, words)
        elif len(row) < width:
            is_short = len(row) <= width / 2 and not _names_columns(row, words)
            is_title = is_short or len(row) == 1 < width - 1 or _is_header(below, rest, words)
        else:
            is_title = len(below) >= width and _stands_over(row, below, rest, words)
        if not is_title:
            return position
    return len(rows) - 1


def _stands_over(
    row: list[str], below: list[str], rest: list[list[str]], words: ColumnNames | None
) -> bool:
    """Whether a row of full width is a title, or groups the columns that the next row names."""
    if _names_columns(row, words) or not _names_columns(below, words):
        return False
    is_prose = " " in "".join(row) and not any(_names_columns(cells, words) for cells in rest[:1])
    return is_prose or _is_header(below, rest, None)


def _names_columns(row: list[str], words: ColumnNames | None) -> bool:
    return words is not None and column_called(words, row) is not None


def _is_header(row: list[str], rest: list[list[str]], words: ColumnNames | None) -> bool:
    """Whether the row holds an expected name, or text above a column of numbers."""
    for position, name in enumerate(row):
        below = [cells[position] for cells in rest if position < len(cells)]
        below = [cell for cell in below if cell not in MISSING]
        if name and words is not None and name in words and name not in below:
            return True
        is_text = name not in MISSING and not is_number(name)
        if is_text and below and all(map(is_number, below)):
            return True
    return False


def _commented_header(
    comments: list[list[str]], rows: list[list[str]], words: ColumnNames | None
) -> list[str] | None:
    """BioGRID, STRING and QIIME begin their header with ``#``."""
    for row in reversed(comments):
        names = [row[0].lstrip("#! "), *row[1:]]
        is_wide = len(row) >= max(2, _usual_width(rows))
        if is_wide and (row[0][1:2] != " " or _names_columns(names, words)):
            return names
    return None


def _named(
    cells: pd.DataFrame, names: list[str], rows: list[list[str]], path: Path
) -> pd.DataFrame:
    if names[0] and _usual_width(rows) == len(names) + 1:  # R writes no name above row labels
        names = ["", *names]
    beyond = cells.iloc[:, len(names) :].to_numpy(bool).any(axis=1)
    if beyond.any():
        raise GenewireError(
            f"{path}, line {cells.index[int(beyond.argmax())]}: there are more cells than the "
            f"{len(names)} that the header names. Name every column, and put quotation marks "
            "around a cell that holds the separator."
        )
    return cells.iloc[:, : len(names)].set_axis(names, axis=1)
