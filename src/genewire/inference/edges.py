"""Edges between genes that are given by position."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from genewire.model.arrays import Floats, Ints, Mask, Singles


@dataclass(frozen=True)
class Edges:
    """One entry per edge, in any order.

    Attributes
    ----------
    weight
        Above 0; the higher, the better.
    sign
        1, −1, or 0 where there is none.
    directed
        Where False, source and target are interchangeable.
    confidence
        From 0 to 1, if the method has one.
    """

    source: Ints
    target: Ints
    weight: Singles
    sign: Ints
    directed: Mask
    confidence: Floats | None = None

    def __len__(self) -> int:
        return len(self.weight)

    def take(self, which: Ints | Mask | slice) -> Edges:
        columns = (getattr(self, field.name) for field in fields(self))
        return Edges(*(column[which] for column in columns if column is not None))

    def at_most(self, most: int | None) -> Edges:
        """The strongest edges, in any order; all are sorted only once, for the table."""
        return self if most is None else self.best(most)

    def best(self, most: int | None = None) -> Edges:
        """The strongest edges, best first. Lower positions win ties."""
        by_pair = np.argsort(self.source << 32 | self.target)
        # Positive floats sort as their bits do, and one sort of integers is the quickest.
        bits = self.weight[by_pair].astype(np.float32).view(np.int32).astype(np.int64)
        order = np.sort(-bits << 32 | np.arange(len(self)))[:most] & 0xFFFFFFFF
        return self.take(by_pair[order])
