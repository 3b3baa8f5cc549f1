"""The options of `run`."""

import math
from dataclasses import dataclass

from genewire.api.edges.options import InferOptions
from genewire.api.modules.options import FindModulesOptions
from genewire.model.options import option


@dataclass(frozen=True, kw_only=True)
class RunOptions(FindModulesOptions, InferOptions):
    """The options of `run`."""

    example: bool = option(False, "Analyse simulated example data, in place of a table.")
    seed: int = option(0, "Seed of the example's simulation.", within=(0, math.inf))
