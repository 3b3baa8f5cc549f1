"""Every edge method, declared once. Kernels are imported only when a method runs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from genewire.association.catalogue import DCOR, PEARSON, Measure
from genewire.model.errors import GenewireError
from genewire.model.options import flag

if TYPE_CHECKING:
    from genewire.compute.engine import Engine
    from genewire.compute.tiles import TiledMatrix
    from genewire.inference.edges import Edges
    from genewire.inference.options import EdgeOptions
    from genewire.model.arrays import Mask
    from genewire.model.record import Journal

_NEIGHBOURS = 5
_REGULATOR_FACTOR = 10
_ALPHA = 0.2


class Problem(NamedTuple):
    """All that a method is given."""

    measure: TiledMatrix
    is_regulator: Mask
    options: EdgeOptions
    engine: Engine
    journal: Journal


@dataclass(frozen=True)
class Method:
    """An edge method, the measure that its paper uses, and the options that it alone reads."""

    name: str
    title: str
    measure: Measure
    parameters: tuple[str, ...]
    solve: Callable[[Problem], Edges]
    needs_regulators: bool = False


def _symmetric_n(problem: Problem) -> Edges:
    return _mutual_rank(problem, regulator_neighbours=None)


def _asymmetric_n(problem: Problem) -> Edges:
    options = problem.options
    usual = _REGULATOR_FACTOR * (options.neighbours or _NEIGHBOURS)
    return _mutual_rank(problem, options.regulator_neighbours or usual)


def _mutual_rank(problem: Problem, regulator_neighbours: int | None) -> Edges:
    import numpy as np

    from genewire.inference.mutual_rank import mutual_rank

    most = problem.measure.size - 1
    neighbours = min(most, problem.options.neighbours or _NEIGHBOURS)
    sizes = np.full(problem.measure.size, neighbours)
    message = f"Each gene keeps its {neighbours:,} strongest partners."
    problem.journal.decide("neighbours", neighbours, message, "--neighbours")
    if regulator_neighbours is not None:
        sizes[problem.is_regulator] = kept = min(most, regulator_neighbours)
        message = f"A regulator keeps {kept:,}."
        problem.journal.decide("regulator_neighbours", kept, message, "--regulator-neighbours")
    return mutual_rank(problem.measure, sizes, problem.engine)


def _dcntc(problem: Problem) -> Edges:
    from genewire.inference.dcntc import dcntc

    measure, _, options, engine, journal = problem
    alpha = _ALPHA if options.alpha is None else options.alpha
    edges, cuts = dcntc(engine.cache(measure, "Measuring pairs"), options.theta, alpha, engine)
    theta, cut = (round(value, 6) for value in cuts)
    journal.decide("theta", theta, f"Pairs below {theta:g} are ignored.", "--theta")
    message = f"Pairs of {cut:.3g} or more, the top {alpha:.0%} of the rest, decide centrality."
    journal.decide("neighbour_cut", cut, message, "--alpha")
    return edges


SYMMETRIC_N = Method("symmetric-n", "Symmetric-N", PEARSON, ("neighbours",), _symmetric_n)
ASYMMETRIC_N = Method(
    "asymmetric-n",
    "Asymmetric-N",
    PEARSON,
    ("neighbours", "regulator_neighbours"),
    _asymmetric_n,
    needs_regulators=True,
)
DCNTC = Method("dcntc", "DCNTC", DCOR, ("theta", "alpha"), _dcntc)

METHODS = {method.name: method for method in (SYMMETRIC_N, ASYMMETRIC_N, DCNTC)}


def choose_method(options: EdgeOptions, has_regulators: bool) -> Method:
    """The method asked for, provided that the other options suit it."""
    method = METHODS.get(options.method) or (ASYMMETRIC_N if has_regulators else DCNTC)
    if method.needs_regulators and not has_regulators:
        raise GenewireError(
            f"--method {method.name} needs --regulators. Without a list, use symmetric-n or dcntc."
        )
    for other in METHODS.values():
        for name in other.parameters:
            if name not in method.parameters and getattr(options, name) is not None:
                raise GenewireError(
                    f"{flag(name)} has no meaning for {method.name}. Leave it out, or give "
                    f"--method {other.name}."
                )
    return method
