"""A rough estimate of a run's time and memory, from the size of its table.

Work is counted in the floating-point operations that a matrix product does in the same time. The
weights were fitted to the stages of runs on 3,600 to 8,000 genes and 44 to 266 samples.
"""

import time

import numpy as np

from genewire.api.inspection.options import InspectOptions
from genewire.compute.resources import format_size
from genewire.inference.problem import Problem
from genewire.topology.paths import square_nbytes

_EDGE_WORK = (2600, 23)
_MODULE_WORK = (3000, 8)
"""For each ordered pair of genes: a fixed part, and a part for each sample."""

_SERIAL_WORK = 1500
"""For each pair, to grow the tree, which takes one thread."""

_FIXED_SECONDS = 3
_FIXED_BYTES = 350 * 10**6
_COPIES_OF_THE_TABLE = 6
_CORRELATIONS = ("pearson", "spearman", "bicor")


def estimate_cost(problem: Problem, options: InspectOptions) -> tuple[float, int]:
    """Seconds and bytes. Warns where the run would be slower, or would not fit."""
    engine, journal = problem.engine, problem.journal
    genes, samples = problem.values.shape
    regulators = int(problem.is_regulator.sum()) or genes
    clustered = min(genes, options.most_connected or genes)
    parallel = (
        regulators * genes * (_EDGE_WORK[0] + _EDGE_WORK[1] * samples)
        + genes**2 * (_MODULE_WORK[0] + _MODULE_WORK[1] * samples)
        + clustered**3
    )
    work = parallel / engine.threads + _SERIAL_WORK * clustered**2
    seconds = _FIXED_SECONDS + sum(journal.seconds.values()) + work / _operations_per_second()
    if options.method != "auto" or options.chosen_measure().name not in _CORRELATIONS:
        message = "The estimate is for the default method on correlations; others can take longer."
        journal.decide("estimate", "default", message)

    held = square_nbytes(clustered, engine)
    if not engine.fits(held):
        message = (
            f"Finding modules needs {format_size(held)}, which does not fit in the memory budget "
            f"of {format_size(engine.spare())}."
        )
        journal.warn("memory", held, message, "--memory, --top-genes")
    return round(seconds, 1), _FIXED_BYTES + _COPIES_OF_THE_TABLE * problem.values.nbytes + held


def _operations_per_second(size: int = 512) -> float:
    """Of one thread, at the best of a few tries."""
    left, right = np.ones((2, size, size), np.float32)
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        np.matmul(left, right)
        seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)
