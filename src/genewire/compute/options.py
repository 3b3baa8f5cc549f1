"""Options that change the time, the memory and the messages of a call, and never its answer."""

from collections.abc import Iterator
from pathlib import Path

from genewire.model.messages import Observer
from genewire.model.options import Idle, Options, option


class ComputeOptions(Options):
    """The share of the machine to use."""

    section = "Cores and memory"

    threads: int | None = option(None, least=1)
    """Threads to use. Default: all available cores."""
    memory: str | float | None = option(None, tier="main")
    """Limit on the process's memory, such as 8GB. Default: what the machine has free."""
    scratch: Path | str | None = None
    """Folder for what does not fit in memory. Default: $TMPDIR, else /var/tmp."""
    scheduler: str | object | None = None
    """Address of a Dask scheduler to run the heavy work on; in Python, also a Client."""


class MessageOptions(Options):
    """Who hears of decisions and progress."""

    section = "Messages"

    quiet: bool = option(False, is_parameter=False)
    """Log nothing, warn of nothing and show no progress."""
    observer: Observer | None = option(None, is_parameter=False)
    """Is told of decisions and progress, in place of logging, warnings and the bar."""

    def idle(self) -> Iterator[Idle]:
        if self.observer is not None:
            yield Idle(["quiet"], "has no effect on an observer. Give one of them")
