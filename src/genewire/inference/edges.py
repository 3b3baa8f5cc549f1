"""Edges between genes given by position, and their direction."""

from typing import NamedTuple

import numpy as np

from genewire.model.arrays import Ints, Mask, Singles


class Edges(NamedTuple):
    """Each linked pair once. `values` is the measure itself, with its sign if it has one."""

    first: Ints
    second: Ints
    values: Singles


def orient(edges: Edges, is_regulator: Mask) -> tuple[Edges, Mask]:
    """The edges, strongest first, and which are directed.

    An edge points from a regulator to a gene that is none. Any other pair gives no evidence of
    direction, and has its lower position first.
    """
    low, high = np.minimum(edges.first, edges.second), np.maximum(edges.first, edges.second)
    order = np.lexsort((high, low, -np.abs(edges.values)))
    low, high = low[order], high[order]
    directed = is_regulator[low] != is_regulator[high]
    swap = directed & is_regulator[high]
    return Edges(
        np.where(swap, high, low), np.where(swap, low, high), edges.values[order]
    ), directed
