"""What a cell of a table can say: a number, a missing value or text."""

import re

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Mask

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "na", "n/a", "nan", "null")

_NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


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
