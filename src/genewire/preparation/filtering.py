"""Setting aside the genes and samples that cannot be correlated."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.selection import Selection

MIN_SAMPLES = 4
MIN_GENES = 2

_SEEN_SHARE, _SEEN_ENOUGH = 0.05, 50

_CONSTANT_RANGE = 1e-10
"""A gene is constant if its range is at most this share of the table's largest value."""


def keep_usable(selection: Selection, journal: Journal) -> Selection:
    """WGCNA's rule: set aside genes and samples in turn, until all that remain are usable."""
    require(selection, len(selection.samples), MIN_SAMPLES, "sample")
    require(selection, len(selection.genes), MIN_GENES, "gene")
    kept, constant = selection, np.empty(0, np.int64)
    while True:
        present, lowest, highest = kept.by_gene(_extent)
        complete = _mostly_present(present, len(kept.samples), MIN_SAMPLES)
        largest = np.abs([lowest[complete], highest[complete]]).max(initial=0)
        flat = complete & (highest / 2 - lowest / 2 <= _CONSTANT_RANGE / 2 * largest)
        gaps = (present[complete & ~flat] < len(kept.samples)).any()
        constant, kept = np.append(constant, kept.genes[flat]), kept.with_genes(complete & ~flat)
        why = " that vary and have more than half of their values"
        require(kept, len(kept.genes), MIN_GENES, "gene", why)
        if not gaps or (usable := _usable_samples(kept)).all():
            break
        kept = kept.with_samples(usable)
        require(kept, len(kept.samples), MIN_SAMPLES, "sample", " with most of their values")

    genes, samples = selection.table.genes, selection.table.samples
    gone = selection.genes[~np.isin(selection.genes, np.append(kept.genes, constant))]
    report("constant_genes", genes[constant], "gene", "constant", journal)
    report("incomplete_genes", genes[gone], "gene", "too incomplete", journal)
    gone = np.setdiff1d(selection.samples, kept.samples)
    report("incomplete_samples", samples[gone], "sample", "too incomplete", journal)
    return kept


class Floor(NamedTuple):
    """The `value` that a gene must reach (or, if 0, pass), and in what `share` of the samples."""

    value: float
    share: float = _SEEN_SHARE


def keep_expressed(selection: Selection, floor: Floor, journal: Journal) -> Selection:
    """Set aside rarely seen genes: two with a read in the same one sample correlate perfectly."""
    least, share = floor
    table, samples = selection.table, len(selection.samples)
    needed = max(min(MIN_SAMPLES, samples // 2), min(math.ceil(share * samples), _SEEN_ENOUGH))
    seen = table.values >= least if least else table.values > 0
    if samples < len(table.samples):
        seen = seen[:, selection.samples]
    expressed = seen.sum(axis=1)[selection.genes] >= needed
    level = f"a count of {least:g} or more" if least else "any expression"
    why = f"having {level} in fewer than {counted(needed, 'sample')}"
    advice = f" with {level} in {counted(needed, 'sample')} (--min-count 0 keeps all)"
    require(selection, int(expressed.sum()), MIN_GENES, "gene", advice)
    aside = table.genes[selection.genes[~expressed]]
    report("undetected_genes", aside, "gene", why, journal, "--min-count")
    return selection.with_genes(expressed)


def keep_most_variable(selection: Selection, count: int, journal: Journal) -> Selection:
    """Exact ties go to the earlier identifier."""
    if count >= len(selection.genes):
        return selection
    variances = selection.by_gene(lambda block: np.nanvar(block, axis=1, ddof=1))
    message = f"Kept the {count:,} most variable of {counted(len(variances), 'gene')}."
    journal.decide("top_genes", count, message, "--top-genes")
    return selection.with_genes(np.sort(np.argsort(-variances, kind="stable")[:count]))


def drop_samples(
    selection: Selection, aside: Mask, topic: str, why: str, journal: Journal, option: str | None
) -> Selection:
    """`aside` marks samples of the whole table."""
    aside = aside[selection.samples]
    kept = selection.with_samples(~aside)
    if aside.any():
        require(kept, len(kept.samples), MIN_SAMPLES, "sample", f" besides those {why}")
    names = selection.table.samples[selection.samples[aside]]
    report(topic, names, "sample", why, journal, option)
    return kept


def report(
    topic: str,
    aside: Collection[str],
    noun: str,
    why: str,
    journal: Journal,
    option: str | None = None,
) -> None:
    if len(aside):
        message = f"Set aside as {why}: {counted(len(aside), noun)} ({a_few(aside)})."
        journal.decide(topic, list(aside), message, option)


def require(selection: Selection, found: int, needed: int, noun: str, which: str = "") -> None:
    if found < needed:
        raise GenewireError(
            f"{selection.table.source}: too few {noun}s. At least {needed} are needed{which}, and "
            f"the table has {found}. Check the table, and that --genes-in is right."
        )


def _extent(block: Floats) -> Floats:
    present = block.shape[1] - np.count_nonzero(np.isnan(block), axis=1)
    return np.array([present, np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)])


def _usable_samples(selection: Selection) -> Mask:
    present = np.zeros(len(selection.samples), np.int64)
    for block in selection.blocks():
        present += np.count_nonzero(~np.isnan(block), axis=0)
    return _mostly_present(present, len(selection.genes), 1)


def _mostly_present(present: Floats | Ints, total: int, at_least: int) -> Mask:
    return (2 * present > total) & (present >= at_least)
