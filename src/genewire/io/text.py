"""The lines of a text file, compressed or not."""

import zlib
from lzma import LZMAError
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes
from xopen import xopen

from genewire.model.errors import GenewireError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class Line(NamedTuple):
    """A line without its ending, numbered from 1."""

    number: int
    text: str


def read_lines(path: Path) -> list[Line]:
    """The lines that hold more than separators and white space; at least one."""
    try:
        with xopen(path, "rb", threads=0) as file:
            content = file.read()
    except FileNotFoundError:
        raise GenewireError(f"{path}: there is no such file. Check the path.") from None
    except (OSError, EOFError, zlib.error, LZMAError) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or incomplete ({error})"
        raise GenewireError(f"{path}: cannot be read: {cause}.") from None
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise GenewireError(f"{path}: this is not a text file. Save it as CSV or TSV, in UTF-8.")
    texts = str(decoded).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    lines = [Line(number, text) for number, text in enumerate(texts, 1) if text.strip(' \t,;|"')]
    if not lines:
        raise GenewireError(f"{path}: the file is empty. Check that it was saved whole.")
    return lines
