"""Every edge method, declared once. Its code is imported only when it runs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from genewire.association.catalogue import DCOR, MI_PEARSON, MI_SPEARMAN, PEARSON, Measure

if TYPE_CHECKING:
    from genewire.inference.edges import Edges
    from genewire.inference.problem import Problem


@dataclass(frozen=True)
class Method:
    """An edge method.

    Attributes
    ----------
    solver
        Where its function from a `Problem` to `Edges` is, within this package.
    measure
        The one it uses unless told otherwise; None if it works on the values themselves.
    parameters
        The options that it reads, among those that not all methods do.
    work
        Its time beside the measure's, in the operations that a matrix product does meanwhile.
    passes
        How often it reads all pairs; 0 if it reads just those with a source, once.
    holds_panel
        Whether it keeps the measure between all sources and all genes.
    """

    name: str
    title: str
    solver: str
    measure: Measure | None
    parameters: tuple[str, ...]
    work: Callable[[Problem], float]
    passes: int = 0
    holds_panel: bool = False
    needs_regulators: bool = False
    uses_time_order: bool = False

    def solve(self, problem: Problem) -> Edges:
        edges: Edges = resolve_name(f"{__package__}.{self.solver}")(problem)
        return edges


def _each_pair(work: float) -> Callable[[Problem], float]:
    return lambda problem: work * len(problem.values) ** 2 / 2


def _each_source(work: float, per_sample: float = 0) -> Callable[[Problem], float]:
    return lambda problem: (
        problem.sources * (work * len(problem.values) + per_sample * problem.values.size)
    )


def _picking(problem: Problem) -> float:
    """MRNET can stop early only under a cut."""
    return _each_source(10_000 + 12 * problem.sources * problem.options.all)(problem)


def _forests(problem: Problem) -> float:
    genes, samples = problem.values.shape
    return float(genes * (6e10 + 3e6 * math.sqrt(problem.sources) * samples * math.log2(samples)))


_RANKS = ("segments", "lag", "direction", "neighbours", "neighbourhoods")
_CUT = ("segments", "edge_threshold")

_DEFAULT = Method(
    "auto",
    "ridge regression",
    "default.network:solve",
    None,
    ("edge_threshold", "perturbations"),
    _each_source(3200, 28),
    uses_time_order=True,
)
_SYMMETRIC = Method(
    "symmetric-n",
    "Symmetric-N",
    "rank_based:symmetric_n",
    PEARSON,
    _RANKS,
    _each_pair(400),
    passes=1,
)
_ASYMMETRIC = replace(
    _SYMMETRIC,
    name="asymmetric-n",
    title="Asymmetric-N",
    solver="rank_based:asymmetric_n",
    parameters=(*_RANKS, "regulator_neighbours"),
    needs_regulators=True,
)
_DCNTC = Method("dcntc", "DCNTC", "dcntc:solve", DCOR, (*_CUT, "alpha"), _each_pair(1800), passes=5)
_LDCNET = replace(_DCNTC, name="ldcnet", title="LDCNET", measure=MI_PEARSON)
_RELEVANCE = Method(
    "relevance",
    "the relevance network",
    "relevance:relevance_network",
    PEARSON,
    (*_CUT, "lag"),
    _each_source(50),
)
_CLR = Method("clr", "CLR", "relevance:clr", MI_SPEARMAN, _CUT, _each_pair(1000), passes=2)
_ARACNE = Method(
    "aracne",
    "ARACNE",
    "third_genes:solve_aracne",
    MI_SPEARMAN,
    (*_CUT, "tolerance"),
    _each_source(4000),
    holds_panel=True,
)
_MRNET = Method(
    "mrnet", "MRNET", "third_genes:solve_mrnet", MI_SPEARMAN, _CUT, _picking, holds_panel=True
)
_TREES = Method(
    "trees", "random forests, as in GENIE3", "trees:solve", None, ("edge_threshold",), _forests
)

METHODS = {
    method.name: method
    for method in (
        _DEFAULT,
        _SYMMETRIC,
        _ASYMMETRIC,
        _DCNTC,
        _LDCNET,
        _RELEVANCE,
        _CLR,
        _ARACNE,
        _MRNET,
        _TREES,
    )
}
