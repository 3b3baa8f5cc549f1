"""The sheets of an Excel or OpenDocument workbook."""

from pathlib import Path

import pandas as pd

from genewire.io.text import reporting_faults
from genewire.model.errors import GenewireError
from genewire.model.wording import a_few

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_workbook(path: Path) -> bool:
    """Sequencing services often give plain text the suffix ``.xls``."""
    if path.suffix.lower() not in _SUFFIXES:
        return False
    with reporting_faults(path), path.open("rb") as file:
        return file.read(4) in _SIGNATURES


def read_sheets(path: Path, only: str | None = None) -> dict[str, pd.DataFrame]:
    """The sheets that hold anything, without their blank rows, indexed by row number."""
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = {}
    with reporting_faults(path, CalamineError), CalamineWorkbook.from_path(path) as workbook:
        if only is not None and only not in workbook.sheet_names:
            raise GenewireError(
                f"{path} has no sheet {only!r}. Give --sheet one of: "
                f"{a_few(workbook.sheet_names, 20)}."
            )
        for name in workbook.sheet_names if only is None else [only]:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            cells = pd.DataFrame(sheet.to_python(), dtype=object)
            if sheet.start is not None:
                cells.index += sheet.start[0] + 1
                sheets[name] = cells[(cells.to_numpy() != "").any(axis=1)]
    return {name: cells for name, cells in sheets.items() if len(cells)}
