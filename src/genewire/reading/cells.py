"""What a cell of a table can say: a number, a missing value or text."""

import re
from itertools import pairwise, product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.arrays import Floats, Mask

MISSING = ("", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "na", "n/a", "nan", "null")

_CELLS_AT_ONCE = 2**21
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


def numbers_in(column: pd.Series) -> tuple[Floats, Mask]:
    """As `to_numbers`, for a column of text with whichever decimal mark it uses more."""
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    numbers = "".join(filter(is_number, map(str, distinct[:1000])))
    decimal = "," if numbers.count(",") > numbers.count(".") else "."
    values, is_text = to_numbers(pd.DataFrame({0: distinct}), decimal)
    return values[codes, 0], is_text[codes, 0]


def to_numbers(cells: pd.DataFrame, decimal: str = ".") -> tuple[Floats, Mask]:
    """The cells as numbers, NaN where there is none, and which of them hold text."""
    numeric = np.array([dtype.kind in "iuf" for dtype in cells.dtypes], bool)
    values, is_text = np.empty(cells.shape), np.zeros(cells.shape, bool)
    runs = list(pairwise([0, *np.flatnonzero(np.diff(numeric)) + 1, len(numeric)]))
    height = max(1, _CELLS_AT_ONCE // max(1, len(numeric)))
    for top, (left, right) in product(range(0, len(cells), height), runs if len(numeric) else ()):
        place = np.s_[top : top + height, left:right]
        part = cells.iloc[place[0]].iloc[:, place[1]]  # at once, whole columns would be copied
        if numeric[left]:
            values[place] = part.to_numpy(float, na_value=np.nan)
        else:
            parsed = _parse_cells(pd.Series(part.to_numpy(object).ravel()), decimal)
            values[place], is_text[place] = (array.reshape(part.shape) for array in parsed)
    return values, is_text


def _parse_cells(cells: pd.Series, decimal: str) -> tuple[Floats, Mask]:
    texts = cells.astype("string[pyarrow]").fillna("").str.strip().str.replace("−", "-").str.lower()
    is_missing = texts.isin([word.lower() for word in MISSING]).to_numpy(bool)
    mark = re.escape(decimal)
    number = rf"[-+]?(([0-9]+{mark}?[0-9]*|{mark}[0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)"
    is_value = texts.str.fullmatch(number).to_numpy(bool)
    values = np.full(len(cells), np.nan)
    values[is_value] = texts[is_value].str.replace(decimal, ".").astype("float64[pyarrow]")
    return values, ~(is_value | is_missing)


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Each cell as a user would write it: 7 rather than 7.0, and nothing where it is missing."""
    columns = {position: text_of(column) for position, (_, column) in enumerate(frame.items())}
    return pd.DataFrame(columns, frame.index, dtype=object).set_axis(frame.columns, axis=1)


def text_of(column: pd.Series | pd.Index) -> NDArray[np.object_]:
    codes, distinct = pd.factorize(column)
    return np.array([*map(cell_text, distinct.tolist()), ""], object)[codes]


def cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()
