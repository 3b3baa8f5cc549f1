"""The result of a whole analysis."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.edges import Network
from genewire.model.results.modules import Modules


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Study(Network, Modules):
    """The network and the modules of one expression table.

    Attributes
    ----------
    regulators
        By regulator, largest summed edge weight first: targets, weight, repressed (how many of
        the targets), its own module, and target_modules. None if no gene is known to regulate.
    """

    regulators: pd.DataFrame | None = None

    def summary(self) -> list[str]:
        return [*Network.summary(self), *Modules.summary(self)]
