"""The choice of edge method, and the methods' parameters."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from genewire.inference.catalogue import METHODS
from genewire.model.errors import GenewireError
from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class EdgeOptions(Options):
    """Which pairs of genes become edges."""

    method: str = option(
        "auto",
        "The edge method; auto is asymmetric-n with --regulators and dcntc without.",
        choices=("auto", *METHODS),
    )
    regulators: Path | str | Collection[str] | None = option(
        None, "The known regulators: a file with one name a line. They give edges a direction."
    )
    neighbours: int | None = option(
        None,
        "Partners that a gene keeps: N in symmetric-n, Np in asymmetric-n. Default: 5.",
        within=(1, math.inf),
    )
    regulator_neighbours: int | None = option(
        None,
        "Partners that a regulator keeps: Nc in asymmetric-n. Default: 10 × --neighbours.",
        within=(1, math.inf),
    )
    theta: float | None = option(
        None,
        "In dcntc, ignore pairs below this. Default: the start of the fullest tenth of [0, 1].",
        within=(0, 1),
    )
    alpha: float | None = option(
        None,
        "In dcntc, the share of the remaining pairs that count as neighbours. Default: 0.2.",
        within=(0, 1),
    )
    top: int | None = option(None, "Keep only this many of the best edges.", within=(1, math.inf))
    all: bool = option(False, "Keep every edge that the method finds, as it does without --top.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.regulators, PathLike | Collection | None):
            raise GenewireError("regulators must be a path or a list of names.")
        if self.top is not None and self.all:
            raise GenewireError("--top and --all exclude each other. Give one of them.")
