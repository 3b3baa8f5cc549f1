"""Mutual information, in nats."""

from dataclasses import dataclass

import numpy as np

from genewire.association.ranks import binned_information, levels_of
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Floats, Singles

_LARGEST_SQUARE = 0.999999
"""Keeps the information of a perfect correlation finite, at minet's value."""


class BinnedInformation:
    """The gene × gene matrix of information between bins of equal frequency."""

    costly = True

    def __init__(self, values: Floats, bins: int | None) -> None:
        self.size, self._levels, self._bins = len(values), levels_of(values), bins or 0

    def block(self, tile: Tile) -> Singles:
        return binned_information(self._levels[tile.rows], self._levels[tile.cols], self._bins)


@dataclass(frozen=True)
class _Converted:
    matrix: TiledMatrix

    costly = True

    @property
    def size(self) -> int:
        return self.matrix.size


class GaussianInformation(_Converted):
    """−½ ln(1 − r²): the information between normal variables with correlation r."""

    def block(self, tile: Tile) -> Singles:
        squares = np.square(self.matrix.block(tile), dtype=np.float64)
        np.minimum(squares, _LARGEST_SQUARE, out=squares)
        information: Singles = (-0.5 * np.log1p(-squares)).astype(np.float32)
        return information


class InformationCorrelation(_Converted):
    """√(1 − e^(−2I)): the correlation of normal variables that share the information I."""

    def block(self, tile: Tile) -> Singles:
        correlations: Singles = np.sqrt(-np.expm1(-2 * self.matrix.block(tile)))
        return correlations
