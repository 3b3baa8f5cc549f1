"""Telling counts, other unlogged values and logarithms apart, and putting them on a log scale."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from genewire.compute.tiles import spans
from genewire.model.arrays import Floats, Mask
from genewire.model.expression import Labelled
from genewire.model.messages import GenewireError, Journal
from genewire.preparation.filtering import BLOCK_VALUES, Selection

GENOME_SCALE = 100
"""With fewer genes than this, the genes say too little about their samples' depth."""

WELL_COUNTED = 10

_USUAL_LOG_VALUE, _LARGEST_LOG_VALUE = 30, 100
_STRAY_SHARE, _BACKGROUND_SHARE = 0.05, 0.4
_SKEW_OF_UNLOGGED = 10
"""Unlogged expression has a long tail: its largest value is this many medians or more."""

_WHOLE_SHARE_OF_ESTIMATES = 0.2
"""Salmon and RSEM give whole numbers for genes with no shared reads. Rounding gives 10% at most."""

_EQUAL_TOTALS, _UNEQUAL_TOTALS = 1.02, 1.5
_ABOVE_PER_MILLION = 2e6

_DESCRIPTIONS = {
    "none": "Values are used as they are",
    "log2": "Values are transformed to log2(x + 1)",
    "counts": "Values are normalised for library size, then transformed to log2(x + 1)",
}


class Survey(NamedTuple):
    """What one pass over a table tells.

    `whole` and `zeros` are shares, of the values other than 0 and of all. `typical` is the median
    of the values other than 0, rounded down, from 1 to `WELL_COUNTED`.
    """

    smallest: float
    largest: float
    observed: int
    whole: float
    zeros: float
    typical: int


def survey(table: Labelled) -> Survey:
    smallest = largest = 0.0
    whole, missing, histogram = 0, 0, np.zeros(WELL_COUNTED + 1, int)
    for chunk in _stored(table):
        absent = np.isnan(chunk)
        values = chunk[(chunk != 0) & ~absent]
        smallest, largest = values.min(initial=smallest), values.max(initial=largest)
        whole += int(np.count_nonzero(values == np.floor(values)))
        missing += int(np.count_nonzero(absent))
        capped = values.clip(1, WELL_COUNTED).astype(int)
        histogram += np.bincount(capped, minlength=len(histogram))
    observed, nonzero = len(table.genes) * len(table.samples) - missing, int(histogram.sum())
    typical = max(1, int(np.searchsorted(histogram.cumsum(), nonzero / 2)))
    shares = whole / max(nonzero, 1), 1 - nonzero / max(observed, 1)
    return Survey(smallest, largest, observed, *shares, typical)


def library_sizes(table: Labelled) -> Floats:
    values = table.values
    if isinstance(values, np.ndarray):
        sums: Floats = values.sum(axis=0, where=~np.isnan(values))
        return sums
    reads = np.nan_to_num(values.data) if np.isnan(values.data).any() else values.data
    return np.bincount(values.indices, reads, len(table.samples)).astype(float)


def recognise(table: Labelled, found: Survey) -> tuple[str, str]:
    """The transform that suits the values, and why."""
    if found.whole < 1 and max(found.largest, -found.smallest) > _LARGEST_LOG_VALUE:
        _refuse_strays(table, found)
    many_genes, up_to = len(table.genes) >= GENOME_SCALE, f"up to {found.largest:,.0f}"
    if is_background_subtracted(table, found):
        return "log2", f"they look unlogged, with a long tail {up_to}"
    if found.smallest < 0:
        return "none", "some are negative, as logarithms and ratios are"
    long_tail = _has_long_tail(table, found)
    not_codes = found.largest > 2 * WELL_COUNTED or (found.zeros > 0.5 and found.largest > 2)
    if found.whole == 1 and (long_tail or (many_genes and not_codes)):
        return "counts", f"they look like counts, whole numbers {up_to}"
    if not long_tail:
        return "none", "they lack the long tail of unlogged expression"
    totals = library_sizes(table)
    spread = totals.max() / totals[totals > 0].min()
    if many_genes and spread > _EQUAL_TOTALS:
        deep = found.zeros > 0 and np.median(totals) > _ABOVE_PER_MILLION
        if found.whole >= _WHOLE_SHARE_OF_ESTIMATES or deep or spread > _UNEQUAL_TOTALS:
            return "counts", f"they look like estimated counts, {up_to}, with unequal totals"
    return "log2", f"they look unlogged, with a long tail {up_to}"


def is_background_subtracted(table: Labelled, found: Survey) -> bool:
    """Whether the values are unlogged, though the correction of background left some below 0."""
    return (
        -found.largest / 2 < found.smallest < 0
        and _has_long_tail(table, found)
        and _count(table, lambda values: values < 0) < _BACKGROUND_SHARE * found.observed
    )


def _has_long_tail(table: Labelled, found: Survey) -> bool:
    high = found.largest / _SKEW_OF_UNLOGGED
    return (
        found.largest > _LARGEST_LOG_VALUE
        and _count(table, lambda values: values > high) <= found.observed / 2
    )


def _refuse_strays(table: Labelled, found: Survey) -> None:
    """A tail thins out. Values that stand apart from logarithms are faults, and tell no scale."""
    far = _count(table, lambda values: abs(values) > _LARGEST_LOG_VALUE)
    near = _count(table, lambda values: abs(values) > _USUAL_LOG_VALUE) - far
    if near < far / 2 and far < _STRAY_SHARE * found.observed * (1 - found.zeros):
        gene, sample = (axis[0] for axis in (abs(table.values) > _LARGEST_LOG_VALUE).nonzero())
        raise GenewireError(
            f"{table.source}: the values look like logarithms, but {table.genes[gene]!r} is "
            f"{table.values[gene, sample]:g} in sample {table.samples[sample]!r} ({far:,} such in "
            "all). Correct it, write NA if it is missing, or list a column of annotation in "
            "--annotation. If it is right, give --transform."
        )


def _count(table: Labelled, test: Callable[[Floats], Mask]) -> int:
    return sum(int(np.count_nonzero(test(chunk))) for chunk in _stored(table))


def _stored(table: Labelled) -> Iterator[Floats]:
    """The values in chunks, without the zeros that a sparse table leaves out."""
    values = table.values if isinstance(table.values, np.ndarray) else table.values.data[:, None]
    step = max(1, BLOCK_VALUES // values.shape[1])
    return (values[part].ravel() for part in spans(len(values), step))


def choose_transform(table: Labelled, found: Survey, choice: str, journal: Journal) -> str:
    """Settle ``auto``, and check that the transform applies."""
    choice, reason = recognise(table, found) if choice == "auto" else (choice, "as given")
    takes_negatives = choice == "none" or (
        choice == "log2" and is_background_subtracted(table, found)
    )
    if found.smallest < 0 and not takes_negatives:
        genes, samples = (table.values < 0).nonzero()
        raise GenewireError(
            f"{table.source}: gene {table.genes[genes[0]]!r} is negative in sample "
            f"{table.samples[samples[0]]!r}, so --transform {choice} does not apply. Use none."
        )
    journal.decide("transform", choice, f"{_DESCRIPTIONS[choice]}: {reason}.", "--transform")
    if choice == "log2" and found.smallest < 0:
        message = f"Negative values, down to {found.smallest:.4g}, count as 0."
        journal.warn("negative_values", found.smallest, message, "--transform")
    return choice


def transformed(selection: Selection, choice: str, journal: Journal) -> Selection:
    if choice == "none":
        return selection
    factors = size_factors(selection, journal) if choice == "counts" else 1.0
    return selection.then(lambda block: np.log2(block.clip(0) / factors + 1))


def size_factors(counts: Selection, journal: Journal) -> Floats:
    """By the median of ratios (Anders and Huber 2010) or, where zeros prevent that, by totals."""
    samples = len(counts.samples)
    enough = np.flatnonzero((counts.table.values > 0).sum(axis=1) >= samples)
    blocks = replace(counts, genes=enough).blocks()
    logs = [np.log(block[(block > 0).all(axis=1)]) for block in blocks]
    factors: Floats
    if (genes := sum(map(len, logs))) >= GENOME_SCALE:
        ratios = np.vstack([block - block.mean(axis=1, keepdims=True) for block in logs])
        factors = np.exp(np.median(ratios, axis=0, overwrite_input=True))
        method, how = "median_of_ratios", f"the median of ratios over {genes:,} genes"
    else:
        factors = library_sizes(counts.table)[counts.samples]
        factors /= factors.mean()
        method, how = "totals", f"totals, as under {GENOME_SCALE} genes have reads in every sample"
    message = f"Size factors run from {factors.min():.2g} to {factors.max():.3g}, by {how}."
    journal.decide("size_factors", method, message, "--transform")
    return factors
