"""The frozen, labelled results of the public functions."""

from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from genewire.model.record import Record
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Base of all results. `record` holds the parameters, decisions and timings."""

    record: Record

    TABLES: ClassVar[tuple[str, ...]]
    """The attributes that are saved; in a folder, each as ``<attribute>.tsv``."""

    def summary(self) -> list[str]:
        """The findings, a line each."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n  ".join([f"{type(self).__name__}({', '.join(self.TABLES)})", *self.summary()])


@dataclass(frozen=True, eq=False, repr=False)
class Association(Result):
    """`matrix` is the measure for all pairs, in input order; NaN for genes set aside."""

    matrix: pd.DataFrame

    TABLES: ClassVar[tuple[str, ...]] = ("matrix",)

    def summary(self) -> list[str]:
        return [f"Matrix: {len(self.matrix):,} × {counted(len(self.matrix), 'gene')}"]


@dataclass(frozen=True, eq=False, repr=False)
class Network(Result):
    """`edges` has the columns source, target, weight, sign and directed, best edge first."""

    edges: pd.DataFrame

    TABLES: ClassVar[tuple[str, ...]] = ("edges",)

    def summary(self) -> list[str]:
        genes = pd.concat([self.edges["source"], self.edges["target"]]).nunique()
        return [
            f"Network: {counted(len(self.edges), 'edge')} among {counted(genes, 'gene')}, "
            f"{self.edges['directed'].sum():,} directed"
        ]


@dataclass(frozen=True, eq=False, repr=False)
class Concepts(Result):
    """Network concepts: `concepts` by module and `gene_concepts` by gene."""

    concepts: pd.DataFrame
    gene_concepts: pd.DataFrame

    TABLES: ClassVar[tuple[str, ...]] = ("concepts", "gene_concepts")

    def summary(self) -> list[str]:
        values = self.concepts["factorizability"].dropna()
        parts = {
            "in modules (mean)": values[values.index != 0],
            "among unassigned genes": values[values.index == 0],
        }
        found = [f"{part.mean():.2f} {where}" for where, part in parts.items() if len(part)]
        return [f"Factorizability: {', '.join(found) or 'undefined'}"]


@dataclass(frozen=True, eq=False, repr=False)
class Modules(Concepts):
    """Co-expression modules, with their concepts.

    Attributes
    ----------
    modules
        By gene, in input order: module (0 is unassigned, 1 the largest), color, kme,
        connectivity and conformity.
    eigengenes
        Samples × modules.
    soft_threshold
        The scale-free fit of each candidate power.
    power
        The power used; None under a hard threshold.
    """

    modules: pd.DataFrame
    eigengenes: pd.DataFrame
    soft_threshold: pd.DataFrame
    power: float | None

    TABLES: ClassVar[tuple[str, ...]] = (
        "modules",
        "eigengenes",
        "soft_threshold",
        *Concepts.TABLES,
    )

    def summary(self) -> list[str]:
        labels = self.modules["module"]
        sizes = labels[labels != 0].value_counts()
        found = f"{len(sizes)}, of {sizes.min():,} to {sizes.max():,} genes" if len(sizes) else "0"
        unassigned = f"{(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        return [f"Modules: {found}; {unassigned}", *super().summary()]


@dataclass(frozen=True, eq=False, repr=False)
class Study(Network, Modules):
    """The network and the modules of one expression table."""

    TABLES: ClassVar[tuple[str, ...]] = (*Network.TABLES, *Modules.TABLES)

    def summary(self) -> list[str]:
        return [*Network.summary(self), *Modules.summary(self)]
