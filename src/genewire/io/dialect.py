"""The separator and the decimal mark of a delimited file."""

import re
from collections import Counter
from statistics import mode

from genewire.io.cells import is_number, is_whole_number
from genewire.io.text import Line
from genewire.model.errors import GenewireError

SEPARATORS = ("\t", ";", ",", "|")

_QUOTED = re.compile(r'"[^"]*"')
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PREVIEW_CHARACTERS = 50_000
_PREVIEW_CELLS = 2000


def split(text: str, separator: str) -> list[str]:
    """The cells of one line. The separator " " stands for any run of white space."""
    if separator == " ":
        text = " ".join(text.split())
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)]
    mark = re.escape(separator)
    cells = re.findall(rf'{mark} *(?:"([^"]*(?:""[^"]*)*)")?([^{mark}]*)', separator + text)
    return [(quoted.replace('""', '"') + rest).strip() for quoted, rest in cells]


def count_cells(text: str, separator: str) -> tuple[int, int]:
    """How many cells a line has, and how many without the empty ones at its end."""
    text = _QUOTED.sub(lambda quoted: "x" * (quoted[0] != '""'), text) if '"' in text else text
    return text.count(separator) + 1, text.rstrip(separator + " ").count(separator) + 1


def unclosed_quote(lines: list[Line], source: str) -> GenewireError:
    unclosed = next((line for line in lines if line.text.count('"') % 2), lines[0])
    return GenewireError(
        f"{source}, line {unclosed.number}: a quotation mark is not closed. Mend the line."
    )


def preview(lines: list[Line]) -> list[Line]:
    """Lines from all over the file, enough to judge its dialect by."""
    wanted = max(10, _PREVIEW_CHARACTERS // len(lines[len(lines) // 2].text))
    return lines[:: -max(1, len(lines) // wanted)]


def find_separator(lines: list[Line], source: str) -> str:
    """The separator that yields the most numbers, in rows of equal length; spaces come last."""
    numbers = {separator: _numbers_in_even_rows(lines, separator) for separator in SEPARATORS}
    if numbers["\t"] and all("\t" in line.text for line in lines if line.text[0] != "#"):
        return "\t"  # featureCounts joins many numbers in one cell with semicolons
    best = max(numbers, key=numbers.__getitem__)
    if numbers[best]:
        return best
    if _numbers_in_even_rows(lines, " "):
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


def _numbers_in_even_rows(lines: list[Line], separator: str) -> int:
    rows = [split(line.text, separator) for line in lines]
    width = mode(map(len, rows))
    return sum(sum(map(is_number, row[:_PREVIEW_CELLS])) for row in rows if len(row) == width > 1)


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
    # A point groups thousands only where lists are separated by semicolons.
    usual_mark = mark == "." and separator != ";"
    if could_group and not usual_mark and any(is_whole_number(cell) for _, cell in numbers):
        line, cell = marked[-1]
        raise GenewireError(
            f"{source}, line {line.number}: in {cell}, {mark!r} could be a decimal mark or group "
            f"thousands. Give --decimal {mark} or save the file without thousands separators."
        )
    return mark
