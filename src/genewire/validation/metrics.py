"""How well a ranked list of pairs recovers the true ones.

Pairs of equal weight form a group, and the pairs that are not listed form the last. Each metric is
its exact mean over all orders within the groups, so nothing depends on the order of the list.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import digamma

from genewire.model.arrays import Floats, Mask, ratio


@dataclass(frozen=True, eq=False)
class Ranking:
    """For each group, best first, its number of pairs and of true ones; the last is unlisted."""

    sizes: Floats
    hits: Floats

    @classmethod
    def of(cls, weights: Floats, is_true: Mask, true_pairs: int, pairs: int) -> Self:
        """The listed pairs, out of `pairs` that are scored, of which `true_pairs` are true."""
        values, sizes = np.unique(weights, return_counts=True)
        hits = np.bincount(np.searchsorted(values, weights[is_true]), minlength=len(values))
        return cls(
            np.append(sizes[::-1], float(pairs - sizes.sum())),
            np.append(hits[::-1], float(true_pairs - hits.sum())),
        )

    def metrics(self) -> dict[str, float]:
        """Those of the listed pairs as a set, and then those of their order."""
        pairs, true_pairs = self.sizes.sum(), self.hits.sum()
        listed, found = pairs - self.sizes[-1], true_pairs - self.hits[-1]
        return _of_counts(found, listed, true_pairs, pairs) | self._of_order()

    def chance(self) -> dict[str, float]:
        """The mean of each metric when as many pairs are drawn at random."""
        pairs, true_pairs = self.sizes.sum(), self.hits.sum()
        listed = pairs - self.sizes[-1]
        counted = _of_counts(listed * ratio(true_pairs, pairs), listed, true_pairs, pairs)
        unranked = Ranking(np.array([pairs]), np.array([true_pairs]))
        return counted | {"mcc": 0.0} | unranked._of_order()

    def curve(self) -> dict[str, Floats]:
        """The precision-recall and ROC curves, at the end of each group where they turn."""
        taken, found = np.cumsum(self.sizes), np.cumsum(self.hits)
        turns = (self.hits + np.append(self.hits[1:], 1) > 0) & (self.sizes > 0)
        return {
            "predicted": taken[turns],
            "precision": found[turns] / taken[turns],
            "recall": found[turns] / max(found[-1], 1),
            "fpr": (taken - found)[turns] / max(taken[-1] - found[-1], 1),
        }

    def _of_order(self) -> dict[str, float]:
        taken, found = np.cumsum(self.sizes), np.cumsum(self.hits)
        true_pairs, false_pairs = found[-1], taken[-1] - found[-1]
        beaten = np.dot(self.sizes - self.hits, found - self.hits / 2)
        early = np.interp(true_pairs, np.append(0, taken), np.append(0, found))
        some = self.hits > 0
        sizes, hits = self.sizes[some], self.hits[some]
        before, after = _precision_sums(sizes, hits, taken[some] - sizes, found[some] - hits)
        return {
            "auroc": ratio(beaten, true_pairs * false_pairs),
            "aupr": ratio((before + after) / 2, true_pairs),
            "average_precision": ratio(after, true_pairs),
            "early_precision": ratio(early, true_pairs),
        }


def _precision_sums(
    sizes: Floats, hits: Floats, taken: Floats, found: Floats
) -> tuple[float, float]:
    """The precision just before and just after each true pair, summed over the true pairs.

    Above a group lie `taken` pairs, `found` of them true. Its place j holds a true pair with
    probability hits / size, and then each of the j − 1 places above does with probability `rate`.
    The sums over j are differences of harmonic numbers. An empty list has precision 1.
    """
    rate = (hits - 1) / np.maximum(sizes - 1, 1)
    excess = found - rate * taken
    harmonic = digamma(taken + sizes + 1) - digamma(taken + 1)
    after = rate * sizes + (excess + 1 - rate) * harmonic
    harmonic = digamma(taken + sizes) - digamma(np.maximum(taken, 1))
    before = rate * sizes + np.where(taken == 0, 1 - rate, excess * harmonic)
    return np.dot(hits / sizes, before), np.dot(hits / sizes, after)


def _of_counts(tp: float, listed: float, true_pairs: float, pairs: float) -> dict[str, float]:
    fp, fn = listed - tp, true_pairs - tp
    tn = pairs - listed - fn
    margins = listed * (pairs - listed) * true_pairs * (pairs - true_pairs)
    return {
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
        "tpr": ratio(tp, true_pairs),
        "fpr": ratio(fp, pairs - true_pairs),
        "ppv": ratio(tp, listed),
        "acc": ratio(tp + tn, pairs),
        "mcc": (tp * tn - fp * fn) / math.sqrt(margins) if margins else 0.0,
        "f": ratio(2 * tp, listed + true_pairs),
    }
