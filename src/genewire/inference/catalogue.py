"""Every edge method, declared once. Its code is imported only when it runs."""

from __future__ import annotations

from dataclasses import dataclass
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
    """

    name: str
    title: str
    solver: str
    measure: Measure | None
    parameters: tuple[str, ...]
    needs_regulators: bool = False
    uses_time_order: bool = False

    def solve(self, problem: Problem) -> Edges:
        edges: Edges = resolve_name(f"{__package__}.{self.solver}")(problem)
        return edges


_RANKS = ("segments", "lag", "direction", "neighbours", "neighbourhoods")
_CUT = ("segments", "edge_threshold")

METHODS = {
    method.name: method
    for method in (
        Method(
            "auto",
            "the default method",
            "default.network:solve",
            None,
            ("edge_threshold", "perturbations"),
            uses_time_order=True,
        ),
        Method("symmetric-n", "Symmetric-N", "rank_based:symmetric_n", PEARSON, _RANKS),
        Method(
            "asymmetric-n",
            "Asymmetric-N",
            "rank_based:asymmetric_n",
            PEARSON,
            (*_RANKS, "regulator_neighbours"),
            needs_regulators=True,
        ),
        Method("dcntc", "DCNTC", "dcntc:solve", DCOR, (*_CUT, "alpha")),
        Method("ldcnet", "LDCNET", "dcntc:solve", MI_PEARSON, (*_CUT, "alpha")),
        Method("relevance", "the relevance network", "relevance:solve", PEARSON, (*_CUT, "lag")),
        Method("clr", "CLR", "clr:solve", MI_SPEARMAN, _CUT),
        Method("aracne", "ARACNE", "aracne:solve", MI_SPEARMAN, (*_CUT, "tolerance")),
        Method("mrnet", "MRNET", "mrnet:solve", MI_SPEARMAN, _CUT),
        Method("trees", "random forests, as in GENIE3", "trees:solve", None, ("edge_threshold",)),
    )
}
