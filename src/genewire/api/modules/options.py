"""The options of `find_modules` and `network_concepts`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from genewire.api.options import AnalysisOptions
from genewire.model.options import option
from genewire.modules.options import ModuleOptions


class ModuleOfGene(Protocol):
    """A dict or a Series from gene to module."""

    def items(self) -> Iterable[tuple[Hashable, object]]: ...


@dataclass(frozen=True, kw_only=True)
class FindModulesOptions(ModuleOptions, AnalysisOptions):
    """The options of `find_modules`."""


@dataclass(frozen=True, kw_only=True)
class ConceptOptions(FindModulesOptions):
    """The options of `network_concepts`."""

    modules: Path | str | ModuleOfGene | None = option(
        None, "Modules to describe: a table with the columns gene and module. Default: find them."
    )
