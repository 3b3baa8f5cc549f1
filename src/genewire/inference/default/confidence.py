"""False discovery rates, from the same evidence computed for shuffled targets."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genewire.inference.default.evidence import Evidence
from genewire.inference.default.ridge import NO_REGULATOR
from genewire.model.arrays import Floats, Ints, Singles

_SHUFFLED_TARGETS = 2048
"""A smaller table is shuffled several times, to give this many."""

_MOST_SHUFFLES = 64
_DROPPED_BITS = 17
"""A float32 without them keeps 6 bits of its fraction: 64 bins to each doubling."""

BINS = 2 ** (31 - _DROPPED_BITS)


def count_shuffles(genes: int) -> int:
    return min(_MOST_SHUFFLES, -(-_SHUFFLED_TARGETS // genes))


def histogram(support: Singles) -> Ints:
    return np.bincount(_bins(support).ravel(), minlength=BINS)


def shuffled_histogram(evidence: Evidence, rows: Floats, seed: tuple[int, ...]) -> Ints:
    """The support that these targets reach when each is shuffled, over all shuffles.

    A shuffled outlier lands in some regulator's extreme sample, and looks like the response to
    a knockout. So normal values stand in for the targets where outliers are known not to be noise:
    if there were perturbations, or if genes share their outliers.
    """
    random, counts = np.random.default_rng(seed), np.zeros(BINS, np.int64)
    is_signal = evidence.samples.share_outliers or evidence.knockouts is not None
    unlisted = np.full(len(rows), NO_REGULATOR)
    for _ in range(count_shuffles(len(evidence.values))):
        shuffled = random.permuted(normal_like(rows, random) if is_signal else rows, axis=1)
        strengths = evidence.strengths(shuffled, unlisted).signed
        counts += histogram(evidence.support(shuffled, unlisted, strengths))
    return counts


def normal_like(rows: Floats, random: np.random.Generator) -> Floats:
    """Sorted normal draws, tied as each row is, so that a rarely seen gene stays one."""
    ordered, draws = np.sort(rows), np.sort(random.standard_normal(rows.shape))
    is_first = np.ones(rows.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    ties = np.diff(starts, append=rows.size)
    tied: Floats = np.repeat(np.add.reduceat(draws.ravel(), starts) / ties, ties)
    return tied.reshape(rows.shape)


@dataclass(frozen=True)
class Confidence:
    """For each bin of support, 1 − q: q is the least false discovery rate of a list holding it."""

    by_bin: Floats

    @classmethod
    def of(cls, observed: Ints, shuffled: Ints, shuffles: int) -> Self:
        found, by_chance = (np.cumsum(counts[::-1])[::-1] for counts in (observed, shuffled))
        rates = np.minimum(1, (by_chance + 1) / shuffles / np.maximum(found, 1))
        return cls(np.round(1 - np.minimum.accumulate(np.where(found > 0, rates, 1)), 4))

    def at(self, support: Singles) -> Floats:
        return self.by_bin[_bins(support)]

    def least_support(self, confidence: float) -> np.float32:
        """The least support that has this confidence; infinite if none has."""
        first = np.searchsorted(self.by_bin, confidence)
        if first == BINS:
            return np.float32(np.inf)
        return np.int32(first << _DROPPED_BITS).view(np.float32)


def _bins(support: Singles) -> Ints:
    """Positive floats sort as their bits do."""
    return np.right_shift(support.view(np.int32), _DROPPED_BITS, dtype=np.int64)
