"""The lines of a text file, compressed or not."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes
from xopen import xopen

from genewire.io.limits import check_text_size
from genewire.model.errors import GenewireError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CHUNK_BYTES = 2**24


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
