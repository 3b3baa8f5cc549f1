"""The labelled expression matrix: as it was read, and as it is analysed."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints
from genewire.model.messages import Decision, Record, counted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type SparseFloats = csr_array[np.float64]

_ROWS_TO_JUDGE_BY = 200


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
        Where the matrix came from, for messages.
    decisions
        What was decided while reading it.
    """

    values: Any
    genes: pd.Index
    samples: pd.Index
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

    def take_genes(self, genes: Ints) -> Self:
        """The genes at these positions, in all samples."""
        return self.take(genes, np.arange(len(self.samples)))

    def _values_at(self, genes: Ints, samples: Ints) -> Any:
        return self.values[np.ix_(genes, samples)]

    def __repr__(self) -> str:
        shape = f"{counted(len(self.genes), 'gene')} × {counted(len(self.samples), 'sample')}"
        return f"{type(self).__name__}: {shape} from {self.source}"


@dataclass(frozen=True, eq=False, repr=False)
class Expression(Labelled):
    """An expression matrix as it was read. Its `values` are a read-only array, genes × samples.

    `genes` and `samples` are the identifiers; `gene_annotation` and `sample_annotation` hold what
    else the source says of them.
    """

    values: Floats

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    def to_frame(self) -> pd.DataFrame:
        """The matrix with genes in rows."""
        return pd.DataFrame(self.values, self.genes.rename("gene"), self.samples, copy=True)


@dataclass(frozen=True, eq=False, repr=False)
class SparseExpression(Labelled):
    """Like an `Expression`, but its `values` are a SciPy CSR array, as for single cells."""

    values: SparseFloats

    def _values_at(self, genes: Ints, samples: Ints) -> Any:
        return self.values[genes][:, samples]

    def to_dense(self) -> Expression:
        """The same matrix with its zeros written out, at 8 bytes a value."""
        labels = self.genes, self.samples, self.gene_annotation, self.sample_annotation
        return Expression(self.values.toarray(), *labels, self.source, self.decisions)


type AnyExpression = Expression | SparseExpression


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    """An expression matrix that is ready for analysis, as `prepare` returns it.

    Attributes
    ----------
    given
        The matrix as it was read or, if cells are pooled, the pools.
    analysed
        Its usable genes and samples, transformed and adjusted. The genes are sorted by identifier,
        so that the file's order cannot change a result.
    traits
        The sample metadata: a row for each given sample, and columns of numbers or text.
    adjusted
        The columns of `traits` that were regressed out.
    outlier_scores
        The scores by which outliers were dropped, if that was asked for.
    record
        The files, options and decisions that led to it. A later step's record takes them over.
    """

    given: AnyExpression
    analysed: Expression
    traits: pd.DataFrame
    adjusted: tuple[str, ...] = ()
    outlier_scores: pd.Series | None = None
    record: Record = field(default_factory=Record)

    def to_frame(self) -> pd.DataFrame:
        """The analysed values, with the genes in rows and in input order."""
        return self.analysed.to_frame().iloc[self.input_order(self.analysed.genes)]

    def input_order(self, genes: pd.Index) -> Ints:
        """The positions that put these genes in the order in which they were given."""
        return np.argsort(self.given.genes.get_indexer(genes))

    def __repr__(self) -> str:
        heading = repr(self.analysed).replace("Expression", "Prepared", 1)
        return "\n  ".join([heading, *map(str, self.record.decisions)])


def is_gene_matrix(source: object) -> bool:
    """Whether this is a symmetric DataFrame with the same names on both axes."""
    return (
        isinstance(source, pd.DataFrame)
        and not source.empty
        and source.index.equals(source.columns)
        and all(dtype.kind in "biuf" for dtype in source.dtypes)
        and np.allclose(
            source.iloc[:_ROWS_TO_JUDGE_BY],
            source.T.iloc[:_ROWS_TO_JUDGE_BY],
            atol=1e-6,
            equal_nan=True,
        )
    )
