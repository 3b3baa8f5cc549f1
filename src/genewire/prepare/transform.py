"""Putting counts and other unlogged values on a log scale."""

from dataclasses import replace

import numpy as np

from genewire.model.arrays import Floats
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal

_LARGEST_LOG_VALUE = 100
_SKEW_OF_UNLOGGED = 10
"""Unlogged expression has a long tail: its largest value is this many medians or more."""

_DESCRIPTIONS = {
    "none": "Values are used as they are",
    "log2": "Values are transformed to log2(x + 1)",
    "counts": "Samples are scaled to equal totals, then transformed to log2(x + 1)",
}


def choose_transform(expression: Expression, choice: str, journal: Journal) -> str:
    """Settle ``auto``, and check that the transform applies."""
    values, reason = expression.values, "as given"
    if choice == "auto":
        choice, reason = _recognise(values)
    journal.decide("transform", choice, f"{_DESCRIPTIONS[choice]}: {reason}.", "--transform")
    if choice != "none" and (values < 0).any():
        gene, sample = np.argwhere(values < 0)[0]
        raise GenewireError(
            f"{expression.source}: gene {expression.genes[gene]!r} is negative in sample "
            f"{expression.samples[sample]!r}, so --transform {choice} does not apply. Use none."
        )
    return choice


def transform(expression: Expression, choice: str) -> Expression:
    """Apply ``log2`` or ``counts``."""
    values = expression.values
    if choice == "counts":
        totals = np.nansum(values, axis=0)
        values = values * (totals.mean() / np.where(totals > 0, totals, np.nan))
    return replace(expression, values=np.log2(values + 1))


def _recognise(values: Floats) -> tuple[str, str]:
    largest = np.nanmax(values, initial=0)
    if (values < 0).any():
        return "none", "some are negative, as logarithms and ratios are"
    if largest <= _LARGEST_LOG_VALUE or largest < _SKEW_OF_UNLOGGED * np.nanmedian(values):
        return "none", "they lack the long tail of unlogged expression"
    if np.array_equal(values, np.round(values), equal_nan=True):
        return "counts", f"they look like counts, whole numbers up to {largest:,.0f}"
    return "log2", f"they look unlogged, with a long tail up to {largest:,.0f}"
