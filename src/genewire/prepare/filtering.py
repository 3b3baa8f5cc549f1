"""Setting aside the genes and samples that cannot be correlated."""

import math

import numpy as np

from genewire.model.arrays import Floats, Mask
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted

MIN_SAMPLES = 4
MIN_GENES = 2

_DETECTED_SHARE = 0.05

_CONSTANT_SPREAD = 1e-10
"""A gene is constant if its standard deviation is at most this share of the largest value."""


def keep_usable(expression: Expression, journal: Journal) -> Expression:
    """WGCNA's rule: set aside genes and samples in turn, until all that remain are usable."""
    _require(expression, len(expression.samples), MIN_SAMPLES, "sample")
    missing = np.isnan(expression.values)
    genes, samples = np.ones(len(missing), bool), np.ones(missing.shape[1], bool)
    constant = ~genes
    while genes.any() and samples.any():
        usable_genes = genes & _mostly_present(missing[:, samples], MIN_SAMPLES)
        constant[usable_genes] = _is_constant(expression.values[np.ix_(usable_genes, samples)])
        usable_genes &= ~constant
        usable_samples = samples & _mostly_present(missing[usable_genes].T, 1)
        if (usable_genes == genes).all() and (usable_samples == samples).all():
            break
        genes, samples = usable_genes, usable_samples

    why = " that vary and have more than half of their values"
    _require(expression, int(genes.sum()), MIN_GENES, "gene", "" if genes.all() else why)
    _require(expression, int(samples.sum()), MIN_SAMPLES, "sample", " with most of their values")
    for topic, aside, noun, reason in (
        ("constant_genes", expression.genes[constant], "gene", "constant"),
        ("incomplete_genes", expression.genes[~genes & ~constant], "gene", "too incomplete"),
        ("incomplete_samples", expression.samples[~samples], "sample", "too incomplete"),
    ):
        if len(aside):
            message = f"Set aside as {reason}: {counted(len(aside), noun)} ({a_few(aside)})."
            journal.decide(topic, list(aside), message)
    if genes.all() and samples.all():
        return expression
    return expression.take(np.flatnonzero(genes), np.flatnonzero(samples))


def keep_detected(counts: Expression, journal: Journal) -> Expression:
    """Set aside rarely seen genes: two with a read in the same one sample correlate perfectly."""
    samples = len(counts.samples)
    needed = max(min(MIN_SAMPLES, samples // 2), math.ceil(_DETECTED_SHARE * samples))
    detected = np.count_nonzero(counts.values > 0, axis=1) >= needed
    if len(aside := counts.genes[~detected]):
        message = (
            f"Set aside as having reads in fewer than {needed:,} samples: "
            f"{counted(len(aside), 'gene')} ({a_few(aside)})."
        )
        journal.decide("undetected_genes", list(aside), message, "--transform")
    return counts.take(np.flatnonzero(detected), np.arange(samples))


def _mostly_present(missing: Mask, at_least: int) -> Mask:
    present = missing.shape[1] - missing.sum(axis=1)
    enough: Mask = (2 * present > missing.shape[1]) & (present >= at_least)
    return enough


def _is_constant(values: Floats) -> Mask:
    largest = np.nanmax(np.abs(values), initial=np.finfo(float).tiny)
    constant: Mask = np.nanstd(values / largest, axis=1, ddof=1) <= _CONSTANT_SPREAD
    return constant


def _require(expression: Expression, found: int, needed: int, noun: str, which: str = "") -> None:
    if found < needed:
        raise GenewireError(
            f"{expression.source}: too few {noun}s. At least {needed} are needed{which}, and the "
            f"table has {found}. Check the table, and that --genes-in is right."
        )
