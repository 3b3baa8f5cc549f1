"""What a cell of a table can say: a number, a missing value or text."""

import re

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Mask

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "na", "n/a", "nan", "null")

_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_DECORATED_NUMBER = re.compile(r"[<>~(]?\s?[-+−]?\d[\d\s.,'\u2019]*[%*)]?")


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def parse_number(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def is_mostly_text(cells: list[str]) -> bool:
    """Cells that are meant as numbers, such as ``1 234`` or ``<0.1``, do not count as text."""
    present = [cell for cell in cells[:1000] if cell not in MISSING]
    numbers = sum(bool(is_number(cell) or _DECORATED_NUMBER.fullmatch(cell)) for cell in present)
    return numbers < len(present) / 2


def is_whole_number(cell: str) -> bool:
    return cell.isdecimal()


def to_numbers(cells: pd.DataFrame, decimal: str = ".") -> tuple[Floats, Mask]:
    """The cells as numbers, NaN where there is none, and which of them hold text."""
    numeric = np.array([dtype.kind in "iuf" for dtype in cells.dtypes], bool)
    values, is_text = np.empty(cells.shape), np.zeros(cells.shape, bool)
    values[:, numeric] = cells.iloc[:, numeric].to_numpy(float, na_value=np.nan)
    rest = pd.Series(cells.iloc[:, ~numeric].to_numpy(object, na_value="").ravel()).astype(str)
    rest = rest.str.strip().str.replace("−", "-")
    if decimal == ",":  # swapped, so that a stray point makes the cell text
        rest = rest.str.translate(str.maketrans(",.", ".,"))
    parsed = pd.to_numeric(rest, errors="coerce")
    stray = parsed.isna() & ~rest.str.lower().isin([word.lower() for word in MISSING])
    values[:, ~numeric] = parsed.to_numpy(float).reshape(len(cells), -1)
    is_text[:, ~numeric] = stray.to_numpy().reshape(len(cells), -1)
    return values, is_text
