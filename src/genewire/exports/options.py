"""The options of `export`."""

from collections.abc import Iterator
from pathlib import Path

from genewire.compute.options import MessageOptions
from genewire.model.options import Idle, Options, option

FORMAT_NAMES = ("graphml", "sif", "gephi", "pyscenic", "decoupler", "dream", "gmt", "h5ad")


class ExportOptions(Options):
    """A saved result, as the files that another tool reads."""

    to: str | None = option(None, choices=FORMAT_NAMES, tier="main")
    """The format. Default: the one that the output's ending names."""
    top: int | None = option(None, least=1, tier="main")
    """Only this many of the best edges."""
    module: str | int | None = option(None, tier="main")
    """Only this module, by number or colour."""
    output: Path | str | None = option(None, is_parameter=False)
    """A file or a folder. Default: beside the saved result."""
    messages: MessageOptions = MessageOptions()

    def idle(self) -> Iterator[Idle]:
        yield from super().idle()
        if (self.to or Path(self.output or "").suffix[1:].lower()) == "gmt":
            yield Idle(["top"], "has no effect on a GMT file, which holds no edges")
