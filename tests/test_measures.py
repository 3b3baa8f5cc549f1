import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

import naive
from genewire.association.catalogue import DCOR, PEARSON
from genewire.association.rank_sign import spearman_signs
from support import as_dense, correlated, symmetric, whole

both_measures = pytest.mark.parametrize(
    ("measure", "definition"), [(PEARSON, naive.pearson), (DCOR, naive.dcor)], ids=["r", "dcor"]
)
awkward_tables = arrays(
    float,
    st.tuples(st.integers(2, 6), st.integers(4, 15)),
    elements=st.sampled_from([0, 0, 1, 2, 3.5, -7, 250, np.nan]),
)


def measured(measure, values):
    return symmetric(measure.prepare(values).block(whole(len(values))))


@both_measures
@pytest.mark.parametrize(("samples", "gaps"), [(24, 0), (25, 0), (24, 0.02), (71, 0.3)])
def test_against_the_definition(measure, definition, samples, gaps, engine):
    values = correlated(samples=samples, gaps=gaps)
    expected = naive.pairwise(definition, values)
    np.testing.assert_allclose(as_dense(measure.prepare(values), engine), expected, atol=1e-6)


@both_measures
@given(values=awkward_tables)
def test_ties_outliers_gaps_and_constant_stretches(measure, definition, values):
    expected = naive.pairwise(definition, values)
    np.testing.assert_allclose(measured(measure, values), expected, atol=1e-5)


@both_measures
@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1e200, 0), (1, 1e8)])
def test_scale_and_location_do_not_matter(measure, definition, scale, shift):
    values = correlated(genes=8, gaps=0.05)
    expected = naive.pairwise(definition, values)
    np.testing.assert_allclose(measured(measure, values * scale + shift), expected, atol=1e-6)


def test_dcor_with_more_samples_than_fit_in_a_slice():
    values = correlated(genes=3, samples=1100)
    np.testing.assert_allclose(
        measured(DCOR, values), naive.pairwise(naive.dcor, values), atol=1e-6
    )


def test_dcor_is_zero_in_a_balanced_design():
    values = np.array([np.repeat([0, 1, 3], 35), np.tile([0, 2, 3, 7, 8], 21)], float)
    assert measured(DCOR, values)[0, 1] < 1e-6


def test_dcor_sees_a_parabola_that_pearson_misses():
    x = np.linspace(-1, 1, 101)
    values = np.array([x, x**2, 3 - 2 * x])
    assert measured(PEARSON, values)[0, 1:] == pytest.approx([0, -1], abs=1e-6)
    assert measured(DCOR, values)[0, 1:] == pytest.approx([0.49, 1], abs=0.005)


@given(awkward_tables)
def test_spearman_signs(values):
    def rank_covariance(x, y):
        return np.sum((rankdata(x) - (len(x) + 1) / 2) * rankdata(y))

    first, second = np.triu_indices(len(values), 1)
    shared = ~np.isnan(values[first] + values[second])
    expected = [
        np.sign(rank_covariance(values[i, both], values[j, both]))
        for i, j, both in zip(first, second, shared, strict=True)
    ]
    np.testing.assert_array_equal(spearman_signs(values, first.copy(), second.copy()), expected)
