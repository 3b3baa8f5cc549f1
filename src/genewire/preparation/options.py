"""How values are prepared for analysis."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from genewire.model.options import Frame, Idle, Options, option
from genewire.reading.options import ReadOptions


class PrepareOptions(Options):
    """Which genes and samples are compared, and on what scale."""

    section = "Preparation"

    samples: Path | str | Frame | None = option(None, tier="main")
    """Sample metadata: a table of traits, with a row and a name for each sample."""
    sample_column: str | None = None
    """The column of --samples that names the samples. Default: the one that matches most."""
    transform: str = option("auto", choices=("auto", "none", "log2", "counts"), tier="main")
    """log2 is log2(x + 1); counts first normalises for library size; auto chooses from the
    values."""
    min_count: float | None = option(None, least=0)
    """Keep the genes that reach this value in 5% of the samples (at least 4, at most 50); 0 keeps
    all. Default: for counts 10, or less in shallow data."""
    adjust: str | Sequence[str] | None = option(None, tier="main")
    """Remove batch effects: columns of --samples to regress out, such as batch,sex."""
    drop_outliers: bool = False
    """Set aside samples that are far from all others."""
    top_genes: int | None = option(None, least=2, tier="main")
    """Keep only this many genes, those that vary most. Default: all."""
    pool_by: str | Sequence[str] | None = None
    """Pool the cells that agree in these columns, such as donor,cell_type: into one sample, or with
    --metacells into several."""
    metacells: int | None = option(None, least=2)
    """Pool similar cells into groups of about this many."""

    def idle(self) -> Iterator[Idle]:
        if self.samples is None:
            yield Idle(["sample_column"], "needs --samples")


class DataOptions(Options):
    """How a file becomes the values that are analysed."""

    reading: ReadOptions = ReadOptions()
    preparation: PrepareOptions = PrepareOptions()
