"""GRNBoost2's method on scikit-learn: stochastic boosting that stops when the fit stalls."""

import time

import numpy as np
import pandas as pd
import sklearn
from sklearn.ensemble import GradientBoostingRegressor

from accuracy_sets import Case

VERSION = f"scikit-learn {sklearn.__version__}"

_WINDOW = 25


def _has_stalled(step: int, model: GradientBoostingRegressor, _: object) -> bool:
    """Whether the last trees made the out-of-bag fit worse, on average."""
    recent = model.oob_improvement_[step + 1 - _WINDOW : step + 1]
    return step + 1 >= _WINDOW and recent.mean() < 0


def boosted_edges(case: Case, targets: pd.Index | None = None) -> pd.DataFrame:
    samples = case.expression.T.fillna(case.expression.mean(axis=1))
    regulators, parts = samples[case.regulators or samples.columns], []
    for target in samples.columns if targets is None else targets:
        others = regulators.drop(columns=target, errors="ignore")
        model = GradientBoostingRegressor(
            learning_rate=0.01, n_estimators=5000, max_features=0.1, subsample=0.9, random_state=0
        ).fit(others.to_numpy(), samples[target].to_numpy(), monitor=_has_stalled)
        weights = model.feature_importances_ * len(model.estimators_)
        parts.append(pd.DataFrame({"source": others.columns, "target": target, "weight": weights}))
    return pd.concat(parts)


def boosting_seconds(case: Case, targets: int) -> float:
    """CPU time on one core for all genes, extrapolated from this many."""
    genes = case.expression.index
    chosen = genes[np.random.default_rng(0).permutation(len(genes))[:targets]]
    start = time.process_time()
    boosted_edges(case, chosen)
    return (time.process_time() - start) * len(genes) / len(chosen)
