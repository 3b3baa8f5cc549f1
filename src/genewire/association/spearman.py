"""Spearman correlation: the inner product of centred ranks.

The ranks are multiplied as whole numbers and scaled afterwards. That is exact, so that equal
correlations, which are common, stay equal: methods such as ARACNE depend on it.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.association.gaps import Gaps, nonzero
from genewire.association.ranks import centred_ranks, levels_of, rank_correlations
from genewire.compute.tiles import Tile, inner_products
from genewire.model.arrays import Floats, Singles

_EXACT_IN_FLOAT32 = 2**24


class Spearman:
    """The gene × gene matrix of pairwise-complete Spearman correlations."""

    def __init__(self, values: Floats) -> None:
        self.size = len(values)
        self._gaps, self._levels = Gaps.of(values), levels_of(values)
        self.costly = self._gaps.any_in(slice(0, self.size))
        self._ranks = ranks = centred_ranks(self._levels)
        self._squares = nonzero(np.sum(ranks**2, axis=1))
        exact = np.float32 if self._squares.max() < _EXACT_IN_FLOAT32 else float
        self._rows: NDArray[Any] = ranks.astype(exact, copy=False)

    def block(self, tile: Tile) -> Singles:
        lengths = np.sqrt(np.outer(self._squares[tile.rows], self._squares[tile.cols]))
        block = inner_products(self._rows[tile.rows], self._rows[tile.cols]) / lengths
        if self.costly:
            affected, first, second = self._gaps.pairs_in(tile)
            block[affected] = rank_correlations(self._levels, self._ranks, first, second)
        correlations: Singles = block.astype(np.float32)
        return correlations
