"""Opening a file within the limits on its size: the lines of text, or a workbook's sheets."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from charset_normalizer import from_bytes
from xopen import xopen

from genewire.compute.resources import available_memory, format_size
from genewire.model.messages import GenewireError, Journal, a_few
from genewire.reading.cells import cell_text

MOST_GENES = 2_000_000
MOST_SAMPLES = 20_000_000
MOST_TEXT_BYTES = 16 * 10**9

_MEMORY_PER_TEXT_BYTE = 6
_MEMORY_PER_CELL = 40
_ALWAYS_FITS = 10**7

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK_BYTES = 2**24

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def check_shape(genes: int, samples: int, source: str) -> None:
    for count, most, noun in ((genes, MOST_GENES, "genes"), (samples, MOST_SAMPLES, "samples")):
        if count > most:
            raise GenewireError(
                f"{source} has {count:,} {noun}, and the limit is {most:,}. Give a part of it."
            )


def check_text_size(nbytes: int, source: str) -> None:
    if nbytes > MOST_TEXT_BYTES:
        raise GenewireError(
            f"{source} holds more than the limit of {format_size(MOST_TEXT_BYTES)} of text. "
            "Save it as Parquet or h5ad, or give a part of it."
        )
    check_memory(_MEMORY_PER_TEXT_BYTE * nbytes, source)


def check_cells(cells: int, source: str) -> None:
    check_memory(_MEMORY_PER_CELL * cells, source)


def check_memory(nbytes: int, source: str) -> None:
    if nbytes > _ALWAYS_FITS and nbytes > (free := available_memory()):
        raise GenewireError(
            f"Reading {source} needs at least {format_size(nbytes)} of memory, but "
            f"{format_size(free)} are left. Raise --memory, or give a part of it."
        )


class Line(NamedTuple):
    """A line without its ending, numbered from 1."""

    number: int
    text: str


@contextmanager
def reporting_faults(path: Path, *faults: type[Exception]) -> Iterator[None]:
    """Report a failure to read the file. `faults` are what its library raises for a damaged one."""
    faults += (OSError, EOFError, zlib.error, LZMAError)
    try:
        yield
    except FileNotFoundError:
        raise GenewireError(f"{path}: there is no such file. Check the path.") from None
    except GenewireError:
        raise
    except faults as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or incomplete ({error})"
        raise GenewireError(f"{path}: cannot be read: {cause}.") from None


def read_text(path: Path) -> str:
    """The whole file, with every line ending as a line feed."""
    content = bytearray()
    with reporting_faults(path), xopen(path, "rb", threads=0) as file:
        check_text_size(path.stat().st_size, str(path))
        while chunk := file.read(_CHUNK_BYTES):
            content += chunk
            check_text_size(len(content), str(path))
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False)
    decoded = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if decoded is None or "\0" in str(decoded):
        raise GenewireError(
            f"{path}: this is not a text file. Unpack it, or save it as CSV in UTF-8."
        )
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[Line]:
    """The lines that hold more than separators and white space; at least one."""
    lines = filled_lines(read_text(path).split("\n"))
    if not lines:
        raise empty_file(path)
    return lines


def filled_lines(texts: list[str]) -> list[Line]:
    return [Line(number, text) for number, text in enumerate(texts, 1) if text.strip(' \t,;|"')]


def empty_file(path: Path) -> GenewireError:
    return GenewireError(f"{path}: the file is empty. Check that it was saved whole.")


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
