import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
import naive
from genewire.association.catalogue import DCOR
from genewire.inference.dcntc import dcntc
from genewire.inference.mutual_rank import mutual_rank
from support import as_dense, as_triangle, correlated, decided, read_tsv, tied_matrices


def pairs_of(edges, matrix):
    np.testing.assert_array_equal(edges.values, matrix[edges.first, edges.second])
    pairs = [tuple(sorted(pair)) for pair in zip(edges.first, edges.second, strict=True)]
    assert len(pairs) == len(set(pairs))
    return set(pairs)


@given(matrix=tied_matrices(), data=st.data())
def test_mutual_rank_against_the_definition(engine, matrix, data):
    n = len(matrix)
    neighbours = np.array(data.draw(st.lists(st.integers(1, n + 1), min_size=n, max_size=n)))
    edges = mutual_rank(as_triangle(matrix), neighbours, engine)
    assert pairs_of(edges, matrix) == naive.mutual_rank(matrix, neighbours)


@given(
    matrix=tied_matrices(),
    theta=st.sampled_from([None, 0, 0.5, 1]),
    alpha=st.sampled_from([0, 0.2, 0.8, 1]),
)
def test_dcntc_against_the_definition(engine, matrix, theta, alpha):
    edges, _ = dcntc(as_triangle(matrix), theta, alpha, engine)
    assert pairs_of(edges, matrix) == naive.dcntc(matrix, theta, alpha)


def test_dcntc_finds_the_exact_quantile_without_a_cache(engine):
    measure = DCOR.prepare(correlated(genes=60))
    matrix = as_dense(measure, engine)
    edges, cuts = dcntc(measure, None, 0.2, engine)
    surviving = np.sort(matrix[np.triu(matrix >= cuts.theta, 1)])[::-1]
    assert cuts.neighbour_cut == surviving[round(0.2 * len(surviving)) - 1]
    assert pairs_of(edges, matrix) == naive.dcntc(matrix)


@pytest.mark.parametrize(("size", "true", "false"), [(10, 9, 0), (50, 30, 19), (100, 55, 44)])
def test_dcntc_on_dream3(data, size, true, false):
    edges = gw.infer(data / f"dream3/InSilicoSize{size}-Yeast1-null-mutants.tsv").edges
    gold = read_tsv(
        data / f"dream3/DREAM3GoldStandard_InSilicoSize{size}_Yeast1.txt",
        header=None,
        index_col=None,
    )
    links = set(map(frozenset, gold[gold[2] == 1][[0, 1]].to_numpy()))
    hits = sum(frozenset(pair) in links for pair in edges[["source", "target"]].to_numpy())
    assert (hits, len(edges) - hits) == (true, false)


def test_auto_follows_the_regulator_list(example):
    assert decided(gw.infer(example.expression), "method") == ["dcntc", "dcor"]
    with_list = gw.infer(example.expression, regulators=example.regulators)
    assert decided(with_list, "method") == ["asymmetric-n", "pearson"]


@pytest.mark.parametrize("method", ["symmetric-n", "asymmetric-n", "dcntc"])
def test_an_edge_is_directed_only_from_a_regulator_to_another_gene(example, method):
    edges = gw.infer(example.expression, method=method, regulators=example.regulators).edges
    from_regulator, to_regulator = (
        edges[end].isin(example.regulators) for end in ("source", "target")
    )
    assert edges["directed"].any()
    assert (edges["directed"] == (from_regulator != to_regulator)).all()
    assert from_regulator[edges["directed"]].all()
    assert edges["weight"].is_monotonic_decreasing
    recovered = edges.merge(example.edges, on=["source", "target"])
    assert len(recovered) > 20
    assert (recovered["sign_x"] == recovered["sign_y"]).all()


def test_regulators_keep_more_partners(example):
    options = {"regulators": example.regulators, "neighbours": 2, "regulator_neighbours": 9}
    edges = gw.infer(example.expression, **options).edges
    degree = pd.concat([edges["source"], edges["target"]]).value_counts()
    is_regulator = degree.index.isin(example.regulators)
    assert (degree[is_regulator].max(), degree[~is_regulator].max()) == (9, 2)


def test_top_keeps_the_best(table):
    assert gw.infer(table, top=5).edges.equals(gw.infer(table, all=True).edges.head(5))


@pytest.mark.parametrize("order", [["c", "a", "d", "b"], ["d", "c", "b", "a"]])
def test_exact_ties_go_to_the_earlier_identifier(order):
    copies = pd.DataFrame([[1, 5, 2, 8, 3]] * 4, index=order)
    edges = gw.infer(copies, genes_in="rows", method="symmetric-n", neighbours=1).edges
    assert edges[["source", "target"]].to_numpy().tolist() == [["a", "b"]]
