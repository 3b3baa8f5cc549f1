"""Samples in time order, and the profiles that segments and lags compare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Floats, Ints, Singles

END = -1


class Steps(NamedTuple):
    """Pairs of samples from one series, by position."""

    earlier: Ints
    later: Ints


@dataclass(frozen=True)
class Timeline:
    """For each sample, the position of the next one in its series, or `END`."""

    following: Ints

    def steps(self, lag: int = 1) -> Steps:
        """The samples that lie `lag` points apart."""
        earlier = later = np.arange(len(self.following))
        for _ in range(min(lag, len(self.following))):
            goes_on = self.following[later] != END
            earlier, later = earlier[goes_on], self.following[later[goes_on]]
        return Steps(earlier, later)

    def restricted_to(self, samples: Ints) -> Timeline:
        """The timeline of these samples alone. A series breaks where one is left out."""
        position = np.full(len(self.following) + 1, END)
        position[samples] = np.arange(len(samples))
        return Timeline(position[self.following[samples]])


class Profiles(NamedTuple):
    """What is measured. Under a lag, `values` holds every gene twice: leading, then following."""

    values: Floats
    lagged: bool

    @classmethod
    def of(cls, values: Floats, timeline: Timeline, segments: bool, lag: int) -> Profiles:
        if segments:
            earlier, later = timeline.steps()
            values = np.sign(values[:, later] - values[:, earlier])
            timeline = timeline.restricted_to(earlier)
        if lag:
            values = np.vstack([values[:, samples] for samples in timeline.steps(lag)])
        return cls(values, lag > 0)

    @property
    def offset(self) -> int:
        """How far below a gene's leading profile its following one lies."""
        return len(self.values) // 2 if self.lagged else 0


@dataclass(frozen=True)
class Lagged:
    """A matrix that is *not* symmetric: entry (i, j) ties gene i now to gene j later.

    `stacked` is the measure of lagged `Profiles`.
    """

    stacked: TiledMatrix

    @property
    def size(self) -> int:
        return self.stacked.size // 2

    @property
    def costly(self) -> bool:
        return self.stacked.costly

    def block(self, tile: Tile) -> Singles:
        later = slice(tile.cols.start + self.size, tile.cols.stop + self.size)
        return self.stacked.block(Tile(tile.rows, later))
