"""A last look at the chosen pairs, for what their confidence and direction need."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.inference.default.evidence import Evidence
from genewire.inference.selection import Scored
from genewire.model.arrays import Ints, Mask, Singles

_CLEAR = 2**2
"""The squared z-score from which a response or a lead in time counts."""


def describe(evidence: Evidence, entries: Scored, engine: Engine) -> tuple[Singles, Mask]:
    """Each entry's plain evidence, and whether perturbation or time shows its direction.

    The entries must come batch by batch, as `select` leaves them.
    """
    parts = evidence.batches()
    ends = np.searchsorted(entries.cols, [batch.stop for batch in parts[:-1]])
    items = zip(parts, np.split(entries.rows, ends), np.split(entries.cols, ends), strict=True)
    plain, leads = zip(*(found for _, found in engine.map(_describe, evidence, items)), strict=True)
    return np.concatenate(plain), np.concatenate(leads)


def _describe(evidence: Evidence, item: tuple[slice, Ints, Ints]) -> tuple[Singles, Mask]:
    batch, regulators, targets = item
    cells = regulators, targets - batch.start
    rows, own = evidence.targets(batch), evidence.places[batch]
    return evidence.plain(rows, own)[cells], evidence.precedence(rows, own)[cells] >= _CLEAR
