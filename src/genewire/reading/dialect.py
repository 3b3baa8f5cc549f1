"""The separator and the decimal mark of a delimited file."""

import re
from collections import Counter
from itertools import pairwise
from statistics import mode

from genewire.model.errors import GenewireError
from genewire.reading.cells import is_number, is_whole_number
from genewire.reading.files import Line

SEPARATORS = ("\t", ";", ",", "|")

_QUOTED = re.compile(r'"[^"]*"')
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PREVIEW_CHARACTERS = 50_000
_HEAD = 5
_MOST_BREAKS = 20
_PREVIEW_CELLS = 2000


def split(text: str, separator: str) -> list[str]:
    """The cells of one line. The separator " " stands for any run of white space."""
    if separator == " ":
        text = " ".join(text.split())
    if '"' not in text:
        return list(map(str.strip, text.split(separator)))
    mark = re.escape(separator)
    end = text.find(separator, text.rindex('"'))
    head, rest = (text, []) if end < 0 else (text[:end], split(text[end + 1 :], separator))
    cells = re.findall(rf'{mark} *(?:"([^"]*(?:""[^"]*)*)")?([^{mark}]*)', separator + head)
    return [(quoted.replace('""', '"') + bare).strip() for quoted, bare in cells] + rest


def count_cells(text: str, separator: str) -> tuple[int, int]:
    """How many cells a line has, and how many without the empty ones at its end."""
    text = _QUOTED.sub(lambda quoted: "x" * (quoted[0] != '""'), text) if '"' in text else text
    return text.count(separator) + 1, text.rstrip(separator + " ").count(separator) + 1


def _has_lone_quote(text: str) -> bool:
    return '"' in text and text.count('"') % 2 == 1


def unclosed_quote(lines: list[Line], source: str) -> GenewireError:
    unclosed = next((line for line in lines if _has_lone_quote(line.text)), lines[0])
    return GenewireError(
        f"{source}, line {unclosed.number}: a quotation mark is not closed. Mend the line."
    )


def join_broken_cells(lines: list[Line], separator: str) -> list[Line]:
    """A spreadsheet's cell can hold line breaks, within quotation marks. They become spaces."""
    mark = re.escape(separator)
    opens = re.compile(rf'(^|{mark})"[^"{mark}]([^"]|"")*$')
    odd = [at for at, line in enumerate(lines) if _has_lone_quote(line.text)]
    joined: list[Line] = []
    done = 0
    for first, last in pairwise(odd):
        is_broken = first >= done and opens.search(lines[first].text)
        if is_broken and not opens.search(lines[last].text) and last - first < _MOST_BREAKS:
            text = " ".join(line.text for line in lines[first : last + 1])
            joined += [*lines[done:first], Line(lines[first].number, text)]
            done = last + 1
    return joined + lines[done:]


def preview(lines: list[Line]) -> list[Line]:
    """Lines from all over the file, enough to judge its dialect by."""
    wanted = max(10, _PREVIEW_CHARACTERS // len(lines[len(lines) // 2].text))
    return lines[:: -max(1, len(lines) // wanted)]


def find_separator(lines: list[Line], source: str) -> str:
    """The separator that yields the most numbers, in rows of equal length; spaces come last.

    One that is absent from a full row under another lies within cells, as featureCounts' ``;``.
    """
    lines = lines[:_HEAD] + preview(lines)
    even = {separator: _even_rows(lines, separator) for separator in SEPARATORS}
    numbers = {separator: _count_numbers(rows) for separator, rows in even.items()}
    if found := [separator for separator in SEPARATORS if numbers[separator]]:
        full = [text for separator in found for text in even[separator]]
        return max(found, key=lambda mark: (all(mark in text for text in full), numbers[mark]))
    if _count_numbers(_even_rows(lines, " ")):
        return " "
    raise GenewireError(
        f"{source}: found no table of numbers. Give a header and one row for each gene, "
        "separated by tabs, commas or semicolons."
    )


def find_text_separator(texts: list[str]) -> str:
    """For a table that need hold no numbers: the separator that most lines have, most evenly."""

    def support(separator: str) -> int:
        widths = [count_cells(text, separator)[0] for text in texts]
        several = [width for width in widths if width > 1]
        return len(several) + several.count(mode(several)) if 2 * len(several) > len(texts) else 0

    best = max(SEPARATORS, key=support)
    return best if support(best) else " " if support(" ") else "\t"


def _even_rows(lines: list[Line], separator: str) -> dict[str, list[str]]:
    """The lines that have the usual number of cells, or one less, each with its first cells."""
    rows = {line.text: split(line.text, separator) for line in lines if line.text[0] != "#"}
    width = mode(map(len, rows.values())) if rows else 0
    even = (text for text, row in rows.items() if width >= len(row) >= max(2, width - 1))
    return {text: rows[text][:_PREVIEW_CELLS] for text in even}


def _count_numbers(rows: dict[str, list[str]]) -> int:
    return sum(sum(map(is_number, row)) for row in rows.values())


def find_decimal_mark(lines: list[Line], separator: str, source: str) -> str:
    """The mark that most numbers use. It must be certain that it does not group thousands."""
    numbers = [
        (line, cell)
        for line in lines
        for cell in split(line.text, separator)[1:_PREVIEW_CELLS]
        if is_number(cell)
    ]
    marks = Counter(mark for _, cell in numbers for mark in ".," if mark in cell)
    mark = "," if marks[","] > marks["."] else "."
    marked = [(line, cell) for line, cell in numbers if mark in cell]
    could_group = marked and all(_GROUPED_THOUSANDS.fullmatch(cell) for _, cell in marked)
    whole = [int(cell) for _, cell in numbers if is_whole_number(cell) and len(cell) < 20]
    if mark == "." and separator != ";":  # the usual mark, unless the numbers look like counts
        is_doubtful = 3 * sum(map(bool, whole)) > len(numbers) and max(whole) < 1000
    else:
        is_doubtful = bool(whole)
    if could_group and is_doubtful:
        line, cell = marked[-1]
        raise GenewireError(
            f"{source}, line {line.number}: in {cell}, {mark!r} could be a decimal mark or group "
            f"thousands. Give --decimal {mark} or save the file without thousands separators."
        )
    return mark
