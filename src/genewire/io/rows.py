"""The rows of a side file, such as a gene list or a sample table, as literal text."""

from pathlib import Path

from genewire.io.dialect import SEPARATORS, split
from genewire.io.text import Line, read_lines
from genewire.io.vocabulary import Words


def read_rows(path: Path) -> list[tuple[Line, list[str]]]:
    lines = read_lines(path)
    lines = [line for line in lines if not line.text.startswith("#")] or lines
    last = lines[-1].text
    separator = next((separator for separator in SEPARATORS if separator in last), " ")
    if separator == " " and len(last.split()) == 1:
        separator = "\t"
    return [(line, split(line.text, separator)) for line in lines]


def column_called(label: Words, header: list[str]) -> int | None:
    return next((column for column, name in enumerate(header) if name in label), None)
