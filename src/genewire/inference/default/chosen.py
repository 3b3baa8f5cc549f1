"""A last look at the chosen pairs, for what their confidence and direction need."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.inference.default.evidence import Evidence
from genewire.inference.default.profiles import batches
from genewire.inference.selection import Scored
from genewire.model.arrays import Ints, Mask, Singles

_CLEAR = 2**2
"""The squared z-score from which a response or a lead in time counts."""


def describe(evidence: Evidence, entries: Scored, engine: Engine) -> tuple[Singles, Mask]:
    """Each entry's plain evidence, and whether perturbation or time shows its direction."""
    plain, leads = np.empty(len(entries.rows), np.float32), np.empty(len(entries.rows), bool)
    parts = batches(len(evidence.values))
    for _, (within, *found) in engine.map(_describe, (evidence, entries), parts):
        plain[within], leads[within] = found
    return plain, leads


def _describe(shared: tuple[Evidence, Scored], batch: slice) -> tuple[Ints, Singles, Mask]:
    evidence, entries = shared
    within = np.flatnonzero((entries.cols >= batch.start) & (entries.cols < batch.stop))
    cells = entries.rows[within], entries.cols[within] - batch.start
    rows, own = evidence.targets(batch), evidence.places[batch]
    return within, evidence.plain(rows, own)[cells], evidence.precedence(rows, own)[cells] >= _CLEAR
