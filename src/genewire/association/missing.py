"""Missing values, and the rule that all measures follow for them.

A pair of genes is measured on the samples where both are observed. It scores 0 if fewer than
`MIN_SHARED_SAMPLES` remain, or if either gene is constant on them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints, Mask, nonzero

MIN_SHARED_SAMPLES = 3

CONSTANT_SHARE = 1e-12
"""A gene that keeps less than this share of its variation is constant but for rounding."""


class MissingValues(NamedTuple):
    """Where values are missing. Gene i lacks ``samples[starts[i]:starts[i + 1]]``."""

    missing: Mask
    starts: Ints
    samples: Ints

    @classmethod
    def of(cls, values: Floats) -> MissingValues:
        missing = np.ascontiguousarray(np.isnan(values))
        starts = np.concatenate([[0], np.cumsum(missing.sum(axis=1))])
        return cls(missing, starts, np.flatnonzero(missing) % values.shape[1])

    def any_in(self, genes: slice) -> bool:
        return bool(self.starts[genes.stop] > self.starts[genes.start])

    def pairs_in(self, tile: Tile) -> tuple[Mask, Ints, Ints]:
        """Where in the tile either gene has a gap, and the two genes of each such entry."""
        rows, cols = (np.diff(self.starts[span.start : span.stop + 1]) > 0 for span in tile)
        affected = rows[:, None] | cols
        first, second = np.nonzero(affected)
        return affected, first + tile.rows.start, second + tile.cols.start


def unit_rows(values: Floats) -> Floats:
    """Rows centred and scaled to length 1 over their observed values; 0 where missing."""
    observed = ~np.isnan(values)
    rows = np.array(values, order="C")
    rows[~observed] = 0
    # Scaling first keeps squares from overflowing, and makes a constant row centre to exactly 0.
    rows /= nonzero(np.abs(rows).max(axis=1, keepdims=True))
    rows -= rows.sum(axis=1, keepdims=True) / nonzero(observed.sum(axis=1, keepdims=True))
    rows *= observed
    rows /= nonzero(np.linalg.norm(rows, axis=1, keepdims=True))
    return rows
