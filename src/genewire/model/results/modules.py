"""Modules and their network concepts."""

from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Concepts(Result):
    """Network concepts: `concepts` by module and `gene_concepts` by gene."""

    concepts: pd.DataFrame
    gene_concepts: pd.DataFrame

    def summary(self) -> list[str]:
        values = self.concepts["factorizability"].dropna()
        parts = {
            "in modules (mean)": values[values.index != 0],
            "among unassigned genes": values[values.index == 0],
        }
        found = [f"{part.mean():.2f} {where}" for where, part in parts.items() if len(part)]
        return [f"Factorizability: {', '.join(found) or 'undefined'}"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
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

    def summary(self) -> list[str]:
        labels = self.modules["module"]
        sizes = labels[labels != 0].value_counts()
        found = f"{len(sizes)}, of {sizes.min():,} to {sizes.max():,} genes" if len(sizes) else "0"
        unassigned = f"{(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        return [f"Modules: {found}; {unassigned}", *super().summary()]
