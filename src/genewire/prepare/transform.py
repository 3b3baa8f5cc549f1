"""Putting counts and other unlogged values on a log scale."""

from dataclasses import replace

import numpy as np

from genewire.model.arrays import Floats
from genewire.model.errors import GenewireError
from genewire.model.expression import Labelled
from genewire.model.record import Journal
from genewire.prepare.scale import (
    GENOME_SCALE,
    Survey,
    is_background_subtracted,
    library_sizes,
    recognise,
)
from genewire.prepare.selection import Selection

_DESCRIPTIONS = {
    "none": "Values are used as they are",
    "log2": "Values are transformed to log2(x + 1)",
    "counts": "Values are normalised for library size, then transformed to log2(x + 1)",
}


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
