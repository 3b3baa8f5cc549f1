"""Options that change the time and memory taken, and never the answer."""

import math
from dataclasses import dataclass

from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ComputeOptions(Options):
    """The share of the machine to use."""

    threads: int | None = option(
        None, "Threads to use. Default: all available cores.", within=(1, math.inf)
    )
    memory: str | int | None = option(
        None, "Budget for working arrays, such as 8GB. Default: what the machine has free."
    )
