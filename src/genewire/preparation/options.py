"""How values are prepared for analysis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Frame, Options, option


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(Options):
    """Which genes and samples are compared, and on what scale."""

    samples: Path | str | Frame | None = option(
        None, "A table of traits, with a row for each sample and a column of sample names."
    )
    sample_column: str | None = option(
        None, "The column of --samples that names the samples. Default: the one that matches most."
    )
    transform: str = option(
        "auto",
        "log2 is log2(x + 1); counts first normalises for library size; auto chooses from the "
        "values.",
        choices=("auto", "none", "log2", "counts"),
    )
    min_count: float | None = option(
        None,
        "Keep the genes that reach this value in 5% of the samples (at least 4, at most 50); "
        "0 keeps all. Default: for counts 10, or less in shallow data.",
        within=(0, math.inf),
    )
    adjust: str | Sequence[str] | None = option(
        None, "Columns of --samples to regress out of every gene, such as batch,sex."
    )
    drop_outliers: bool = option(False, "Set aside samples that are far from all others.")
    top_genes: int | None = option(
        None, "Keep only this many genes, those that vary most. Default: all.", within=(2, math.inf)
    )
    pool_by: str | Sequence[str] | None = option(
        None,
        "Pool the cells that agree in these columns, such as donor,cell_type: into one sample, or "
        "with --metacells into several.",
    )
    metacells: int | None = option(
        None, "Pool similar cells into groups of about this many.", within=(2, math.inf)
    )
