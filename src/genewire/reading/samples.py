"""The sample table: what is known about each sample."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from genewire.model.messages import GenewireError, Journal, a_few
from genewire.reading.cells import as_text, is_number, numbers_in, parse_number
from genewire.reading.rows import read_frame
from genewire.reading.vocabulary import SAMPLE_LABEL

_MISSING = re.compile(
    r"""[\[<#']?(|n/?a|n\.a\.|nan|null|--?|[.?]|unknown|missing|div/0!|value!|ref!|num!
        |not[ _](available|applicable|reported|evaluated|collected|provided))[\]>]?""",
    re.IGNORECASE | re.VERBOSE,
)
"""``None`` is left out, because it is a level of a treatment."""

_MISSING_CODES = (-99, -999, -9999)
_INITIALS = {"m": "male", "f": "female", "y": "yes", "n": "no"}

_GENOTYPE = re.compile(r"(([a-z])\2)+", re.IGNORECASE)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_QUANTITY = re.compile(r"(-?[\d.,]+)( \D+|min|h|hrs?|d|y|yrs?|[kmn]?g|[cm]m)")
_MOSTLY = 0.8
_LEAST_DISTINCT_NUMBERS = 5
"""With fewer, numbers beside words are levels: 1, 2, 3, control."""


class SampleTable(NamedTuple):
    """Text under its header, before it is known which column names the samples."""

    cells: pd.DataFrame
    source: str

    def names(self) -> set[str]:
        """What may be the samples' names."""
        columns = (column for _, column in self.cells.items() if column.is_unique)
        return {cell for column in columns for cell in column if not is_number(cell)}


def read_sample_table(source: object) -> SampleTable:
    """Read a path, or a DataFrame, whose index becomes its first column."""
    if isinstance(source, pd.DataFrame | pd.Series):
        frame, name = pd.DataFrame(source), "--samples"
        if frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame))):
            frame = frame.reset_index(allow_duplicates=True)
        cells = as_text(frame)
    elif isinstance(source, str | PathLike):
        cells, name = read_frame(Path(source), SAMPLE_LABEL, header=True), str(source)
    else:
        raise GenewireError(f"--samples must be a path or a DataFrame, not {source!r:.40}.")
    if cells.empty:
        raise GenewireError(f"{name}: expected a header, and a row for each sample.")
    return SampleTable(cells.rename(columns=str), name)


def distinct_names(names: list[str]) -> list[str]:
    """Column names, with the column's number in place of none and after a repeat."""
    return [
        name if name and name not in names[:at] else f"{name or 'column'}_{at + 1}"
        for at, name in enumerate(names)
    ]


def typed(cells: pd.DataFrame, journal: Journal) -> pd.DataFrame:
    """Each column as numbers, or else as text; NaN where a value is missing."""
    columns = {name: _without_codes(_typed(cells[name].fillna(""), journal)) for name in cells}
    return pd.DataFrame(columns, index=cells.index)


def _without_codes(column: pd.Series[Any]) -> pd.Series[Any]:
    """−999 stands for a missing value where no other number is negative."""
    if column.dtype.kind != "f":
        return column
    plain = column.mask(column.isin(_MISSING_CODES))
    return column if (plain < 0).any() else plain


def _typed(text: pd.Series[str], journal: Journal) -> pd.Series[Any]:
    numbers, is_text = numbers_in(text)
    if not (is_text.any() or re.search(",|none", "".join(text), re.IGNORECASE)):
        return pd.Series(np.where(np.isinf(numbers), np.nan, numbers), text.index)
    text = _plain(text)
    cells = [cell for cell in text.unique() if not _MISSING.fullmatch(cell)]
    if any(set(cell) == {"+"} for cell in cells):
        cells.append("-")
    values = _numbers(cells) or _quantities(cells)
    words = [cell for cell in cells if cell not in values]
    if words:
        mostly = text.isin(list(values)).sum() >= _MOSTLY * text.isin(cells).sum()
        mostly |= len(values) >= max(_MOSTLY * len(cells), 2 * _LEAST_DISTINCT_NUMBERS)
        if not mostly or len(values) < _LEAST_DISTINCT_NUMBERS:
            return one_spelling(text).where(text.isin(cells)).astype(object)
        message = f"In the column of numbers {text.name}, these count as missing: {a_few(words)}."
        journal.warn(f"stray_text_{text.name}", words, message)
    return text.map(values).astype(float)


def _numbers(cells: list[str]) -> dict[str, float]:
    """The cells that are numbers. A comma groups thousands only where the column proves it."""
    commas = [cell for cell in cells if "," in cell]
    proven = any("." in cell for cell in cells) or any(cell.count(",") > 1 for cell in commas)
    whole_beside = any(cell.isdecimal() and int(cell) >= 100 for cell in cells)
    grouped = all(map(_GROUPED.fullmatch, commas)) and (proven or whole_beside)
    plain = {cell: (cell.replace(",", "") if grouped else cell).rstrip(" %") for cell in cells}
    return {cell: parse_number(text) for cell, text in plain.items() if is_number(text)}


def _quantities(cells: list[str]) -> dict[str, float]:
    """Numbers that all have the same unit, such as ``45 years``."""
    found = [match for cell in cells if (match := _QUANTITY.fullmatch(cell))]
    units = {match[2].strip().casefold().removesuffix("s") for match in found}
    if len(units) > 1 or not len(found) == len(cells) >= _LEAST_DISTINCT_NUMBERS:
        return {}
    numbers = _numbers([match[1] for match in found])
    return {match[0]: numbers[match[1]] for match in found if match[1] in numbers}


def one_spelling(text: pd.Series[str]) -> pd.Series[str]:
    """``Male``, ``male`` and ``M`` get their commonest spelling, but ``Aa`` is not ``aa``."""
    text, commonest = _plain(text), dict[str, str]()
    times = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    keys = {c: c if _GENOTYPE.fullmatch(c) else c.casefold().rstrip(".") for c in times.index}
    keys |= {cell: _INITIALS[key] for cell, key in keys.items() if key in _INITIALS}
    return text.map({cell: commonest.setdefault(key, cell) for cell, key in keys.items()})


def _plain(text: pd.Series[str]) -> pd.Series[str]:
    return text.map({cell: " ".join(normalize("NFKC", cell).split()) for cell in text.unique()})
