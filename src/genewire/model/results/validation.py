"""Simulated data, and the scores of a network."""

import math
from dataclasses import dataclass

import pandas as pd

from genewire.model.results.base import Result
from genewire.model.wording import counted


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SimulatedData(Result):
    """An expression table, and the truth behind it.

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


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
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
