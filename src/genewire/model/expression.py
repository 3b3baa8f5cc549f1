"""The labelled expression table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints
from genewire.model.record import Decision
from genewire.model.wording import counted

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False, repr=False)
class Labelled:
    """Expression values with unique gene and sample identifiers.

    Attributes
    ----------
    values
        Genes × samples; NaN where a value is missing.
    genes, samples
        The identifiers, as text.
    gene_annotation, sample_annotation
        What else the source says about each gene and each sample, indexed like them. Every
        cell is literal text, empty where nothing is said.
    source
        Where the table came from, for messages.
    decisions
        What was decided while reading it.
    """

    values: Any
    genes: pd.Index[str]
    samples: pd.Index[str]
    gene_annotation: pd.DataFrame
    sample_annotation: pd.DataFrame
    source: str
    decisions: tuple[Decision, ...] = ()

    def take(self, genes: Ints, samples: Ints) -> Self:
        """The genes and samples at these positions, in this order."""
        return replace(
            self,
            values=self._values_at(genes, samples),
            genes=self.genes[genes],
            samples=self.samples[samples],
            gene_annotation=self.gene_annotation.iloc[genes],
            sample_annotation=self.sample_annotation.iloc[samples],
        )

    def _values_at(self, genes: Ints, samples: Ints) -> Any:
        return self.values[np.ix_(genes, samples)]

    def __repr__(self) -> str:
        shape = f"{counted(len(self.genes), 'gene')} × {counted(len(self.samples), 'sample')}"
        return f"{type(self).__name__}: {shape} from {self.source}"


@dataclass(frozen=True, eq=False, repr=False)
class Expression(Labelled):
    """A table whose `values` are a read-only array. See `Labelled` for the attributes."""

    values: Floats

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def to_frame(self) -> pd.DataFrame:
        """The table with genes in rows."""
        return pd.DataFrame(self.values, self.genes.rename("gene"), self.samples, copy=True)


@dataclass(frozen=True, eq=False, repr=False)
class SparseExpression(Labelled):
    """A table whose `values` are a SciPy CSR array, as for single cells."""

    values: csr_array[np.float64]

    def _values_at(self, genes: Ints, samples: Ints) -> Any:
        return self.values[genes][:, samples]

    def to_dense(self) -> Expression:
        """The same table with its zeros written out, at 8 bytes a value."""
        fields: dict[str, Any] = vars(self) | {"values": self.values.toarray()}
        return Expression(**fields)


AnyExpression: TypeAlias = Expression | SparseExpression
