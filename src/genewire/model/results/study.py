"""The result of a whole analysis."""

from dataclasses import dataclass

from genewire.model.results.edges import Network
from genewire.model.results.modules import Modules


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Study(Network, Modules):
    """The network and the modules of one expression table."""

    def summary(self) -> list[str]:
        return [*Network.summary(self), *Modules.summary(self)]
