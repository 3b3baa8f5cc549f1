"""The association matrix and the network."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Association(Result):
    """`matrix` is the measure for all pairs, in input order; NaN for genes set aside."""

    matrix: pd.DataFrame

    def summary(self) -> list[str]:
        return [f"Matrix: {len(self.matrix):,} × {counted(len(self.matrix), 'gene')}"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Network(Result):
    """A network of genes.

    Attributes
    ----------
    edges
        Best first: source, target, weight, sign, directed and, from the default method, confidence.
    regulator_names
        The listed regulators that were analysed.
    """

    edges: pd.DataFrame
    regulator_names: tuple[str, ...] = ()

    def summary(self) -> list[str]:
        genes = pd.concat([self.edges["source"], self.edges["target"]]).nunique()
        return [
            f"Network: {counted(len(self.edges), 'edge')} among {counted(genes, 'gene')}, "
            f"{self.edges['directed'].sum():,} directed"
        ]
