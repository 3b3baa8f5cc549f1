"""GCT files, as GSEA, GTEx and CMap write them."""

import re
from dataclasses import replace

import pandas as pd

from genewire.io import dialect
from genewire.io.delimited import parse_table
from genewire.io.options import ReadOptions
from genewire.io.table import Table
from genewire.io.text import Line
from genewire.model.errors import GenewireError
from genewire.model.record import Journal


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
    separator = dialect.find_separator([header, *rows], source)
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
    fields = [dialect.split(line.text, separator) + [""] * len(names) for line in about]
    columns = {cells[0]: cells[1 + gene_fields : len(names)] for cells in fields}
    described = pd.DataFrame(columns, range(samples), dtype=object)
    return replace(table, labelled=True, format="GCT", samples=described)
