"""The options of `export`."""

import math
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Options, option
from genewire.model.record import Observer

FORMAT_NAMES = ("graphml", "sif", "gephi", "pyscenic", "decoupler", "dream", "gmt", "h5ad")


@dataclass(frozen=True, kw_only=True)
class ExportOptions(Options):
    """The options of `export`."""

    to: str | None = option(
        None, "The format. Default: the one that the output's ending names.", choices=FORMAT_NAMES
    )
    top: int | None = option(None, "Only this many of the best edges.", within=(1, math.inf))
    module: str | int | None = option(None, "Only this module, by number or colour.")
    output: Path | str | None = option(
        None, "A file or a folder. Default: beside the saved result.", on_command_line=False
    )
    observer: Observer | None = option(None, "Is told of decisions.", on_command_line=False)
