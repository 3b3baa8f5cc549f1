"""The options of `inspect`."""

from dataclasses import dataclass

from genewire.api.edges.options import NetworkOptions
from genewire.api.modules.options import TableModuleOptions


@dataclass(frozen=True, kw_only=True)
class InspectOptions(TableModuleOptions, NetworkOptions):
    """The options of `inspect`: those of the run that it looks ahead to."""
