"""Modules and concepts of a network that is given as links."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import sparse

import genewire as gw
import naive
from genewire.topology.given_network import LinkTom, symmetric_links
from support import as_dense, decided, same_partition, symmetric, tied_matrices

PLANTED = np.repeat([1, 2, 3, 0], [50, 35, 25, 90])
GENES = np.array([f"p{number:03}" for number in range(len(PLANTED))])


@pytest.fixture(scope="module")
def matrix():
    """Three complexes, and proteins with hardly any partner."""
    within = (PLANTED[:, None] == PLANTED) & (PLANTED > 0)
    chance = np.random.default_rng(0).random(within.shape)
    return symmetric((chance < np.where(within, 0.6, 0.001)).astype(float))


def as_edges(matrix):
    i, j = np.nonzero(np.triu(matrix))
    return pd.DataFrame({"source": GENES[i], "target": GENES[j], "weight": matrix[i, j]})


def links_of(matrix):
    i, j = np.nonzero(matrix)
    return symmetric_links(len(matrix), i, j, matrix[i, j])


@given(matrix=tied_matrices(lowest=0))
def test_overlap_of_dense_links(engine, matrix):
    found = as_dense(LinkTom(links_of(matrix), np.arange(len(matrix))), engine)
    np.testing.assert_allclose(found, symmetric(naive.overlap(matrix)), atol=1e-6)


def test_a_repeated_pair_keeps_its_largest_weight():
    links = symmetric_links(
        3, np.array([0, 0, 1, 2]), np.array([1, 1, 0, 2]), np.r_[0.25, 0.5, 0.1, 1]
    )
    assert links.toarray().tolist() == [[0, 0.5, 0], [0.5, 0, 0], [0, 0, 0]]


def test_overlap_of_sparse_links_counts_neighbours_outside_the_module(engine, matrix):
    genes = np.r_[3:6, 100:130]
    found = as_dense(LinkTom(links_of(matrix), genes), engine)
    np.testing.assert_allclose(found, symmetric(naive.overlap(matrix)[np.ix_(genes, genes)]), 1e-6)


def test_complexes_are_found_and_described_by_their_overlap(matrix, tmp_path):
    result = gw.find_modules(network=sparse.csr_array(matrix), output=tmp_path / "out")
    labels = result.modules["module"].to_numpy()
    assert same_partition(labels[PLANTED > 0], PLANTED[PLANTED > 0])
    assert not labels[matrix.sum(axis=1) == 0].any()
    assert result.eigengenes is None
    assert decided(result, "concepts_of") == "overlap"
    inside = np.ix_(labels == 1, labels == 1)
    for name, expected in naive.concepts(symmetric(naive.overlap(matrix))[inside]).items():
        assert result.concepts.loc[1, name] == pytest.approx(expected, abs=1e-6)
    direct = gw.network_concepts(network=matrix, modules=tmp_path / "out", concepts_of="adjacency")
    np.testing.assert_allclose(
        direct.gene_concepts["connectivity"][labels == 1], matrix[inside].sum(axis=1)
    )


def test_order_direction_repeats_and_loops_change_nothing(matrix):
    edges = as_edges(matrix)
    turned = edges.rename(columns={"source": "target", "target": "source"})
    loops = edges.assign(target=edges["source"], weight=50)
    messy = pd.concat([turned, edges[::2].assign(weight=0.5), loops]).sample(frac=1, random_state=0)
    clean, other = (gw.find_modules(network=each) for each in (edges, messy))
    pd.testing.assert_frame_equal(clean.modules.sort_index(), other.modules.sort_index())
    pd.testing.assert_frame_equal(clean.concepts, other.concepts, check_exact=True)


@pytest.mark.parametrize(
    ("options", "degrees"),
    [
        ({}, [1.5, 1.25, 0.75]),
        ({"power": 2}, [1.25, 1.0625, 0.3125]),
        ({"threshold": 0.5}, [2, 1, 1]),
        ({"network_type": "signed"}, [1, 1.25, 0.25]),
    ],
)
def test_weights(options, degrees):
    edges = pd.DataFrame({"from": list("aab"), "to": list("bcc"), "weight": [8, -4, 2]})
    result = gw.network_concepts(network=edges, whole=True, concepts_of="adjacency", **options)
    assert result.gene_concepts["connectivity"].tolist() == pytest.approx(degrees)


def test_a_co_expression_adjacency_gives_the_table_s_branches(example):
    adjacency = example.expression.T.corr().abs() ** 6
    steps = gw.find_modules(example.expression, power=6, overlap_type="unsigned", refine=False)
    result = gw.find_modules(network=adjacency)
    assert result.modules["module"].tolist() == steps.modules["module"].tolist()
    np.testing.assert_allclose(result.concepts["density"], steps.concepts["density"], rtol=1e-5)


def test_most_connected(matrix):
    result = gw.find_modules(network=as_edges(matrix), most_connected=60)
    expected = GENES[np.argsort(-matrix.sum(axis=1), kind="stable")[:60]]
    assert set(result.modules.dropna(subset="leaf").index) == set(expected)


def test_mistakes(table, matrix):
    with pytest.raises(gw.GenewireError, match="not both"):
        gw.find_modules(table, network=matrix)
    with pytest.raises(gw.GenewireError, match="is no adjacency matrix"):
        gw.find_modules(network=table)
    with pytest.raises(gw.GenewireError, match="0 links among 5 genes"):
        gw.find_modules(network=np.eye(5))
    with pytest.raises(gw.GenewireError, match="names no gene"):
        gw.network_concepts(network=matrix, modules={"x": 1})


def test_an_earlier_result_serves_as_a_network_and_as_modules(example, tmp_path):
    table = example.expression[::3]
    study = gw.run(table, output=tmp_path)
    expected = gw.find_modules(network=study.edges).modules
    for network in (study, tmp_path):
        pd.testing.assert_frame_equal(gw.find_modules(network=network).modules, expected)
    for modules in (study, study.modules, study.modules.reset_index()):
        found = gw.network_concepts(table, modules=modules, power=study.power)
        pd.testing.assert_frame_equal(found.concepts, study.concepts)
    with pytest.raises(gw.GenewireError, match="this list is none of them"):
        gw.network_concepts(table, modules=[1] * len(table))
