"""The time and memory to expect, meant to be right within a factor of two.

The matrix product and the measure are timed on this machine. Other work is counted in the
operations that a product does in the same time, with weights fitted to timed runs.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from genewire.api.job import Job
from genewire.api.modules.options import DetectionOptions
from genewire.association.catalogue import Measure
from genewire.compute.engine import Engine
from genewire.compute.memory import format_size, resident_memory
from genewire.compute.stored import Triangle
from genewire.compute.tiles import Tile
from genewire.inference.problem import Problem
from genewire.model.arrays import Floats
from genewire.model.wording import duration
from genewire.topology.matrix_square import count_passes, square_nbytes

_MODULE_WORK = 4500
_TREE_WORK = 1300
"""For each pair: all but the cubic step; and the part of it that takes one thread."""

_CUBIC_WORK = 1.2
"""Times n³: the overlap, and the clustering coefficients of a usual share of unassigned genes."""

_FIXED_SECONDS = 1.5
_FIXED_BYTES = 100 * 10**6
_WORTH_SAYING_SECONDS = 5
_FEW_VALUES = 10**5
"""With fewer, every measure is too quick to be worth timing."""


class Cost(NamedTuple):
    """Of one stage. `nbytes` is what it would take beside the process, given enough memory."""

    seconds: float
    nbytes: int


def matrix_cost(measure: Measure, values: Floats, engine: Engine) -> Cost:
    seconds, _ = _time_a_pair(measure, values)
    return Cost(seconds * len(values) ** 2 / 2 / engine.threads, 4 * len(values) ** 2)


def edge_cost(problem: Problem) -> Cost:
    method, (genes, samples) = problem.options.chosen_method, problem.values.shape
    sources = problem.sources
    seconds = method.work(problem) / _product_rate()
    nbytes = 4 * sources * genes if method.holds_panel else 6 * 4 * sources * samples
    if method.measure is not None:
        each, costly = _time_a_pair(problem.measure, problem.values)
        if method.passes:
            cached = costly and method.passes > 1 and problem.engine.fits(Triangle.nbytes(genes))
            seconds += each * genes**2 / 2 * (1 if cached else method.passes)
            nbytes += cached * Triangle.nbytes(genes)
        else:
            seconds += each * sources * (genes - sources / 2)
    return Cost(seconds / problem.engine.threads, nbytes)


def module_cost(options: DetectionOptions, values: Floats, engine: Engine) -> Cost:
    size = min(len(values), options.most_connected or len(values))
    each, costly = _time_a_pair(options.chosen_measure(), values)
    nbytes = square_nbytes(size, engine)
    cached = costly and engine.fits(nbytes + Triangle.nbytes(size))
    pairs = len(values) ** 2 / 2 + (not cached) * (1 + count_passes(size, engine)) * size**2 / 2
    parallel = each * pairs + (_CUBIC_WORK * size**3 + _MODULE_WORK * size**2 / 2) / _product_rate()
    seconds = parallel / engine.threads + _TREE_WORK * size**2 / 2 / _product_rate()
    return Cost(seconds, nbytes + cached * Triangle.nbytes(size))


def total(job: Job[Any], *stages: Cost) -> Cost:
    """The whole run's time, and the process's peak."""
    seconds = _FIXED_SECONDS + sum(job.journal.seconds.values()) + sum(s.seconds for s in stages)
    working = min(max(stage.nbytes for stage in stages), max(0, job.engine.spare()))
    return Cost(round(seconds, 1), resident_memory() + _FIXED_BYTES + working)


def announce(job: Job[Any], *stages: Cost) -> None:
    """Say what to expect, if that is long. A cluster's speed cannot be told from here."""
    seconds, nbytes = total(job, *stages)
    if seconds >= _WORTH_SAYING_SECONDS and job.options.scheduler is None:
        message = f"Expect about {duration(seconds)} and {format_size(nbytes)} of memory."
        job.journal.decide("expected", {"seconds": seconds, "bytes": nbytes}, message)


def _time_a_pair(measure: Measure, values: Floats) -> tuple[float, bool]:
    """One thread's seconds, on genes from all over the table; and whether the matrix is costly."""
    if values.size < _FEW_VALUES:
        return 0, False
    side = min(len(values) // 2, 256, measure.largest_tile(values.shape[1]) // 2 or 1)
    matrix = measure.prepare(values[np.linspace(0, len(values) - 1, 2 * side).astype(int)])
    tile = Tile(slice(0, side), slice(side, 2 * side))
    return _best_seconds(lambda: matrix.block(tile), tries=2) / side**2, matrix.costly


@cache
def _product_rate(size: int = 512) -> float:
    """One thread's operations a second."""
    left, right = np.ones((2, size, size), np.float32)
    return 2 * size**3 / _best_seconds(lambda: left @ right, tries=5)


def _best_seconds(work: Callable[[], object], tries: int) -> float:
    seconds = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
