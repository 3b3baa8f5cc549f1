"""Text formats that describe their samples above the values: GEO series matrices and GCT."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from genewire.model.messages import GenewireError, Journal
from genewire.reading.delimited import find_separator, parse_table, split
from genewire.reading.files import Line
from genewire.reading.options import ReadOptions
from genewire.reading.table import Table

ACCESSIONS = "!Sample_geo_accession"
END_OF_PLATFORM = "!platform_table_end"

_PLAIN_FIELDS = {"!Sample_title": "title", "!Sample_source_name_ch1": "source_name"}
_CHARACTERISTICS = "!Sample_characteristics_ch"


def is_series_matrix(lines: list[Line]) -> bool:
    return any(_starts(line, "!series_matrix_table_begin") for line in lines[:5000])


def read_series_matrix(
    lines: list[Line], source: str, options: ReadOptions, journal: Journal
) -> Table:
    rows = [line for line in lines if not _starts(line, "!")]
    if not _starts(lines[-1], "!series_matrix_table_end"):
        raise GenewireError(
            f"{source} ends at line {lines[-1].number}, without !series_matrix_table_end. It is "
            "incomplete: download it again."
        )
    if len(rows) < 2:
        raise GenewireError(
            f"{source} describes the samples, but its table is empty, as is usual for sequencing "
            "studies in GEO. Download the counts from the series' supplementary files, and give "
            "this file as --samples."
        )
    separator = find_separator(rows, source)
    table = parse_table(rows, separator, source, replace(options, header=True), journal)
    described = (split(line.text, separator) for line in lines if _starts(line, "!Sample_"))
    accessions = (table.names or [])[1:]
    samples = describe_samples(described).reindex(accessions, fill_value="")
    return replace(table, labelled=True, format="GEO series matrix", samples=samples)


def describe_samples(rows: Iterable[list[str]]) -> pd.DataFrame:
    """Each sample's title and characteristics, by accession.

    A characteristic is found by the key in its own cell, since one line can hold several keys.
    """
    accessions: list[str] = []
    fields: dict[str, dict[int, list[str]]] = {}
    for name, *cells in rows:
        if name == ACCESSIONS:
            accessions = list(filter(None, cells))
        elif name in _PLAIN_FIELDS or name.startswith(_CHARACTERISTICS):
            for sample, cell in enumerate(cells):
                if cell:
                    key, value = _key_and_value(name, cell)
                    fields.setdefault(key, {}).setdefault(sample, []).append(value)
    columns = {
        key: ["; ".join(values.get(sample, ())) for sample in range(len(accessions))]
        for key, values in fields.items()
    }
    return pd.DataFrame(columns, pd.Index(accessions, dtype=object), dtype=object)


def _key_and_value(name: str, cell: str) -> tuple[str, str]:
    if name in _PLAIN_FIELDS:
        return _PLAIN_FIELDS[name], cell
    key, colon, value = cell.partition(":")
    if not colon:
        key, value = "characteristics", cell
    channel = name.removeprefix(_CHARACTERISTICS)
    return key.strip() + ("" if channel == "1" else f" (channel {channel})"), value.strip()


def _starts(line: Line, mark: str) -> bool:
    return line.text.startswith((mark, '"' + mark))


def is_gct(lines: list[Line]) -> bool:
    return len(lines) > 3 and re.fullmatch(r'"?#1\.\d[\s,;"]*', lines[0].text) is not None


def read_gct(lines: list[Line], source: str, options: ReadOptions, journal: Journal) -> Table:
    """The second line counts genes and samples and, from version 1.3, the fields about each."""
    _, sizes, header, *rows = lines
    counts = list(map(int, re.findall(r"\d+", sizes.text)))
    if len(counts) not in (2, 4):
        raise GenewireError(
            f"{source}, line {sizes.number}: a GCT file gives its numbers of rows and samples "
            "here. Mend the line, or remove the first line."
        )
    genes, samples, gene_fields, sample_fields = (*counts, 1, 0)[:4]
    separator = find_separator([header, *rows], source)
    about, rows = rows[:sample_fields], rows[sample_fields:]
    table = parse_table([header, *rows], separator, source, replace(options, header=True), journal)

    names = table.names or []
    if names[2:3] == ["Description"]:  # GTEx adds a column of row numbers
        gene_fields = max(gene_fields, 2)
    found = len(table.cells), len(names) - 1 - gene_fields
    if found != (genes, samples):
        raise GenewireError(
            f"{source}, line {sizes.number}: it promises {genes:,} rows and {samples:,} samples, "
            f"but the table has {found[0]:,} and {found[1]:,}. If the file is whole, mend the line."
        )
    fields = [split(line.text, separator) + [""] * len(names) for line in about]
    columns = {cells[0]: cells[1 + gene_fields : len(names)] for cells in fields}
    described = pd.DataFrame(columns, range(samples), dtype=object)
    return replace(table, labelled=True, format="GCT", samples=described)
