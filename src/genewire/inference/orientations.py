"""The steps shared by methods that score a pair once in each orientation."""

from dataclasses import replace

import numpy as np

from genewire.inference.edges import Edges
from genewire.inference.problem import Problem
from genewire.inference.selection import Cut
from genewire.model.arrays import Ints


def candidates(problem: Problem) -> Ints:
    return np.flatnonzero(problem.can_regulate)


def room_for_both(cut: Cut) -> Cut:
    """The cut that holds the best pairs even if each comes in both orientations."""
    return Cut(cut.most and 2 * cut.most, cut.floor)


def finish(edges: Edges, cut: Cut, problem: Problem) -> Edges:
    """The best edges, directed also where a regulator meets a gene that is none.

    A pair keeps its weaker orientation only if both are directed, or under ``--all``.
    """
    listed = problem.is_regulator
    edges = replace(edges, directed=edges.directed | (listed[edges.source] & ~listed[edges.target]))
    if problem.options.all:
        return edges
    pairs = np.minimum(edges.source, edges.target) << 32 | np.maximum(edges.source, edges.target)
    order = np.lexsort((edges.source, -edges.weight, pairs))
    pairs, directed = pairs[order], edges.directed[order]
    is_spare = np.zeros(len(edges), bool)
    is_spare[1:] = (pairs[1:] == pairs[:-1]) & ~(directed[1:] & directed[:-1])
    return edges.take(order[~is_spare]).best(cut.most)
