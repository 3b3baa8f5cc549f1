"""The options that public functions share. Like all ``options.py``, this imports nothing heavy."""

from dataclasses import dataclass
from pathlib import Path

from genewire.association.options import MeasureOptions
from genewire.compute.options import ComputeOptions
from genewire.model.options import option
from genewire.model.record import Observer
from genewire.preparation.options import PrepareOptions
from genewire.reading.options import ReadOptions


@dataclass(frozen=True, kw_only=True)
class JobOptions(ComputeOptions):
    """What every function that makes a result takes."""

    output: Path | str | None = option(
        None, "Where to save the result. Default: nowhere.", on_command_line=False
    )
    observer: Observer | None = option(
        None, "Is told of decisions and progress as they happen.", on_command_line=False
    )

    def __getstate__(self) -> dict[str, object]:
        """Tasks take options to a cluster's workers, where these two have no meaning."""
        return vars(self) | {"observer": None, "scheduler": None}


@dataclass(frozen=True, kw_only=True)
class DataOptions(PrepareOptions, ReadOptions, JobOptions):
    """What every function that prepares an expression table takes."""


@dataclass(frozen=True, kw_only=True)
class AnalysisOptions(MeasureOptions, DataOptions):
    """What every function that measures pairs of genes takes."""
