"""A dense or sparse matrix that comes with its labels."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.io.limits import check_memory, check_shape
from genewire.io.vocabulary import Words
from genewire.model.errors import GenewireError
from genewire.model.expression import AnyExpression, Expression, SparseExpression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

_FEATURE_TYPE = Words(r"featuretypes?")
_GENE_EXPRESSION = "Gene Expression"


def labelled_matrix(
    values: Any,
    genes: pd.DataFrame,
    samples: pd.DataFrame,
    source: str,
    journal: Journal,
    genes_in: str,
    reason: str,
) -> AnyExpression:
    """A copy of the values, labelled by the indexes of `genes` and `samples`. Sparse stays so."""
    check_shape(len(genes), len(samples), source)
    is_sparse = hasattr(values, "tocsr")
    check_memory((12 if is_sparse else 8) * values.size, source)
    genes, samples = (
        about.set_axis(pd.Index(list(map(str, about.index)))) for about in (genes, samples)
    )
    labels = genes.index, samples.index, genes, samples, source
    values = values if is_sparse else np.asarray(values)
    values = values if genes_in == "rows" else values.T
    table: AnyExpression
    if is_sparse:
        from scipy.sparse import csr_array

        table = SparseExpression(csr_array(values).astype(float), *labels)
        table.values.sum_duplicates()
    else:
        table = Expression(np.array(values, float, order="C"), *labels)
    _check_finite(table)
    report_shape(table, genes_in, reason, journal)
    return _only_gene_expression(table, journal)


def report_shape(table: AnyExpression, genes_in: str, reason: str, journal: Journal) -> None:
    shape = f"{counted(len(table.genes), 'gene')} × {counted(len(table.samples), 'sample')}"
    message = f"Read {shape}. The genes are in {genes_in}: {reason}."
    journal.decide("orientation", genes_in, message, "--genes-in")


def _check_finite(table: AnyExpression) -> None:
    values: Any = table.values
    if np.isinf(values if isinstance(table, Expression) else values.data).any():
        genes, samples = (abs(values) > np.finfo(float).max).nonzero()
        raise GenewireError(
            f"{table.source}: gene {table.genes[genes[0]]!r} is infinite in sample "
            f"{table.samples[samples[0]]!r}. If it is the logarithm of 0, add a pseudocount."
        )


def _only_gene_expression(table: AnyExpression, journal: Journal) -> AnyExpression:
    """Cell Ranger lists antibodies, guides and peaks among the genes."""
    for name, kinds in table.gene_annotation.items():
        if str(name) in _FEATURE_TYPE and 0 < (is_gene := kinds == _GENE_EXPRESSION).mean() < 1:
            others = sorted(set(kinds[~is_gene]))
            message = f"Set aside {counted(sum(~is_gene), 'feature')} of type {a_few(others)}."
            journal.decide("feature_types", others, message)
            return table.take(np.flatnonzero(is_gene), np.arange(len(table.samples)))
    return table
