"""The parts of the default edge method against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genewire.compute.engine import Engine
from genewire.compute.rows import filled_rows, weighted_unit_rows
from genewire.inference.default import regression
from genewire.inference.default.network import Confidence, histogram, normal_like
from genewire.inference.default.regression import (
    NO_REGULATOR,
    Knockouts,
    Ridge,
    choose_penalty,
    even_weights,
    response_curves,
    squared_correlations,
)
from support import correlated


@pytest.fixture(scope="module")
def engine():
    with Engine(2) as engine:
        yield engine


def test_unit_rows_give_weighted_correlations():
    values, weights = correlated(6, 20), np.random.default_rng(0).dirichlet(np.ones(20))
    covariance = np.cov(values, aweights=weights)
    spread = np.sqrt(np.diag(covariance))
    rows = weighted_unit_rows(filled_rows(values), weights)
    np.testing.assert_allclose(rows @ rows.T, covariance / np.outer(spread, spread), atol=1e-6)


def test_a_constant_row_has_no_correlation_and_a_gap_takes_the_mean():
    rows = filled_rows(np.array([[0.1] * 7, [1, 2, np.nan, 4, 8, 1, 2]]))
    assert not weighted_unit_rows(rows, even_weights(7))[0].any()
    assert rows[1, 2] == pytest.approx(3 / 8)


@given(arrays(np.int8, (3, 9), elements=st.integers(0, 4)))
def test_normal_stand_ins_keep_the_ties(values):
    drawn = normal_like(values.astype(float), np.random.default_rng(0))
    np.testing.assert_array_equal(np.sign(np.diff(drawn)), np.sign(np.diff(np.sort(values))))


@pytest.mark.parametrize("has_zero", [True, False])
def test_every_curve_rises_with_the_regulator(has_zero):
    levels = np.linspace(0, 1, 30)[None]
    (curves,) = response_curves(levels, even_weights(30), has_zero)
    assert (np.diff(curves) >= 0).all()
    assert (np.diff(curves[0], 2).max() < -1e-5) == has_zero


@pytest.mark.parametrize("count", [12, 60], ids=["more curves", "more samples"])
def test_ridge_is_one_regression_for_each_target(count, engine):
    values, weights = filled_rows(correlated(10, count)), even_weights(count)
    curves, targets = (
        response_curves(values[:7], weights, False),
        weighted_unit_rows(values, weights),
    )
    own = np.array([*range(7), *[NO_REGULATOR] * 3])
    found = Ridge.fit(curves, 2.0, engine).coefficients(targets, own)

    def solver(flat):
        return np.linalg.solve(flat @ flat.T + 3 * 2.0 * np.eye(len(flat)), flat)

    flat = curves.reshape(21, count).astype(float)
    spreads = np.linalg.norm(solver(flat), axis=1)
    for target in range(10):
        others, expected = np.arange(21) // 3 != target, np.zeros(21)
        expected[others] = solver(flat[others]) @ targets[target] / spreads[others]
        column = found[:, :, target].ravel()
        shrinkage = column @ expected / (expected @ expected)
        np.testing.assert_allclose(column, shrinkage * expected, atol=1e-5)
        assert 0.7 < shrinkage < 1 if target < 7 else shrinkage == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(("noise", "factor"), [(0.5, 1), (2, 2), (100, 8)])
def test_the_penalty_grows_with_the_noise(noise, factor):
    regulators, errors = np.random.default_rng(0).normal(size=(2, 50, 4000))
    targets, weights = regulators + noise * errors, even_weights(4000)
    curves, own = weighted_unit_rows(regulators, weights), np.full(50, NO_REGULATOR)
    found = choose_penalty(squared_correlations(curves, weighted_unit_rows(targets, weights), own))
    assert found == pytest.approx(2.5 * factor, rel=0.05)
    assert choose_penalty(squared_correlations(curves, curves, np.arange(50))) == pytest.approx(20)


def test_copies_of_a_sample_weigh_less_but_a_stray_one_cannot_dominate(engine):
    values = np.random.default_rng(0).normal(size=(300, 20))
    values[:, :4] = values[:, :1]
    weights = regression.survey_samples(values, 0, engine).weights
    assert weights[:4].max() < weights[4:].min() / 10
    values[:, :19] = values[:, np.arange(19) % 2 * 10]
    weights = regression.survey_samples(values, 0, engine).weights
    assert weights[19] <= 3.001 * np.median(weights)


def test_landmarks_estimate_the_weights_of_many_samples(engine, monkeypatch):
    values = correlated(60, 800)
    estimated = regression.survey_samples(values, 0, engine).weights
    monkeypatch.setattr(regression, "LANDMARKS", 800)
    assert np.corrcoef(estimated, regression.survey_samples(values, 0, engine).weights)[0, 1] > 0.97


def test_outliers_are_shared_only_if_they_fall_in_the_same_samples(engine):
    values = np.random.default_rng(0).standard_t(3, (200, 50))
    assert not regression.survey_samples(values, 0, engine).share_outliers
    values[:60, 7] = 30
    assert regression.survey_samples(values, 0, engine).share_outliers


def test_a_response_is_the_squared_z_score_of_the_mean_shift():
    rows = correlated(5, 12)
    knockouts = Knockouts.of(np.array([3, 1, 3, 3]), np.array([8, 0, 2, 8]), 12)
    genes, responses = knockouts.responses(rows)
    scores = (rows - np.median(rows, axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
    assert genes.tolist() == [1, 3]
    expected = [scores[:, 0] ** 2, 2 * scores[:, [2, 8]].mean(axis=1) ** 2]
    np.testing.assert_allclose(responses, expected, rtol=1e-5)

    undone = rows[2:].copy()
    knockouts.undo(undone, slice(2, 5))
    assert np.argwhere(undone != rows[2:]).tolist() == [[1, 2], [1, 8]]
    assert undone[1, 2] == np.median(rows[3])


@given(st.lists(st.integers(1, 60), min_size=1), st.lists(st.integers(1, 40), min_size=1))
def test_confidence_is_one_less_the_q_value(observed, shuffled):
    observed, shuffled = np.float32(observed), np.float32(shuffled)
    confidence = Confidence.of(histogram(observed), histogram(shuffled), shuffles=4)
    rates = {x: ((shuffled >= x).sum() + 1) / 4 / (observed >= x).sum() for x in observed}
    expected = [1 - min(1, *(rate for y, rate in rates.items() if y <= x)) for x in observed]
    np.testing.assert_allclose(confidence.at(observed), expected, atol=5.1e-5)
    passed = observed >= confidence.least_support(0.9)
    assert passed.tolist() == (confidence.at(observed) >= 0.9).tolist()
