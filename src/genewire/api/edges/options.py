"""The options of `associate` and `infer`."""

import math
from dataclasses import dataclass

from genewire.api.options import AnalysisOptions
from genewire.association.options import TimeOptions
from genewire.inference.options import EdgeOptions
from genewire.model.errors import GenewireError
from genewire.model.options import option


@dataclass(frozen=True, kw_only=True)
class AssociateOptions(TimeOptions, AnalysisOptions):
    """The options of `associate`."""


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(EdgeOptions, AssociateOptions):
    """What `infer` and `run` share."""


@dataclass(frozen=True, kw_only=True)
class InferOptions(NetworkOptions):
    """The options of `infer`. With no modules to find, a threshold can only be the edges'."""

    threshold: float | None = option(None, "Short for --edge-threshold.", within=(0, math.inf))

    def __post_init__(self) -> None:
        if self.threshold is not None:
            if self.edge_threshold not in (None, self.threshold):
                raise GenewireError("--threshold and --edge-threshold are one option. Give one.")
            object.__setattr__(self, "edge_threshold", self.threshold)
        super().__post_init__()
        if self.measure is not None and self.chosen_method.measure is None:
            raise GenewireError(
                f"--measure has no meaning for {self.method}. Leave it out, or give a --method "
                "that takes one, such as dcntc or clr."
            )
