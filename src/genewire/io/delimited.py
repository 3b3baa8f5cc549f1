"""Reading a delimited text file into a `Table`."""

import io
import re
from itertools import pairwise
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd

from genewire.io import dialect
from genewire.io.cells import MISSING, is_number, is_whole_number, parse_number
from genewire.io.options import ReadOptions
from genewire.io.table import Table
from genewire.io.text import Line, read_lines
from genewire.io.vocabulary import ANY_LABEL, names_labels
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted


def read_delimited(path: Path, options: ReadOptions, journal: Journal) -> Table:
    source = str(path)
    lines = read_lines(path)
    separator = dialect.find_separator(dialect.preview(lines), source)
    if separator == " ":
        lines = [Line(line.number, " ".join(line.text.split())) for line in lines]
    lines = _without_remarks(lines, separator, journal)

    names, first_row = None, dialect.split(lines[0].text, separator)
    if _is_header(first_row, lines[0], source) if options.header is None else options.header:
        names, lines = first_row, lines[1:]
    else:
        journal.decide("header", False, "The table has no header row.", "--header")
    if not lines:
        raise GenewireError(f"{source}: there is a header but no values. Check the file.")

    counts = [dialect.count_cells(line.text, separator) for line in lines]
    names, width = _fit_header(names, counts)
    _check_row_lengths(lines, counts, width, source)
    decimal = options.decimal or dialect.find_decimal_mark(
        dialect.preview(lines), separator, source
    )
    if decimal == "," and options.decimal is None:
        journal.decide("decimal", decimal, "Commas are read as decimal marks.", "--decimal")
    # Columns that may hold identifiers, such as 007 or NA, stay literal text.
    literal = [
        column < 2 or (names is not None and names_labels(names[column])) for column in range(width)
    ]
    cells = _parse(lines, separator, decimal, literal, source)
    return Table(source, names, cells, [line.number for line in lines], decimal=decimal)


def _without_remarks(lines: list[Line], separator: str, journal: Journal) -> list[Line]:
    """Drop titles above the table, and comment lines."""
    width = max(dialect.count_cells(line.text, separator)[1] for line in dialect.preview(lines))
    table: list[Line] = []
    remarks: list[int] = []
    for line in lines:
        may_be_remark = not table or line.text.startswith("#")
        is_remark = line.text.startswith("!") or (
            may_be_remark and dialect.count_cells(line.text, separator)[1] <= width / 2
        )
        if is_remark:
            remarks.append(line.number)
        else:
            table.append(line)
    if remarks and table:
        journal.decide("remarks", remarks, f"Skipped as title or comment: line {a_few(remarks)}.")
    return table or lines


def _is_header(cells: list[str], line: Line, source: str) -> bool:
    """Whether the first row names the columns. Samples can have numbers for names."""
    corner, rest = cells[0], [cell for cell in cells[1:] if cell not in MISSING]
    if corner in ANY_LABEL or names_labels(corner):
        return True
    numbers = list(filter(is_number, rest))
    zero_padded = any(re.fullmatch(r"0\d+", cell) for cell in numbers)
    if zero_padded or len(numbers) <= len(rest) / 2:
        return True
    values = map(parse_number, numbers)
    if not all(map(is_whole_number, numbers)) and any(a >= b for a, b in pairwise(values)):
        return False
    raise GenewireError(
        f"{source}, line {line.number}: cannot tell whether {a_few(cells)} are column names or "
        "values. Give --header or --no-header."
    )


def _fit_header(
    names: list[str] | None, counts: list[tuple[int, int]]
) -> tuple[list[str] | None, int]:
    """The names and the number of columns. R writes no name above the row labels."""
    usual_total, usual_filled = (mode(column) for column in zip(*counts, strict=True))
    if names is None:
        return None, min(usual_total, max(filled for _, filled in counts))
    named = max((position for position, name in enumerate(names, 1) if name), default=1)
    if usual_total == len(names) + 1 and usual_filled > named:
        return ["", *names[:named]], named + 1
    return names[:named], named


def _check_row_lengths(
    lines: list[Line], counts: list[tuple[int, int]], width: int, source: str
) -> None:
    for line, (total, filled) in zip(lines, counts, strict=True):
        if total < width or filled > width:
            cells = counted(total if total < width else filled, "cell")
            raise GenewireError(
                f"{source}, line {line.number}: {cells} where the table has {width} columns. "
                "Mend or remove the line; write NA for a missing value."
            )


def _parse(
    lines: list[Line], separator: str, decimal: str, literal: list[bool], source: str
) -> pd.DataFrame:
    missing: dict[Any, Any] = {column: MISSING for column, text in enumerate(literal) if not text}
    try:
        cells = pd.read_csv(
            io.BytesIO("\n".join(line.text for line in lines).encode()),
            sep=separator,
            decimal=decimal,
            header=None,
            usecols=range(len(literal)),
            skipinitialspace=True,
            dtype={column: object for column, text in enumerate(literal) if text},
            keep_default_na=False,
            na_values=missing,
            low_memory=False,
        )
    except pd.errors.ParserError:
        cells = pd.DataFrame()
    if len(cells) != len(lines):
        raise dialect.unclosed_quote(lines, source)
    return cells
