"""The options of `infer`."""

from dataclasses import dataclass

from genewire.api.options import AnalysisOptions
from genewire.inference.options import EdgeOptions


@dataclass(frozen=True, kw_only=True)
class InferOptions(EdgeOptions, AnalysisOptions):
    """The options of `infer`."""
