import numpy as np
import pytest
from hypothesis import given

import naive
from genewire.association.catalogue import PEARSON
from genewire.topology.adjacency import Adjacency, connectivity
from genewire.topology.concepts import describe
from genewire.topology.conformity import conformity
from genewire.topology.options import AdjacencyOptions
from genewire.topology.scale_free import scale_free_fit, scan_powers
from genewire.topology.tom import topological_overlap
from support import as_dense, as_triangle, correlated, symmetric, tied_matrices

VALUES = correlated(genes=70)
R = np.corrcoef(VALUES)
BASES = {"unsigned": np.abs(R), "signed": (1 + R) / 2, "signed-hybrid": np.maximum(R, 0)}


def adjacency(keep_sign=False, **rule):
    return Adjacency(PEARSON.prepare(VALUES), AdjacencyOptions(**rule), keep_sign)


@pytest.mark.parametrize("network_type", BASES)
@pytest.mark.parametrize("power", [1, 6, 7.5, 30])
def test_soft_threshold(engine, network_type, power):
    network = adjacency(power=power, network_type=network_type)
    expected = symmetric(BASES[network_type] ** power)
    np.testing.assert_allclose(as_dense(network, engine), expected, atol=3e-6)
    np.testing.assert_allclose(connectivity(network, engine), expected.sum(axis=1), atol=3e-5)


def test_hard_threshold(engine):
    unsigned, signed = adjacency(threshold=0.6), adjacency(threshold=0.6, network_type="signed")
    np.testing.assert_array_equal(as_dense(unsigned, engine), symmetric(np.abs(R) >= 0.6))
    np.testing.assert_array_equal(as_dense(signed, engine), symmetric(R >= 0.6))


@pytest.mark.parametrize("keep_sign", [False, True])
def test_overlap(engine, keep_sign):
    expected = naive.overlap(symmetric(R**3 if keep_sign else np.abs(R) ** 3))
    found = topological_overlap(adjacency(keep_sign, power=3), engine)
    np.testing.assert_allclose(as_dense(found, engine), expected, atol=1e-6)


@given(matrix=tied_matrices())
def test_overlap_of_any_network_lies_in_the_unit_interval(engine, matrix):
    found = as_dense(topological_overlap(as_triangle(matrix), engine), engine)
    np.testing.assert_allclose(found, naive.overlap(matrix), atol=1e-6)
    assert 0 <= found.min() <= found.max() <= 1


@pytest.mark.parametrize("network_type", BASES)
def test_power_scan(engine, network_type):
    for power, row in scan_powers(PEARSON.prepare(VALUES), network_type, engine).iterrows():
        degree = symmetric(BASES[network_type] ** power).sum(axis=1)
        expected = [degree.mean(), np.median(degree), degree.max()]
        assert row[["mean_k", "median_k", "max_k"]].tolist() == pytest.approx(expected, rel=1e-5)


def test_an_exact_power_law_fits_exactly():
    levels = np.arange(1, 11)
    fit = scale_free_fit(np.repeat(1.0 * levels, 2520 // levels))
    assert (fit["r_squared"], fit["slope"]) == pytest.approx((1, -1))


def test_equal_connectivities_have_no_fit():
    assert np.isnan(scale_free_fit(np.full(20, 3.0))["r_squared"])


def test_concepts_of_all_three_families(engine):
    network = symmetric(np.abs(R) ** 4)
    c = naive.conformity(network)
    found = describe(adjacency(power=4), engine)
    np.testing.assert_allclose(found.of_genes["conformity"], c, atol=1e-6)
    families = {"": network, "_cf": symmetric(np.outer(c, c)), "_cf_app": np.outer(c, c)}
    for suffix, matrix in families.items():
        degree = found.of_genes["connectivity" + suffix]
        np.testing.assert_allclose(degree, matrix.sum(axis=1), atol=1e-5)
        for name, expected in naive.concepts(matrix).items():
            assert found.of_network[name + suffix] == pytest.approx(expected, abs=1e-6)
    unexplained = np.sum((network - families["_cf"]) ** 2) / np.sum(network**2)
    assert found.of_network["factorizability"] == pytest.approx(1 - unexplained, abs=1e-6)


def test_constant_network(engine):
    found = describe(as_triangle(np.full((20, 20), 0.25)), engine)
    np.testing.assert_allclose(found.of_genes["conformity"], 0.5)
    expected = {"factorizability": 1, "density": 0.25, "clustering": 0.25, "heterogeneity": 0}
    assert {name: found.of_network[name] for name in expected} == pytest.approx(expected, abs=1e-7)
    assert found.of_network["centralization"] == pytest.approx(0)


def test_two_constant_blocks(engine):
    network = np.zeros((18, 18))
    network[:10, :10], network[10:, 10:] = 0.64, 0.5
    found = describe(as_triangle(network), engine)
    np.testing.assert_allclose(found.of_genes["conformity"], [0.8] * 10 + [0] * 8, atol=1e-7)
    first, second = 10 * 9 * 0.64**2, 8 * 7 * 0.5**2
    assert found.of_network["factorizability"] == pytest.approx(first / (first + second))


@pytest.mark.parametrize(
    "exact", [[0.2, 0.5, 0.9], [1.6, 0.1, 0.2, 0.3], np.linspace(0.1, 0.9, 50)]
)
def test_a_factorizable_network_gives_its_factors_back(engine, exact):
    found = describe(as_triangle(np.outer(exact, exact)), engine)
    np.testing.assert_allclose(found.of_genes["conformity"], exact, rtol=1e-6)


def test_a_star_does_not_converge(engine):
    star = np.zeros((6, 6))
    star[0] = 1
    found = describe(as_triangle(star), engine).of_network
    assert not found["converged"]
    assert (found["centralization"], found["clustering"]) == pytest.approx((1, 0))
    assert found["factorizability"] == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_conformity_converges_where_one_pair_dominates(seed):
    noise = np.random.default_rng(seed).normal(size=(300, 60))
    network = as_triangle(np.corrcoef(noise) ** 12)
    c, converged = conformity(network, network.times(np.ones(300)))
    assert converged
    np.testing.assert_allclose(network.times(c) / (c @ c - c**2), c, atol=1e-6 * c.max())


@given(matrix=tied_matrices(lowest=0))
def test_conformity_fits_no_worse_than_its_start(engine, matrix):
    found = describe(as_triangle(matrix), engine)
    if len(matrix) < 3 or not matrix.any():
        assert np.isnan(found.of_network["factorizability"])
        return
    degree = matrix.sum(axis=1, dtype=float)
    start = symmetric(np.outer(degree, degree) / degree.sum())
    at_start = 1 - np.sum((matrix - start) ** 2) / np.sum(matrix**2)
    assert at_start - 1e-6 <= found.of_network["factorizability"] <= 1 + 1e-6
