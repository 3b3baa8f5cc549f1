"""The density and connectivity statistics of Langfelder, Luo, Oldham and Horvath (2011)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.association.gaps import CONSTANT_SHARE
from genewire.compute.jit import summing_kernel
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Singles
from genewire.topology.adjacency import Adjacency
from genewire.topology.options import AdjacencyOptions

DENSITY = ("mean_cor", "mean_adj", "var_explained", "mean_kme")
CONNECTIVITY = ("cor_kim", "cor_kme", "cor_cor")
STATISTICS = DENSITY + CONNECTIVITY


class Pattern(NamedTuple):
    """How a list of genes hangs together in one table.

    `pairs` is the measure between them; its diagonal is not used.
    """

    pairs: Singles
    connectivity: Floats
    kme: Floats


def pattern_of(pairs: Singles, kme: Floats, rule: AdjacencyOptions) -> Pattern:
    whole = slice(0, len(pairs))
    links = Adjacency(_Dense(pairs), rule).block(Tile(whole, whole))
    return Pattern(pairs, links.sum(axis=1, dtype=np.float64), kme)


def statistics(reference: Pattern, test: Pattern) -> Floats:
    """The `STATISTICS` of two lists of genes that correspond by position."""
    size = len(test.kme)
    mean_cor, cor_cor = _agreement_of_pairs(reference.pairs, test.pairs)
    # An eigengene's sign is arbitrary, so the two statistics that depend on it drop theirs.
    return np.array(
        [
            mean_cor,
            test.connectivity.mean() / (size - 1),
            test.kme @ test.kme / size,
            abs(np.sign(reference.kme) @ test.kme) / size,
            _correlation(reference.connectivity, test.connectivity),
            abs(_correlation(reference.kme, test.kme)),
            cor_cor,
        ]
    )


@dataclass(frozen=True)
class _Dense:
    values: Singles
    costly = False

    @property
    def size(self) -> int:
        return len(self.values)

    def block(self, tile: Tile) -> Singles:
        return self.values[tile].copy()


@summing_kernel
def _agreement_of_pairs(reference: Singles, test: Singles) -> tuple[float, float]:
    """Over all pairs, the mean of `test` in the sign of `reference`, and their correlation."""
    signed = sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
    for i in range(len(test)):
        left, right = reference[i, i + 1 :], test[i, i + 1 :]
        for j in range(len(left)):
            x, y = np.float64(left[j]), np.float64(right[j])
            signed += y if x > 0 else -y if x < 0 else 0.0
            sum_x += x
            sum_y += y
            sum_xx += x * x
            sum_yy += y * y
            sum_xy += x * y
    count = len(test) * (len(test) - 1) / 2
    return signed / count, _from_sums(count, sum_x, sum_y, sum_xx, sum_yy, sum_xy)


@summing_kernel
def _correlation(x: Floats, y: Floats) -> float:
    return _from_sums(len(x), x.sum(), y.sum(), (x * x).sum(), (y * y).sum(), (x * y).sum())


@summing_kernel
def _from_sums(count: float, x: float, y: float, xx: float, yy: float, xy: float) -> float:
    """Pearson's correlation; 0 if either side is constant."""
    spread_x, spread_y = xx - x * x / count, yy - y * y / count
    if spread_x <= CONSTANT_SHARE * xx or spread_y <= CONSTANT_SHARE * yy:
        return 0.0
    return (xy - x * y / count) / math.sqrt(spread_x * spread_y)
