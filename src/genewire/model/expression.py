"""The labelled expression table."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints
from genewire.model.record import Decision
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False)
class Expression:
    """Expression values with unique gene and sample identifiers.

    Attributes
    ----------
    values
        Genes × samples, read-only; NaN where a value is missing.
    genes, samples
        The identifiers, as text.
    gene_annotation, sample_annotation
        What else the source says about each gene and each sample, indexed like them.
    source
        Where the table came from, for messages.
    decisions
        What was decided while reading it.
    """

    values: Floats
    genes: pd.Index[str]
    samples: pd.Index[str]
    gene_annotation: pd.DataFrame
    sample_annotation: pd.DataFrame
    source: str
    decisions: tuple[Decision, ...] = ()

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def take(self, genes: Ints, samples: Ints) -> Expression:
        """The genes and samples at these positions, in this order."""
        return replace(
            self,
            values=self.values[np.ix_(genes, samples)],
            genes=self.genes[genes],
            samples=self.samples[samples],
            gene_annotation=self.gene_annotation.iloc[genes],
            sample_annotation=self.sample_annotation.iloc[samples],
        )

    def to_frame(self) -> pd.DataFrame:
        """The table with genes in rows."""
        return pd.DataFrame(self.values, self.genes.rename("gene"), self.samples, copy=True)

    def __repr__(self) -> str:
        shape = f"{counted(len(self.genes), 'gene')} × {counted(len(self.samples), 'sample')}"
        return f"Expression: {shape} from {self.source}"
