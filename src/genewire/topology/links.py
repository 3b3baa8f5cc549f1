"""A network that is given as links. It is held sparse, unless most pairs are linked."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genewire.compute.tiles import Tile, inner_products
from genewire.model.arrays import Floats, Ints, Singles
from genewire.topology.tom import overlap_of

_Ends = NDArray[np.integer[Any]]

_DENSE_SHARE = 0.05
"""Above this share of linked pairs, dense products are the faster."""


def symmetric_links(size: int, first: _Ends, second: _Ends, weights: Floats) -> csr_array:
    """The adjacency matrix: each pair's largest weight in either direction, and no self-loops."""
    kept = (first != second) & (weights > 0)
    directed = _largest_of_repeats(
        size, first[kept], second[kept], weights.astype(np.float32)[kept]
    )
    return csr_array(directed.maximum(directed.T))


def _largest_of_repeats(size: int, first: _Ends, second: _Ends, weights: Singles) -> csr_array:
    summed = csr_array((weights, (first, second)), (size, size))
    if summed.nnz == len(weights):  # nothing is repeated, which spares a large matrix the sorting
        return summed
    order = np.argsort(-weights)
    best = order[np.unique((first.astype(np.int64) * size + second)[order], return_index=True)[1]]
    return csr_array((weights[best], (first[best], second[best])), (size, size))


class Links:
    """The adjacency among some genes."""

    costly = False

    def __init__(self, links: csr_array, genes: Ints) -> None:
        self.size = len(genes)
        self._links = links[genes][:, genes]

    def block(self, tile: Tile) -> Singles:
        return _dense(self._links[tile.rows, tile.cols])


class LinkOverlap:
    """The overlap among some genes, counting their neighbours in the whole network."""

    costly = True

    def __init__(self, links: csr_array, genes: Ints, denominator: str = "min") -> None:
        self.size = len(genes)
        self._direct, self._denominator = Links(links, genes), denominator
        rows = links[genes]
        self._degree = rows.astype(float).sum(axis=1).astype(np.float32)
        self._rows: Any = _dense(rows) if rows.nnz > _DENSE_SHARE * np.prod(rows.shape) else rows

    def block(self, tile: Tile) -> Singles:
        left, right = self._rows[tile.rows], self._rows[tile.cols]
        is_dense = isinstance(left, np.ndarray)
        paths = inner_products(left, right) if is_dense else _dense(left @ right.T)
        ends = self._degree[tile.rows, None], self._degree[tile.cols]
        return overlap_of(paths, self._direct.block(tile), *ends, self._denominator)


def _dense(matrix: Any) -> Singles:
    block: Singles = matrix.toarray(order="C")
    return block
