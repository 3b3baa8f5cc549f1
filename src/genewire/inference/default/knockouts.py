"""How far each gene moves in the samples where a regulator was perturbed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genewire.association.gaps import nonzero
from genewire.model.arrays import Floats, Ints, Singles

_SCREEN = 10
"""With this many genes perturbed, their samples are one another's controls."""


@dataclass(frozen=True)
class Knockouts:
    """Gene ``genes[k]`` was perturbed in ``samples[k]``; the pairs are sorted by gene."""

    genes: Ints
    samples: Ints
    controls: Ints

    @classmethod
    def of(cls, genes: Ints, samples: Ints, all_samples: int) -> Self:
        genes, samples = np.unique([genes, samples], axis=1)
        is_screen = min(len(np.unique(genes)), len(np.unique(samples))) >= _SCREEN
        return cls(genes, samples, np.unique(samples) if is_screen else np.arange(all_samples))

    def undo(self, rows: Floats, batch: slice) -> None:
        """Give each gene its median where it was itself perturbed: no regulator did that."""
        within = slice(*np.searchsorted(self.genes, [batch.start, batch.stop]))
        perturbed, which = np.unique(self.genes[within] - batch.start, return_inverse=True)
        rows[perturbed[which], self.samples[within]] = np.median(rows[perturbed], axis=1)[which]

    def responses(self, rows: Floats) -> tuple[Ints, Singles]:
        """The perturbed genes, and perturbed genes × rows: the squared z-score of each shift."""
        controls = rows[:, self.controls]
        shifts = rows[:, self.samples] - np.median(controls, axis=1, keepdims=True)
        genes, starts, replicates = np.unique(self.genes, return_index=True, return_counts=True)
        variances = np.where(np.ptp(controls, axis=1) > 0, controls.var(axis=1), 0)
        squares = np.add.reduceat(shifts, starts, axis=1).T ** 2 / replicates[:, None]
        return genes, (squares / nonzero(variances)).astype(np.float32)
