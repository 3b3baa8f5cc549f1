"""A workbook's sheet as lines of text, so that it is read exactly as its CSV would be."""

from pathlib import Path

import pandas as pd

from genewire.io.cells import cell_text
from genewire.io.text import Line, empty_file
from genewire.io.workbook import read_sheets
from genewire.model.record import Journal
from genewire.model.wording import a_few


def read_sheet_lines(path: Path, chosen: str | None, journal: Journal) -> list[Line]:
    """Tab-separated lines of the chosen sheet, or else of the one with the most numbers."""
    sheets = read_sheets(path, chosen)
    if not sheets:
        raise empty_file(path)
    name = next(iter(sheets))
    if len(sheets) > 1:
        numbers = {name: _count_numbers(cells) for name, cells in sheets.items()}
        name = max(numbers, key=numbers.__getitem__)
        others = [other for other in sheets if other != name]
        has_rival = any(2 * numbers[other] > numbers[name] for other in others)
        message = f"Read the sheet {name!r}, which has the most numbers; not {a_few(others)}."
        (journal.warn if has_rival else journal.decide)("sheet", name, message, "--sheet")
    rows = zip(sheets[name].index, sheets[name].to_numpy().tolist(), strict=True)
    return [Line(number, "\t".join(map(_written, row))) for number, row in rows]


def _count_numbers(cells: pd.DataFrame) -> int:
    return list(map(type, cells.to_numpy().ravel())).count(float)


def _written(cell: object) -> str:
    if not isinstance(cell, str):
        return cell_text(cell)
    text = " ".join(cell.split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
