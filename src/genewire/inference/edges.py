"""Edges between genes that are given by position, and the integers by which they sort.

A *key* stands for a gene's association with a partner. A larger key is a stronger one or, at equal
strength, a partner at a lower position. From the top bit down, a key holds 0, the 31 bits of the
float32 magnitude, the inverted position and the sign. Key 0 stands for no partner.
"""

from dataclasses import dataclass, fields

import numpy as np

from genewire.model.arrays import Floats, Floats32, Ints, Mask

_LAST_POSITION = 2**31 - 1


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
    weight: Floats32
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


def key_of(values: Floats32, partners: Ints) -> Ints:
    magnitude = np.abs(values).view(np.int32).astype(np.int64)
    return magnitude << 32 | (_LAST_POSITION - partners) << 1 | (values < 0)


def strength_of(keys: Ints) -> Floats32:
    return (keys >> 32).astype(np.int32).view(np.float32)


def value_of(keys: Ints) -> Floats32:
    strength = strength_of(keys)
    return np.where(keys & 1, -strength, strength)


def partner_of(keys: Ints) -> Ints:
    return _LAST_POSITION - (keys >> 1 & _LAST_POSITION)


def pair_codes(first: Ints, second: Ints) -> Ints:
    """One integer for each pair, whichever gene is first. They sort by the lower position."""
    codes: Ints = np.minimum(first, second) << 32 | np.maximum(first, second)
    return codes
