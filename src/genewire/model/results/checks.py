"""The results that put others to the test: in other data, in subsets, and against a known truth."""

import math

import pandas as pd

from genewire.model.messages import counted
from genewire.model.results.base import Result, as_lines


class Preservation(Result):
    """How well each module holds in another expression matrix.

    Attributes
    ----------
    preservation
        By module: color, size; shared and tested, the genes that both matrices have and that were
        used; evidence (strong, moderate, none or untested); z_summary and median_rank, then their
        parts for density and connectivity; the seven statistics, and the Z score of each.
    """

    saved_as = "file"

    preservation: pd.DataFrame

    def summary(self) -> list[str]:
        shown = ["color", "size", "shared", "z_summary", "median_rank", "evidence"]
        counts = self.preservation["evidence"].value_counts()
        found = ", ".join(
            f"{counts[level]} {level}"
            for level in ("strong", "moderate", "none", "untested")
            if level in counts
        )
        return [*as_lines(self.preservation[shown], 1), f"Evidence of preservation: {found}"]


class Consensus(Result):
    """The modules that several expression matrices share.

    Attributes
    ----------
    consensus_modules
        By gene: module (0 is unassigned, 1 the largest), color, and kme_1, kme_2 and so on, its
        module membership in each matrix.
    consensus_eigengenes
        By sample of each matrix: table (the matrix's number), sample, ME1, ME2 and so on.
    consensus_tables
        By matrix: source, samples, power, and exponent, which calibrates its TOM.
    """

    consensus_modules: pd.DataFrame
    consensus_eigengenes: pd.DataFrame
    consensus_tables: pd.DataFrame

    def summary(self) -> list[str]:
        labels = self.consensus_modules["module"]
        return [
            f"{counted(labels.max(), 'consensus module')} of {len(self.consensus_tables)} "
            f"matrices; {(labels == 0).sum():,} of {counted(len(labels), 'gene')} unassigned"
        ]


class Stability(Result):
    """How well each module is found again in subsets of the samples.

    Attributes
    ----------
    stability
        By module: color, size; jaccard and jaccard_sd, of its best match over the subsets;
        recovered, the share of subsets where that is above ½; together, the mean share of its
        genes that the best match holds.
    gene_stability
        By gene: module, and stability, the share of subsets in which it is in that module's best
        match or, if it is unassigned, stays so.
    """

    stability: pd.DataFrame
    gene_stability: pd.DataFrame

    def summary(self) -> list[str]:
        found = (self.stability["recovered"] > 0.5).sum()
        total = counted(len(self.stability), "module")
        return [*as_lines(self.stability, 2), f"Found again in most subsets: {found} of {total}"]


class SimulatedData(Result):
    """An expression matrix, and the truth behind it.

    Attributes
    ----------
    expression
        Genes × samples.
    true_edges
        The source, target and sign of each regulation.
    regulators
        The core genes, or those that drive the planted modules.
    true_modules
        By gene, its planted module, 0 for noise; None if no modules were planted.
    """

    expression: pd.DataFrame
    true_edges: pd.DataFrame
    regulators: tuple[str, ...]
    true_modules: pd.DataFrame | None = None

    def summary(self) -> list[str]:
        genes, samples = self.expression.shape
        return [
            f"Simulated {counted(genes, 'gene')} × {counted(samples, 'sample')}, with "
            f"{counted(len(self.regulators), 'regulator')} and "
            f"{counted(len(self.true_edges), 'true edge')}"
        ]


class Simulation(SimulatedData):
    """`SimulatedData` with planted modules, as `example` returns it."""

    true_modules: pd.DataFrame

    @property
    def modules(self) -> pd.Series:
        """Each gene's planted module; 0 for noise."""
        return self.true_modules["module"]

    @property
    def edges(self) -> pd.DataFrame:
        """The true edges."""
        return self.true_edges


class Evaluation(Result):
    """A network's scores. What needs a true network is absent or None without one.

    Attributes
    ----------
    metrics
        By metric, its value and, where it has one, its mean by chance.
    comparison
        Each predicted edge, best first, then each missed one: source, target, weight, and the
        outcome true_positive, false_positive, unscored or false_negative.
    curve
        By number of edges predicted: precision, recall and fpr.
    directed
        Whether the two directions of a pair were scored apart.
    """

    saved_as = "either"

    metrics: pd.DataFrame
    comparison: pd.DataFrame | None = None
    curve: pd.DataFrame | None = None
    directed: bool = False

    def summary(self) -> list[str]:
        rows = [("metric", "value", "chance")] + [
            (name, _shown(value), "" if math.isnan(chance) else _shown(chance))
            for name, value, chance in self.metrics.itertuples()
        ]
        width = max(len(name) for name, _, _ in rows)
        return [f"{name:{width}} {value:>14} {chance:>14}".rstrip() for name, value, chance in rows]


def _shown(number: float) -> str:
    if math.isnan(number):
        return "NA"
    return f"{number:,.0f}" if number.is_integer() or number >= 1000 else f"{number:#.4g}"
