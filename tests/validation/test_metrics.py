import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import curve_fit
from sklearn import metrics as reference

from genewire.topology.scale_free import degree_frequencies, fit_power_law
from genewire.validation.metrics import Ranking
from support import score_pairs


def test_metrics_equal_those_of_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.1
    weights = np.exp(random.normal(truth))
    precision, recall, _ = reference.precision_recall_curve(truth, weights)
    ranked = score_pairs(weights, truth)
    assert ranked["aupr"] == pytest.approx(reference.auc(recall, precision))
    assert ranked["average_precision"] == pytest.approx(
        reference.average_precision_score(truth, weights)
    )
    weights = np.floor(weights)
    listed = weights > 0
    tn, fp, fn, tp = reference.confusion_matrix(truth, listed).ravel()
    expected = {
        "tp": tp,
        "fp": fp,
        "tn": tn,
        "fn": fn,
        "fpr": fp / (fp + tn),
        "tpr": reference.recall_score(truth, listed),
        "ppv": reference.precision_score(truth, listed),
        "acc": reference.accuracy_score(truth, listed),
        "mcc": reference.matthews_corrcoef(truth, listed),
        "f": reference.f1_score(truth, listed),
        "auroc": reference.roc_auc_score(truth, weights),
    }
    cut = score_pairs(weights, truth)
    assert {name: cut[name] for name in expected} == pytest.approx(expected)


def naive_metrics(truth):
    truth = np.array(truth)
    precision = np.append(1, np.cumsum(truth) / np.arange(1, len(truth) + 1))
    return {
        "auroc": np.cumsum(truth)[~truth].mean() / truth.sum(),
        "aupr": ((precision[1:] + precision[:-1]) / 2)[truth].mean(),
        "average_precision": precision[1:][truth].mean(),
        "early_precision": truth[: truth.sum()].mean(),
    }


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), max_size=4), st.integers(0, 2))
def test_ties_score_the_mean_over_all_their_orders(pairs, weight):
    pairs = [*pairs, (weight, True), (1, False)]
    groups = [[true for w, true in pairs if w == level] for level in (2, 1, 0)]
    orders = itertools.product(*(set(itertools.permutations(group)) for group in groups))
    expected = pd.DataFrame([naive_metrics(sum(order, ())) for order in orders]).mean().to_dict()
    scored = score_pairs(*map(np.array, zip(*pairs, strict=True)))
    assert {name: scored[name] for name in expected} == pytest.approx(expected)


def test_chance_is_the_mean_over_all_placings_of_the_true_pairs():
    weights = np.array([3.0, 2, 2, 0, 0, 0, 0])
    placings = [np.isin(range(7), true) for true in itertools.combinations(range(7), 2)]
    mean = pd.DataFrame([score_pairs(weights, truth) for truth in placings]).mean().to_dict()
    assert Ranking.of(weights[:3], placings[0][:3], 2, 7).chance() == pytest.approx(mean)


def test_unlisted_pairs_take_no_memory():
    ranking = Ranking.of(np.array([2.0, 1]), np.array([True, False]), 2, 10**12)
    assert ranking.metrics()["auroc"] == pytest.approx(0.75)
    assert ranking.metrics()["aupr"] == pytest.approx(0.5)
    assert ranking.curve()["recall"].tolist() == [0.5, 0.5, 1]


def test_degrees_count_each_neighbour_once():
    rows = ["ab1", "ba1", "ab1", "ac1", "ad0", "dd1"]
    edges = pd.DataFrame(map(list, rows), columns=["source", "target", "directed"])
    shares = degree_frequencies(edges.assign(directed=edges["directed"] == "1"))
    assert shares.index.tolist() == [1, 2, 3]
    assert shares.to_dict("list") == {
        "in": [1, 0, 0],
        "out": [0.5, 0.5, 0],
        "mixed": [0.75, 0, 0.25],
    }
    assert np.isnan(fit_power_law(shares["mixed"]).gamma)
    assert np.isnan(fit_power_law(degree_frequencies(edges[:0])["in"]).gamma)


def test_the_power_law_is_the_least_squares_one():
    shares = pd.Series(np.random.default_rng(0).zipf(1.7, 300)).value_counts(normalize=True)
    degrees = shares.index.to_numpy(float)
    (gamma, scale), _ = curve_fit(
        lambda k, gamma, scale: scale * k**gamma, degrees, shares, (-1, 1)
    )
    r_squared = reference.r2_score(shares, scale * degrees**gamma)
    assert fit_power_law(shares) == pytest.approx((gamma, scale, r_squared), rel=1e-5)
