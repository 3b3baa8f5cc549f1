"""The options of `export`."""

import math
from dataclasses import dataclass

from genewire.api.options import JobOptions
from genewire.model.options import option

FORMAT_NAMES = ("graphml", "sif", "gephi", "pyscenic", "decoupler", "dream", "gmt", "h5ad")


@dataclass(frozen=True, kw_only=True)
class ExportOptions(JobOptions):
    """The options of `export`."""

    to: str | None = option(
        None, "The format. Default: the one that the output's ending names.", choices=FORMAT_NAMES
    )
    top: int | None = option(None, "Only this many of the best edges.", within=(1, math.inf))
    module: str | int | None = option(None, "Only this module, by number or colour.")
