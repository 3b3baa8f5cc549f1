"""Overrides for what the reader works out by itself."""

from collections.abc import Sequence
from pathlib import Path

from genewire.model.options import Options, option


class ReadOptions(Options):
    """How the expression matrix is laid out."""

    section = "Reading the expression matrix"

    genes_in: str | None = option(None, choices=("rows", "columns"), tier="main")
    """Where the genes are. Default: from the labels."""
    annotation: str | Sequence[str] | None = None
    """The columns that hold no expression values, separated by commas, or 'none'. Default: from
    their names and contents."""
    header: bool | None = None
    """Whether the first row names the columns. Default: from its contents."""
    decimal: str | None = option(None, choices=(".", ","))
    """The decimal mark. Default: from the numbers."""
    sheet: str | None = None
    """The sheet of a workbook. Default: the one with the most numbers."""
    layer: str | None = None
    """Which values to read where there are several kinds: an AnnData's layer or 'raw', or a column
    such as TPM. Default: X, or the counts."""
    cell_counts: int | None = option(None, least=0, tier="expert")
    """The fewest counts that make a 10x barcode a cell. Default: from a raw matrix's totals."""
    gene_map: Path | str | None = None
    """A table that gives the gene of each probe or transcript, such as a GEO platform."""
    gene_ids: str | None = None
    """The column of the annotation or of --gene-map by which to call the genes."""
    duplicates: str | None = option(None, choices=("highest", "sum", "mean", "refuse"))
    """What becomes of rows that share an identifier. Default: the one with the highest mean is
    kept."""
