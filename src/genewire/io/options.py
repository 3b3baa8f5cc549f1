"""Overrides for what the reader works out by itself."""

from collections.abc import Sequence
from dataclasses import dataclass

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
