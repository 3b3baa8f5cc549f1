"""The options of `evaluate` and `simulate`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from genewire.api.options import JobOptions
from genewire.model.options import option


@dataclass(frozen=True, kw_only=True)
class EvaluateOptions(JobOptions):
    """The options of `evaluate`."""

    directed: bool | None = option(
        None, "Score the two directions of a pair apart. Default: if both networks have direction."
    )
    pairs: str = option(
        "auto",
        "The pairs to score: those that the truth lists; those from its regulators to its "
        "connected genes, as in DREAM5; or all. Default: by the form of the truth.",
        choices=("auto", "listed", "regulators", "all"),
    )
    genes: Path | str | Iterable[str] | None = option(
        None, "Score only pairs of these genes, such as those that were analysed."
    )
    top: int | None = option(None, "Score only this many of the best edges.", within=(1, math.inf))
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None = option(
        None,
        "Also give the share of edges whose genes have one of these sets in common; of a GO "
        "annotation, a biological process.",
    )


@dataclass(frozen=True, kw_only=True)
class SimulateOptions(JobOptions):
    """The options of `simulate`."""

    model: str = option(
        "core-periphery",
        "A time series from a scale-free network, or independent samples with planted modules.",
        choices=("core-periphery", "modules"),
    )
    genes: int | None = option(
        None, "How many genes. Default: 100, or 600 with modules.", within=(3, 10**6)
    )
    samples: int | None = option(
        None, "How many samples. Default: 25, or 80 with modules.", within=(4, 10**5)
    )
    core: int | None = option(
        None, "How many genes form the scale-free network's core. Default: 10.", within=(1, 1000)
    )
    modules: int | None = option(
        None, "How many modules to plant. Default: 5.", within=(1, math.inf)
    )
    seed: int = option(0, "Seed of the random numbers.", within=(0, math.inf))
