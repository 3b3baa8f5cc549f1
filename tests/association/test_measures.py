from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

import naive
from genewire.association.catalogue import BICOR, DCOR, MEASURES, MI_BINNED, PEARSON, SPEARMAN
from genewire.association.measuring import settle_measure
from genewire.association.options import MeasureOptions
from genewire.association.ranks import spearman_signs
from genewire.model.messages import Journal
from support import as_dense, correlated, read_tsv, symmetric, whole


def chosen(**options):
    return MeasureOptions(**options).chosen()


DEFINITIONS = {
    "pearson": (PEARSON, naive.pearson),
    "spearman": (SPEARMAN, naive.spearman),
    "bicor": (BICOR, naive.bicor),
    "bicor-5%": (
        chosen(measure="bicor", max_p_outliers=0.05),
        partial(naive.bicor, max_p_outliers=0.05),
    ),
    "dcor": (DCOR, naive.dcor),
    "binned": (MI_BINNED, naive.binned_information),
    "5-bins": (chosen(measure="mi-binned", bins=5), partial(naive.binned_information, bins=5)),
}
each_measure = pytest.mark.parametrize(
    ("measure", "definition"), DEFINITIONS.values(), ids=DEFINITIONS
)
awkward_tables = arrays(
    float,
    st.tuples(st.integers(2, 6), st.integers(4, 15)),
    elements=st.sampled_from([0, 0, 1, 2, 3.5, -7, 250, np.nan]),
)


def measured(measure, values):
    return symmetric(measure.prepare(values).block(whole(len(values))))


@each_measure
@pytest.mark.parametrize(("samples", "gaps"), [(24, 0), (25, 0), (24, 0.02), (71, 0.3)])
def test_against_the_definition(measure, definition, samples, gaps, engine):
    values = correlated(genes=20, samples=samples, gaps=gaps)
    expected = naive.pairwise(definition, values)
    np.testing.assert_allclose(as_dense(measure.prepare(values), engine), expected, atol=1e-6)


@each_measure
@given(values=awkward_tables)
def test_ties_outliers_gaps_and_constant_stretches(measure, definition, values):
    expected = naive.pairwise(definition, values)
    np.testing.assert_allclose(measured(measure, values), expected, atol=1e-5)


@each_measure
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
        np.sign(rank_covariance(values[i, both], values[j, both])) * (both.sum() >= 3)
        for i, j, both in zip(first, second, shared, strict=True)
    ]
    np.testing.assert_array_equal(spearman_signs(values, first.copy(), second.copy()), expected)


@pytest.mark.parametrize("samples", [20, 400])
def test_equal_rank_correlations_are_equal_to_the_bit(samples):
    random = np.random.default_rng(0)
    pair = random.normal(size=(2, samples))
    values = np.vstack([random.permutation(pair, axis=1) for _ in range(20)])
    assert len(set(measured(SPEARMAN, values)[::2, 1::2].diagonal())) == 1


def test_each_fallback_of_bicor():
    values = correlated(genes=4)
    values[0, :15] = 3
    robust, plain = (naive.pairwise(f, values) for f in (naive.bicor, naive.pearson))
    without_first = robust * np.outer([0, 1, 1, 1], [0, 1, 1, 1])
    for fallback, expected in {"individual": robust, "all": plain, "none": without_first}.items():
        options = MeasureOptions(measure="bicor", pearson_fallback=fallback)
        measure = settle_measure(options, values, Journal())
        np.testing.assert_allclose(measured(measure, values), expected, atol=1e-6)


def test_gaussian_information_is_bounded_by_the_correlation_it_came_from():
    values = correlated(gaps=0.1)
    bounded = measured(MEASURES["mi-pearson"].bounded(), values)
    np.testing.assert_allclose(bounded, np.abs(measured(PEARSON, values)), atol=1e-6)


@pytest.mark.parametrize(
    ("name", "theirs"),
    [("mi-pearson", "pearson"), ("mi-spearman", "spearman"), ("mi-binned", "empirical_equalfreq")],
)
def test_information_equals_minet_s(data, name, theirs):
    values = read_tsv(data / "reference/minet/input_50samples.tsv").to_numpy().T
    expected = read_tsv(data / f"reference/minet/mim_{theirs}.tsv")
    np.testing.assert_allclose(measured(MEASURES[name], values), expected, atol=2e-6)
