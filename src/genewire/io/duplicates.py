"""Rows that share a gene's identifier become one."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genewire.io.options import ReadOptions
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.expression import AnyExpression, Expression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

_RULES = {
    "highest": "the row with the highest mean is kept",
    "sum": "the rows are summed",
    "mean": "the rows are averaged",
}
_MOST_ROWS_PER_GENE = 10
"""On average. Labels that repeat more than this are chromosomes or the like."""


def collapse_duplicates(
    table: AnyExpression, options: ReadOptions, journal: Journal
) -> AnyExpression:
    if table.genes.is_unique:
        return table
    if len(table.samples) == 1:
        raise GenewireError(
            f"{table.source} has one column of values, and genes repeat: it seems to have a row "
            "for each gene and sample. Pivot it, so that each sample is a column."
        )
    groups, genes = pd.factorize(table.genes)
    repeated = list(genes[np.bincount(groups) > 1])
    rule = options.duplicates or "highest"
    is_implausible = len(groups) > _MOST_ROWS_PER_GENE * len(genes)
    if rule == "refuse" or (is_implausible and options.duplicates is None):
        raise GenewireError(
            f"{table.source}: {len(groups):,} rows have only {counted(len(genes), 'identifier')}, "
            f"since {a_few(repeated)} repeat. Name another column in --gene-ids, or merge the rows "
            "with --duplicates highest, sum or mean."
        )
    message = (
        f"{counted(len(repeated), 'gene')} had several rows ({a_few(repeated)}): {_RULES[rule]}, "
        f"which leaves {counted(len(genes), 'gene')}."
    )
    journal.decide("duplicates", rule, message, "--duplicates")
    collapsed = table.take(_highest(table, groups), np.arange(len(table.samples)))
    if rule == "highest":
        return collapsed
    return replace(collapsed, values=_combined(table, groups, average=rule == "mean"))


def _highest(table: AnyExpression, groups: Ints) -> Ints:
    """Each group's best row. One that lacks half its values comes last."""
    values, present = _filled(table)
    samples = len(table.samples)
    counts = np.full(len(groups), samples) if present is None else present.sum(axis=1)
    means = values.sum(axis=1) / np.maximum(counts, 1)
    # Equal means are told apart by the values, so that the order of the rows does not matter.
    tilts = (values * np.sqrt(np.arange(1, samples + 1))).sum(axis=1)
    order = np.lexsort((-tilts, -means, 2 * counts <= samples, groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def _combined(table: AnyExpression, groups: Ints, average: bool) -> Any:
    """Sums or means of the values that are present."""
    from scipy.sparse import csr_array, diags_array

    values, present = _filled(table)
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    if present is None:
        shares = 1 / np.bincount(groups) ** float(average)
        return csr_array(diags_array(shares) @ members @ values)
    counts = members @ present
    return members @ values / np.where(counts > 0, counts ** float(average), np.nan)


def _filled(table: AnyExpression) -> tuple[Any, Any]:
    """The values with 0 for those missing, and which are present; None if the table is sparse."""
    if not isinstance(table, Expression):
        return table.values, None
    present = ~np.isnan(table.values)
    return np.where(present, table.values, 0), present
