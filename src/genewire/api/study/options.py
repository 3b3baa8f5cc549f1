"""The options of `run`."""

from dataclasses import dataclass

from genewire.api.edges.options import NetworkOptions
from genewire.api.modules.options import TableModuleOptions
from genewire.model.options import option


@dataclass(frozen=True, kw_only=True)
class RunOptions(TableModuleOptions, NetworkOptions):
    """The options of `run`."""

    example: bool = option(False, "Analyse simulated example data, in place of a table.")
