"""Overrides for what the reader works out by itself."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """How the expression table is laid out."""

    genes_in: str | None = option(
        None,
        "Where the genes are. Default: from the table's labels.",
        choices=("rows", "columns"),
    )
    annotation: str | Sequence[str] | None = option(
        None,
        "The columns that hold no expression values, separated by commas, or 'none'. "
        "Default: from their names and contents.",
    )
    header: bool | None = option(
        None, "Whether the table's first row names its columns. Default: from its contents."
    )
    decimal: str | None = option(
        None, "The decimal mark. Default: from the numbers.", choices=(".", ",")
    )
    sheet: str | None = option(
        None, "The sheet of a workbook. Default: the one with the most numbers."
    )
    layer: str | None = option(
        None,
        "Which values to read where there are several kinds: an AnnData's layer or 'raw', or a "
        "column such as TPM. Default: X, or the counts.",
    )
    cell_counts: int | None = option(
        None,
        "The fewest counts that make a 10x barcode a cell. Default: from a raw matrix's totals.",
        within=(0, math.inf),
    )
    gene_map: Path | str | None = option(
        None, "A table that gives the gene of each probe or transcript, such as a GEO platform."
    )
    gene_ids: str | None = option(
        None, "The column of the annotation or of --gene-map by which to call the genes."
    )
    duplicates: str | None = option(
        None,
        "What becomes of rows that share an identifier. Default: the one with the highest mean "
        "is kept.",
        choices=("highest", "sum", "mean", "refuse"),
    )
