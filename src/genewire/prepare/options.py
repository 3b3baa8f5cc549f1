"""How values are prepared for analysis."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from genewire.model.options import Options, option


class Frame(Protocol):
    """A DataFrame."""

    @property
    def iloc(self) -> Any: ...


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(Options):
    """The scale on which genes are compared."""

    samples: Path | str | Frame | None = option(
        None, "A table of traits, with a row for each sample and a column of sample names."
    )
    sample_column: str | None = option(
        None, "The column of --samples that names the samples. Default: the one that matches most."
    )
    transform: str = option(
        "auto",
        "log2 is log2(x + 1); counts also drops rarely seen genes and scales samples to equal "
        "totals; auto chooses from the values.",
        choices=("auto", "none", "log2", "counts"),
    )
