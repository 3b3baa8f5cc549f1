"""The options of each public function, and so of each command."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from genewire.association.catalogue import MEASURES
from genewire.compute.options import ComputeOptions
from genewire.inference.options import EdgeOptions
from genewire.io.options import ReadOptions
from genewire.model.options import option
from genewire.model.record import Observer
from genewire.modules.options import ModuleOptions
from genewire.prepare.options import PrepareOptions


class ModuleOfGene(Protocol):
    """A dict or a Series from gene to module."""

    def items(self) -> Iterable[tuple[Hashable, object]]: ...


@dataclass(frozen=True, kw_only=True)
class CommonOptions(ComputeOptions, PrepareOptions, ReadOptions):
    """What every analysis takes."""

    measure: str | None = option(
        None,
        "How the tie between two genes is measured. Default: pearson, but dcor for dcntc.",
        choices=tuple(MEASURES),
    )
    output: Path | str | None = option(
        None, "Where to save the result. Default: nowhere.", on_command_line=False
    )
    observer: Observer | None = option(
        None, "Is told of decisions and progress as they happen.", on_command_line=False
    )


@dataclass(frozen=True, kw_only=True)
class InferOptions(EdgeOptions, CommonOptions):
    """The options of `infer`."""


@dataclass(frozen=True, kw_only=True)
class FindModulesOptions(ModuleOptions, CommonOptions):
    """The options of `find_modules`."""


@dataclass(frozen=True, kw_only=True)
class ConceptOptions(FindModulesOptions):
    """The options of `network_concepts`."""

    modules: Path | str | ModuleOfGene | None = option(
        None, "Modules to describe: a table with the columns gene and module. Default: find them."
    )


@dataclass(frozen=True, kw_only=True)
class RunOptions(FindModulesOptions, InferOptions):
    """The options of `run`."""

    example: bool = option(False, "Analyse simulated example data, in place of a table.")
    seed: int = option(0, "Seed of the example's simulation.", within=(0, math.inf))
