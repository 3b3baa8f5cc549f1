"""Options that change the time and memory taken, and never the answer."""

import math
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class ComputeOptions(Options):
    """The share of the machine to use."""

    threads: int | None = option(
        None, "Threads to use. Default: all available cores.", within=(1, math.inf)
    )
    memory: str | int | None = option(
        None, "Limit on the process's memory, such as 8GB. Default: what the machine has free."
    )
    scratch: Path | str | None = option(
        None, "Folder for what does not fit in memory. Default: $TMPDIR, else /var/tmp."
    )
    scheduler: str | object | None = option(
        None, "Address of a Dask scheduler to run the heavy work on; in Python, also a Client."
    )
