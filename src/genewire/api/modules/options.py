"""The options of `find_modules` and `network_concepts`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genewire.api.options import AnalysisOptions
from genewire.interpret.options import InterpretOptions
from genewire.model.errors import GenewireError
from genewire.model.options import ByGene, option
from genewire.modules.options import ModuleOptions


@dataclass(frozen=True, kw_only=True)
class CoexpressionOptions(ModuleOptions, AnalysisOptions):
    """How expression values become modules."""

    def __post_init__(self) -> None:
        super().__post_init__()
        measure = self.chosen_measure()
        if not measure.signed and self.network_type != "unsigned":
            raise GenewireError(
                f"--network-type {self.network_type} needs a measure with a sign, and "
                f"{measure.title} has none. Use unsigned, or --measure pearson."
            )


@dataclass(frozen=True, kw_only=True)
class DetectionOptions(CoexpressionOptions):
    """What finding and describing the modules of one network takes."""

    most_connected: int | None = option(
        None, "Keep only this many genes, those of highest connectivity.", within=(3, math.inf)
    )
    recut: Path | str | Any = option(
        None, "An earlier result on the same input, whose tree is reused where it still holds."
    )
    pair_concepts: str | Sequence[int | str] | None = option(
        None, "Also describe each pair of genes in these modules, such as 1,3; or in all."
    )


@dataclass(frozen=True, kw_only=True)
class TableModuleOptions(InterpretOptions, DetectionOptions):
    """What finding, describing and interpreting the modules of an expression table takes."""


@dataclass(frozen=True, kw_only=True)
class GivenNetworkOptions(DetectionOptions):
    """A network in place of the expression table."""

    network: Path | str | Any = option(
        None, "An edge list, a matrix or a result with edges, in place of an expression table."
    )
    concepts_of: str | None = option(
        None,
        "Which matrix of --network the concepts describe. Default: the overlap, unless at least "
        "half of all pairs are linked.",
        choices=("overlap", "adjacency"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.concepts_of is not None and self.network is None:
            raise GenewireError("--concepts-of needs --network.")


@dataclass(frozen=True, kw_only=True)
class FindModulesOptions(GivenNetworkOptions, TableModuleOptions):
    """The options of `find_modules`."""


@dataclass(frozen=True, kw_only=True)
class ConceptOptions(GivenNetworkOptions):
    """The options of `network_concepts`."""

    modules: Path | str | ByGene | Any = option(
        None, "Modules to describe: a table with the columns gene and module. Default: find them."
    )
    whole: bool = option(False, "Describe the whole network, as module 1.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.whole and self.modules is not None:
            raise GenewireError("--whole and --modules exclude each other. Give one of them.")
