"""Distance correlation on values that strain float32, and with many samples."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from genewire.association.distance_correlation import DistanceCorrelation, largest_tile
from genewire.association.distance_correlation.knots import centred_products
from genewire.association.distance_correlation.lanes import LANES
from genewire.association.distance_correlation.pairs import SortedGenes, correlate
from genewire.compute.tiles import Tile
from support import correlated, symmetric, whole


def straining(samples, gaps=0.0, seed=0):
    """Heavy tails, outliers in either direction, ties and zeros; some genes are related."""
    random = np.random.default_rng(seed)
    signal = random.normal(size=samples)

    def related():
        return random.choice([0, 1, 30]) * signal + random.normal(size=samples)

    def with_outliers(count):
        values = related()
        values[:count] = random.choice([-1, 1], count) * 10 ** random.uniform(1, 7, count)
        return values

    values = np.array(
        [
            related(),
            related().round(),
            np.exp(3 * related().clip(-5, 5)),
            random.standard_cauchy(samples),
            with_outliers(1),
            with_outliers(3),
            related() > 1,
            related() + 1000 * (signal > 0),
            np.log1p(random.poisson(3, samples) * (related() > 1)),
            random.poisson(0.05, samples),
            np.arange(samples) % 2,
            np.arange(samples) % 3,
            np.ones(samples),
        ]
    )
    values[random.random(values.shape) < gaps] = np.nan
    return values


def measured(values):
    return symmetric(DistanceCorrelation(values).block(whole(len(values))))


def one_pair_at_a_time(values):
    genes = SortedGenes.of(values)
    return symmetric(correlate(genes, genes, np.full((len(values), len(values)), np.nan)))


@settings(max_examples=40)
@given(st.integers(3, 90), st.sampled_from([0, 0.03, 0.5, 0.9]), st.integers(0, 2**32))
def test_both_algorithms_against_the_definition(samples, gaps, seed):
    values = straining(samples, gaps, seed)
    expected = naive.pairwise(naive.dcor, values)
    np.testing.assert_allclose(measured(values), expected, atol=1e-5)
    np.testing.assert_allclose(one_pair_at_a_time(values), expected, atol=1e-6)


@pytest.mark.parametrize("samples", [2, 3, 5, 17, 100, 101, 300])
def test_knots_give_the_centred_products_with_no_help_from_float64(samples):
    genes = SortedGenes.of(correlated(genes=4, samples=samples).round(1))
    distances = np.abs(genes.values[:, :, None] - genes.values[:, None])
    centring = np.eye(samples) - 1 / samples
    matrices = (centring @ distances @ centring / 2).reshape(4, -1)
    np.testing.assert_allclose(centred_products(genes, genes), matrices @ matrices.T, atol=1e-6)


@pytest.mark.parametrize("gaps", [0, 0.02, 0.5])
@pytest.mark.parametrize("samples", [600, 6000, 30_000])
def test_float32_holds_with_many_samples(samples, gaps):
    values = straining(samples, gaps, seed=samples)
    np.testing.assert_allclose(measured(values), one_pair_at_a_time(values), atol=5e-6)


@pytest.mark.parametrize("copies", [100, 1500])
def test_repeating_every_sample_changes_nothing(copies):
    values = correlated(genes=5, samples=30, gaps=0.1)
    expected = naive.pairwise(naive.dcor, values)
    np.testing.assert_allclose(measured(np.tile(values, copies)), expected, atol=1e-6)


def test_an_outlier_that_the_other_gene_lacks_leaves_no_trace():
    values = correlated(genes=2, samples=50)
    expected = naive.dcor(*values[:, 1:])
    values[:, 0] = 1e12, np.nan
    assert measured(values)[0, 1] == pytest.approx(expected, abs=1e-6)


def test_a_pair_does_not_depend_on_its_tile_or_lane():
    size = 2 * LANES + 5
    matrix = DistanceCorrelation(correlated(genes=size, samples=40, gaps=0.005))
    tile = Tile(slice(3, LANES + 9), slice(LANES - 1, size))
    part = pickle.loads(pickle.dumps(matrix)).block(tile)
    np.testing.assert_array_equal(part, matrix.block(whole(size))[tile])


def test_tiles_shrink_as_samples_grow():
    sides = [largest_tile(samples) for samples in (500, 2000, 10_000, 30_000, 50_000, 10**9)]
    assert sides == [512, 256, 64, 32, 16, 1]
