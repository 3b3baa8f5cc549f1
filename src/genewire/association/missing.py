"""Missing values, and the rule that all measures follow for them.

A pair of genes is measured on the samples where both are observed. It scores 0 if fewer than
`MIN_SHARED_SAMPLES` remain, or if either gene is constant on them.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints, Mask

MIN_SHARED_SAMPLES = 3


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
