"""Reading delimited text into a `Table`: its separator, its decimal mark, its header and cells."""

import re
from collections import Counter
from itertools import compress, pairwise
from statistics import mode

import pandas as pd

from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.cells import MISSING, is_number, is_whole_number, parse_number
from genewire.reading.files import Line, check_cells
from genewire.reading.options import ReadOptions
from genewire.reading.table import Table
from genewire.reading.vocabulary import ANY_LABEL, COUNTERS, is_gene_id, names_labels

_PLAIN_VALUE = re.compile(r"-?(?!0\d)[\d.,]+([eE][-+]?\d+)?")

SEPARATORS = ("\t", ";", ",", "|")

_QUOTED = re.compile(r'"[^"]*"')
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PREVIEW_CHARACTERS = 50_000
_HEAD = 5
_MOST_BREAKS = 20
_PREVIEW_CELLS = 2000


def read_delimited(lines: list[Line], source: str, options: ReadOptions, journal: Journal) -> Table:
    separator = find_separator(lines, source)
    return parse_table(lines, separator, source, options, journal)


def parse_table(
    lines: list[Line], separator: str, source: str, options: ReadOptions, journal: Journal
) -> Table:
    if separator == " ":
        lines = [Line(line.number, " ".join(line.text.split())) for line in lines]
    lines = _without_remarks(join_broken_cells(lines, separator), separator, journal)

    names, first_row = None, split(lines[0].text, separator)
    if _is_header(first_row, lines, source) if options.header is None else options.header:
        names, lines = first_row, lines[1:]
    else:
        journal.decide("header", False, "The table has no header row.", "--header")
    if not lines:
        raise GenewireError(f"{source}: there is a header but no values. Check the file.")

    counts = [count_cells(line.text, separator) for line in lines]
    names, width = _fit_header(names, counts)
    _check_row_lengths(lines, counts, width, source)
    check_cells(len(lines) * width, source)
    decimal = options.decimal or find_decimal_mark(preview(lines), separator, source)
    if decimal == "," and options.decimal is None:
        journal.decide("decimal", decimal, "Commas are read as decimal marks.", "--decimal")
    literal = _literal_columns(lines, separator, names or [""] * width)
    texts = [
        line.text.rsplit(separator, total - width)[0] if total > width else line.text
        for line, (total, _) in zip(lines, counts, strict=True)
    ]
    cells = _parse(texts, separator, decimal, literal)
    if len(cells) != len(lines):
        raise unclosed_quote(lines, source)
    return Table(source, names, cells, [line.number for line in lines], decimal=decimal)


def _without_remarks(lines: list[Line], separator: str, journal: Journal) -> list[Line]:
    """Drop titles above the table, and comment lines."""
    width = max(count_cells(line.text, separator)[1] for line in preview(lines))
    table: list[Line] = []
    remarks: list[int] = []
    for line in lines:
        may_be_remark = not table or line.text.startswith("#")
        is_remark = line.text.startswith("!") or (
            may_be_remark and count_cells(line.text, separator)[1] <= width / 2
        )
        if is_remark:
            remarks.append(line.number)
        else:
            table.append(line)
    if len(table) > 2 and _groups_columns(table[0], table[1], separator):
        remarks = sorted([*remarks, table.pop(0).number])
    if remarks and table:
        journal.decide("remarks", remarks, f"Skipped as title or comment: line {a_few(remarks)}.")
    return table or lines


def _groups_columns(line: Line, below: Line, separator: str) -> bool:
    """Whether the line, with its repeats or merged cells, stands above the true header."""
    upper, names = (split(row.text.rstrip(separator), separator)[1:] for row in (line, below))
    are_names = not any(is_number(name) or name in MISSING for name in names)
    is_coarser = len(set(filter(None, upper))) < len(names) - 1
    return are_names and is_coarser and len(set(names)) == len(names)


def _is_header(cells: list[str], lines: list[Line], source: str) -> bool:
    """Whether the first row names the columns. Samples can have numbers for names."""
    corner, rest = cells[0], [cell for cell in cells[1:] if cell not in MISSING]
    if corner in ANY_LABEL or names_labels(corner):
        return True
    numbers = list(filter(is_number, rest))
    zero_padded = any(re.fullmatch(r"0\d+", cell) for cell in numbers)
    if zero_padded or len(numbers) <= len(rest) / 2:
        return True
    if is_gene_id(corner) or any(counter in lines[-1].text for counter in COUNTERS):
        return False
    values = map(parse_number, numbers)
    if not all(map(is_whole_number, numbers)) and any(a >= b for a, b in pairwise(values)):
        return False
    raise GenewireError(
        f"{source}, line {lines[0].number}: cannot tell whether {a_few(cells)} are column names or "
        "values. Give --header or --no-header."
    )


def _fit_header(
    names: list[str] | None, counts: list[tuple[int, int]]
) -> tuple[list[str] | None, int]:
    """The names and the number of columns. R writes no name above the row labels."""
    usual_total, usual_filled = (mode(column) for column in zip(*counts, strict=True))
    if names is None:
        return None, min(usual_total, max(filled for _, filled in counts))
    named = max((position for position, name in enumerate(names, 1) if name), default=1)
    if usual_total == len(names) + 1 and usual_filled > named:
        return ["", *names[:named]], named + 1
    return names[:named], named


def _check_row_lengths(
    lines: list[Line], counts: list[tuple[int, int]], width: int, source: str
) -> None:
    for line, (total, filled) in zip(lines, counts, strict=True):
        if total < width or filled > width:
            cells = counted(total if total < width else filled, "cell")
            raise GenewireError(
                f"{source}, line {line.number}: {cells} where the table has {width} columns. "
                "Mend or remove the line; write NA for a missing value."
            )


def _literal_columns(lines: list[Line], separator: str, names: list[str]) -> list[bool]:
    """Columns that may hold identifiers, such as 007 or NA, or that do hold text."""
    rows = (split(line.text, separator) for line in preview(lines)[:10])
    literal = [column < 2 or names_labels(name) for column, name in enumerate(names)]
    for row in rows:
        odd = {cell for cell in set(row) if not _PLAIN_VALUE.fullmatch(cell)}.difference(MISSING)
        for column in compress(range(len(names)), map(odd.__contains__, row)):
            literal[column] = True
    return literal


def _parse(texts: list[str], separator: str, decimal: str, literal: list[bool]) -> pd.DataFrame:
    """The cells; none if quotation marks keep the lines from being read as rows."""
    from pyarrow import ArrowInvalid, csv, py_buffer, string, system_memory_pool

    content = "\n".join([*texts, ""]).encode()
    if b' "' in content:
        content = re.sub(rb"(?<=%b) +(?=\")" % re.escape(separator.encode()), b"", content)
    names = list(map(str, range(len(literal))))
    conversion = csv.ConvertOptions(
        check_utf8=False,
        column_types={name: string() for name in compress(names, literal)},
        null_values=MISSING,
        true_values=[],
        false_values=[],
        decimal_point=decimal,
    )
    # Each block makes an array for every column, so wide tables need large blocks.
    block_size = min(2**30, max(2**22, 1000 * max(map(len, texts))))
    reading = csv.ReadOptions(column_names=names, block_size=block_size)
    parsing = csv.ParseOptions(delimiter=separator)
    pool = system_memory_pool()  # Arrow's own would keep what is freed
    try:
        table = csv.read_csv(py_buffer(content), reading, parsing, conversion, pool)
    except ArrowInvalid:
        return pd.DataFrame()
    del content
    cells: pd.DataFrame = table.to_pandas(pool)
    return cells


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
