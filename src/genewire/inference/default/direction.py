"""Which edges perturbations or time give a direction."""

import numpy as np

from genewire.inference.default.evidence import Evidence
from genewire.inference.default.profiles import batches
from genewire.inference.problem import Problem
from genewire.inference.selection import Scored
from genewire.model.arrays import Ints, Mask

_CLEAR = 2**2
"""The squared z-score from which a response or a lead in time counts."""


def shown_to_lead(evidence: Evidence, entries: Scored, problem: Problem) -> Mask:
    """For entries of regulators × genes, whether perturbation or time shows the direction."""
    leads = np.zeros(len(entries.scores), bool)
    if evidence.changes is not None or evidence.knockouts is not None:
        parts = batches(len(evidence.values))
        for _, found in problem.engine.map(_leading, (evidence, entries), parts):
            leads[found] = True
    return leads


def _leading(shared: tuple[Evidence, Scored], batch: slice) -> Ints:
    evidence, (rows, cols, _) = shared
    within = np.flatnonzero((cols >= batch.start) & (cols < batch.stop))
    squares = evidence.precedence(evidence.targets(batch), evidence.places[batch])
    is_clear: Mask = squares[rows[within], cols[within] - batch.start] >= _CLEAR
    return within[is_clear]
