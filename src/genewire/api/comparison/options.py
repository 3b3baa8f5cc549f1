"""The options of `compare`, `consensus` and `stability`."""

import math
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from genewire.api.modules.options import CoexpressionOptions
from genewire.api.options import DataOptions, JobOptions
from genewire.model.options import option, spec_of
from genewire.modules.options import ModuleOptions
from genewire.topology.options import MAX_POWER

T = TypeVar("T")

FEWEST_GENES = 5
"""With fewer, a correlation between two lists of connectivities says next to nothing."""


@dataclass(frozen=True, kw_only=True)
class ReferenceOptions(JobOptions):
    """What the functions take that go back to the data behind a result."""

    reference: Path | Any = option(
        None, "The expression table that the modules were found in. Default: the file on record."
    )
    reference_samples: Path | Any = option(
        None, "The --samples table that it was prepared with. Default: the file on record."
    )
    seed: int = option(0, "Seed of the random draws.", within=(0, math.inf))


@dataclass(frozen=True, kw_only=True)
class CompareOptions(ReferenceOptions, DataOptions):
    """The options of `compare`. Those for reading and preparing apply to the new table."""

    permutations: int = option(
        200, "Random sets of genes that each module is set against.", within=(10, 100_000)
    )
    max_module_size: int = option(
        1000,
        "Test a larger module on this many of its genes, drawn at random.",
        within=(FEWEST_GENES, math.inf),
    )
    power: float | None = option(
        None,
        "Soft-threshold power in both tables. Default: the one the modules were found with.",
        within=(1, MAX_POWER),
    )


@dataclass(frozen=True, kw_only=True)
class StabilityOptions(ReferenceOptions):
    """The options of `stability`."""

    resamples: int = option(20, "Subsets of the samples to find modules in.", within=(2, 10_000))
    fraction: float = option(0.63, "The share of the samples in each subset.", within=(0.1, 1))


def _inherited(name: str, default: T) -> T:
    """A module option with another default."""
    declared = next(field for field in fields(ModuleOptions) if field.name == name)
    return option(default, **vars(spec_of(declared)))


@dataclass(frozen=True, kw_only=True)
class ConsensusOptions(CoexpressionOptions):
    """The options of `consensus`, for every table. Defaults are ``blockwiseConsensusModules``'s."""

    consensus_quantile: float = option(
        0.0,
        "Which of the tables' overlaps counts: 0 the weakest, 0.5 the median.",
        within=(0, 1),
    )
    calibrate: bool = option(
        True, "Raise each table's overlap to the power that equalises their 95th percentiles."
    )
    overlap_type: str = _inherited("overlap_type", "unsigned")
    min_kme_to_stay: float = _inherited("min_kme_to_stay", 0.2)
    # R documents 1e-4 here, but moves no gene at any threshold.
    reassign_threshold: float = _inherited("reassign_threshold", 0.0)
