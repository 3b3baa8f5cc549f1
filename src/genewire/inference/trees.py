"""Importance in random forests, as in GENIE3."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np

from genewire.association.ranks import spearman_signs
from genewire.compute.rows import filled_rows, weighted_unit_rows
from genewire.compute.tiles import spans
from genewire.inference.default.regression import even_weights
from genewire.inference.edges import Edges
from genewire.inference.problem import Problem, Scored, select
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.messages import GenewireError

TREES = 1000


class _Forests(NamedTuple):
    """`predictors` is samples × regulators."""

    values: Floats
    regulators: Ints
    predictors: Floats32
    trees: int
    seed: int


def require_scikit_learn() -> None:
    if find_spec("sklearn") is None:
        raise GenewireError(
            "--method trees needs scikit-learn. Install it with: pip install scikit-learn"
        )


def solve(problem: Problem) -> Edges:
    require_scikit_learn()
    values, regulators, cut = problem.values, np.flatnonzero(problem.can_regulate), problem.cut()
    predictors = _standardised(values[regulators]).T
    forests = _Forests(values, regulators, predictors, TREES, problem.options.seed)
    rows, targets, weights = select(
        _grow, forests, spans(len(values), 1), cut.for_both(), problem.engine, "Growing forests"
    )
    sources = regulators[rows]
    signs = spearman_signs(values, sources, targets)
    return problem.finish(Edges(sources, targets, weights, signs, np.zeros(len(rows), bool)), cut)


def _grow(forests: _Forests, item: tuple[slice, float]) -> Scored:
    """One target's forest, on the samples in which the target was observed."""
    from sklearn.ensemble import RandomForestRegressor

    target, floor = item
    others, observed = forests.regulators != target.start, ~np.isnan(forests.values[target.start])
    importances = np.zeros((len(others), 1), np.float32)
    if others.any():
        seed = int(np.random.SeedSequence((forests.seed, target.start)).generate_state(1)[0])
        forest = RandomForestRegressor(forests.trees, max_features="sqrt", random_state=seed)
        response = _standardised(forests.values[target])[0, observed]
        forest.fit(forests.predictors[np.ix_(observed, others)], response)
        importances[others, 0] = forest.feature_importances_
    return Scored.within(importances, 0, target.start, floor)


def _standardised(values: Floats) -> Floats32:
    """Variance 1: trees take differences below a fixed tolerance for ties."""
    samples = values.shape[1]
    return weighted_unit_rows(filled_rows(values), even_weights(samples)) * np.float32(samples**0.5)
