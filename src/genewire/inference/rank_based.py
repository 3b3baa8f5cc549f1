"""Symmetric-N and Asymmetric-N (Chen, Larsen, Almasri and Dai 2008).

Each gene keeps its N strongest partners, and two genes are linked when each keeps the other.
"""

import numpy as np

from genewire.inference.edges import Edges
from genewire.inference.mutual_rank import mutual_rank
from genewire.inference.pairs import Pairs
from genewire.inference.problem import Problem
from genewire.model.arrays import Ints

_NEIGHBOURS = 5
_REGULATOR_FACTOR = 2
"""Both were chosen by measurement: see docs/methods.md."""


def symmetric_n(problem: Problem) -> Edges:
    return _link(problem, _usual_sizes(problem))


def asymmetric_n(problem: Problem) -> Edges:
    options, sizes = problem.options, _usual_sizes(problem)
    kept = options.regulator_neighbours or _REGULATOR_FACTOR * (options.neighbours or _NEIGHBOURS)
    sizes[problem.is_regulator] = kept = min(kept, len(sizes) - 1)
    message = f"A regulator keeps {kept:,}."
    problem.journal.decide("regulator_neighbours", kept, message, "--regulator-neighbours")
    return _link(problem, sizes)


def _usual_sizes(problem: Problem) -> Ints:
    kept = min(problem.options.neighbours or _NEIGHBOURS, len(problem.values) - 1)
    message = f"Each gene keeps its {kept:,} strongest partners."
    problem.journal.decide("neighbours", kept, message, "--neighbours")
    return np.full(len(problem.values), kept)


def _link(problem: Problem, sizes: Ints) -> Edges:
    pairs, lagged = Pairs(problem), problem.options.lag > 0
    sizes = np.where(problem.neighbourhoods > 0, problem.neighbourhoods, sizes)
    genes, values, ranks = mutual_rank(pairs.matrix, sizes, problem.engine, lagged)
    rule = problem.options.direction or ("lag" if lagged else "regulators")
    # A source has the larger lagged value, or ranks its target lower than the target ranks it.
    claims = ranks if rule == "ranks" else np.abs(values)
    source = claims.argmax(axis=0), np.arange(genes.shape[1])
    target = 1 - source[0], source[1]
    leads = (claims[source] > claims[target]) & (rule != "regulators")
    return pairs.edges(genes[source], genes[target], values[source], leads)
