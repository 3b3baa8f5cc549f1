import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
import naive
from genewire.association.catalogue import MEASURES
from genewire.association.timeline import Lagged
from genewire.inference.catalogue import METHODS
from genewire.inference.dcntc import dcntc
from genewire.inference.problem import ABOVE_ZERO, Cut
from genewire.inference.rank_based import mutual_rank
from genewire.inference.relevance import context_scores, strongest_pairs
from genewire.inference.third_genes import aracne, mrnet, source_panel
from support import as_dense, as_triangle, correlated, decided, read_tsv, tied_matrices


def pairs_of(found, matrix=None):
    rows, cols, scores = found
    if matrix is not None:
        np.testing.assert_array_equal(scores, matrix[rows, cols])
    pairs = [tuple(sorted(pair)) for pair in zip(rows, cols, strict=True)]
    assert len(pairs) == len(set(pairs))
    return set(pairs)


def as_matrix(found, size):
    matrix = np.zeros((size, size))
    matrix[found.rows, found.cols] = np.abs(found.scores)
    return matrix + matrix.T


def labelled_matrix(edges, genes):
    matrix = edges.pivot(index="source", columns="target", values="weight")
    matrix = matrix.reindex(index=genes, columns=genes).fillna(0).to_numpy()
    return matrix + matrix.T


EVERYTHING = Cut(None, ABOVE_ZERO)


@given(matrix=tied_matrices(), other=tied_matrices(), lagged=st.booleans(), data=st.data())
def test_mutual_rank_against_the_definition(engine, matrix, other, lagged, data):
    n = min(len(matrix), len(other))
    matrix = np.triu(matrix[:n, :n]) + np.tril((other if lagged else matrix)[:n, :n])
    stacked = Lagged(as_triangle(np.tile(matrix, (2, 2))))
    neighbours = np.array(data.draw(st.lists(st.integers(1, n + 1), min_size=n, max_size=n)))
    genes, values, ranks = mutual_rank(stacked, neighbours, engine, lagged)
    assert pairs_of((*genes, values[0]), matrix) == naive.mutual_rank(matrix, neighbours)
    np.testing.assert_array_equal(values[1], matrix[genes[1], genes[0]])
    stronger = np.abs(matrix[genes]) > np.abs(values)[..., None]
    np.testing.assert_array_equal(ranks, stronger.sum(axis=-1))


@given(
    matrix=tied_matrices(),
    theta=st.sampled_from([None, 0, 0.5, 1]),
    alpha=st.sampled_from([0, 0.2, 0.8, 1]),
    every=st.integers(1, 3),
)
def test_dcntc_against_the_definition(engine, matrix, theta, alpha, every):
    genes = np.arange(len(matrix))
    links, _ = dcntc(as_triangle(matrix), theta, alpha, genes % every == 0, engine)
    assert pairs_of(links, matrix) == naive.dcntc(matrix, theta, alpha, genes[::every])


@pytest.mark.parametrize("name", ["dcor", "mi-pearson"])
def test_dcntc_finds_the_exact_quantile_without_a_cache(engine, name):
    values = correlated(genes=60)
    measure = MEASURES[name].prepare(values + 30 * values[0] * (np.arange(60)[:, None] < 40))
    matrix = as_dense(measure, engine)
    links, cuts = dcntc(measure, 0.1, 0.2, np.ones(60, bool), engine)
    surviving = np.sort(matrix[np.triu(matrix >= cuts.theta, 1)])[::-1]
    assert cuts.neighbour_cut == surviving[round(0.2 * len(surviving)) - 1]
    assert pairs_of(links, matrix) == naive.dcntc(matrix, 0.1)


@given(matrix=tied_matrices(), sources=st.integers(1, 24), most=st.integers(1, 30))
def test_the_strongest_pairs_are_those_that_tie_with_the_last_or_beat_it(
    engine, matrix, sources, most
):
    strengths = np.abs(np.triu(matrix)[:sources])
    floor = max(0.25, np.sort(strengths, axis=None)[::-1][:most][-1])
    found = strongest_pairs(as_triangle(matrix), sources, Cut(most, 0.25), engine)
    assert pairs_of(found, matrix) == set(zip(*np.nonzero(strengths >= floor), strict=True))


@given(matrix=tied_matrices().filter(lambda matrix: len(matrix) > 2))
def test_clr_against_the_definition(engine, matrix):
    scores = as_dense(context_scores(as_triangle(matrix), engine), engine)
    np.testing.assert_allclose(scores, np.copysign(naive.clr(matrix), matrix), atol=1e-6)


@given(matrix=tied_matrices(), sources=st.integers(1, 24), tolerance=st.sampled_from([0, 0.25]))
def test_aracne_against_the_definition(engine, matrix, sources, tolerance):
    sources = min(sources, len(matrix))
    found = aracne(
        source_panel(as_triangle(matrix), sources, engine), tolerance, EVERYTHING, engine
    )
    pairs_of(found, matrix)
    expected = naive.aracne(matrix, sources, tolerance)
    np.testing.assert_array_equal(as_matrix(found, len(matrix)), expected)


@given(matrix=tied_matrices(), sources=st.integers(1, 24), floor=st.sampled_from([1e-9, 0.3, 0.6]))
def test_mrnet_against_the_definition(engine, matrix, sources, floor):
    sources = min(sources, len(matrix))
    found = mrnet(source_panel(as_triangle(matrix), sources, engine), Cut(None, floor), engine)
    expected = naive.mrnet(matrix, sources)
    np.testing.assert_allclose(as_matrix(found, len(matrix)), expected * (expected >= floor), 1e-6)
    np.testing.assert_array_equal(np.sign(found.scores), np.sign(matrix[found.rows, found.cols]))


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.measure])
@pytest.mark.parametrize("top", [5, 900, 3000])
def test_top_keeps_the_best_of_all(example, method, top):
    options = {"method": method}
    if METHODS[method].needs_regulators or top == 900:
        options["regulators"] = example.expression.index[::4]
    best, everything = (
        gw.infer(example.expression, **options, **cut).edges
        for cut in ({"top": top}, {"all": True})
    )
    assert best.equals(everything.head(top))


@pytest.mark.parametrize("method", ["clr", "aracne", "mrnet"])
@pytest.mark.parametrize("estimator", ["pearson", "spearman", "empirical_equalfreq"])
def test_against_minet(data, method, estimator):
    folder = data / "reference/minet"
    measure = "mi-binned" if "_" in estimator else f"mi-{estimator}"
    edges = gw.infer(folder / "input_50samples.tsv", method=method, measure=measure, all=True).edges
    expected = read_tsv(folder / f"{method}_{estimator}.tsv")
    differing = np.triu(np.abs(labelled_matrix(edges, expected.index) - expected) > 1e-5).sum()
    # Where binned information ties exactly, minet's choice follows its last bit of rounding.
    assert differing <= ({"aracne": 1, "mrnet": 4}.get(method, 0) if "_" in estimator else 0)


@pytest.mark.parametrize(
    ("table", "options", "reference"),
    [
        ("50samples", {"method": "aracne", "tolerance": 0.05}, "aracne_eps0.05_spearman"),
        ("51samples_with_wt", {"method": "mrnet", "measure": "dcor"}, "mrnet_dcor_with_wt"),
    ],
)
def test_variants_against_minet(data, table, options, reference):
    edges = gw.infer(data / f"reference/minet/input_{table}.tsv", all=True, **options).edges
    expected = read_tsv(data / f"reference/minet/{reference}.tsv")
    np.testing.assert_allclose(labelled_matrix(edges, expected.index), expected, atol=1e-5)


@pytest.mark.parametrize(("size", "true", "false"), [(10, 9, 0), (50, 30, 19), (100, 55, 44)])
def test_dcntc_on_dream3(data, size, true, false):
    edges = gw.infer(
        data / f"dream3/InSilicoSize{size}-Yeast1-null-mutants.tsv", method="dcntc"
    ).edges
    gold = read_tsv(
        data / f"dream3/DREAM3GoldStandard_InSilicoSize{size}_Yeast1.txt",
        header=None,
        index_col=None,
    )
    links = set(map(frozenset, gold[gold[2] == 1][[0, 1]].to_numpy()))
    hits = sum(frozenset(pair) in links for pair in edges[["source", "target"]].to_numpy())
    assert (hits, len(edges) - hits) == (true, false)


def test_a_method_has_its_own_measure_or_takes_none(table):
    assert decided(gw.infer(table, method="dcntc"), "method") == ["dcntc", "dcor"]
    with pytest.raises(gw.GenewireError, match="`measure` has no meaning for auto"):
        gw.infer(table, measure="dcor")


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.measure])
def test_an_edge_is_directed_only_from_a_regulator_to_another_gene(example, method):
    edges = gw.infer(example.expression, method=method, regulators=example.regulators).edges
    from_regulator, to_regulator = (
        edges[end].isin(example.regulators) for end in ("source", "target")
    )
    assert edges["directed"].any()
    assert (edges["directed"] == (from_regulator != to_regulator)).all()
    assert from_regulator[edges["directed"]].all()
    assert from_regulator.all() or method.endswith("symmetric-n")
    assert edges["weight"].is_monotonic_decreasing
    recovered = edges.merge(example.edges, on=["source", "target"])
    assert len(recovered) > 20
    assert (recovered["sign_x"] == recovered["sign_y"]).all()


def test_regulators_keep_more_partners(example):
    options = {"regulators": example.regulators, "neighbours": 2, "regulator_neighbours": 9}
    edges = gw.infer(example.expression, method="asymmetric-n", **options).edges
    degree = pd.concat([edges["source"], edges["target"]]).value_counts()
    is_regulator = degree.index.isin(example.regulators)
    assert (degree[is_regulator].max(), degree[~is_regulator].max()) == (9, 2)


def test_a_file_gives_single_genes_their_own_neighbourhood(example, tmp_path):
    hub = example.regulators[0]
    (tmp_path / "sizes.csv").write_text(f"Sizes\ngene;size\n{hub.lower()};12\nabsent;3\n")
    options = {"method": "symmetric-n", "neighbours": 3}
    edges = gw.infer(example.expression, neighbourhoods=tmp_path / "sizes.csv", **options).edges
    degree = pd.concat([edges["source"], edges["target"]]).value_counts()
    assert (degree[hub], degree.drop(hub).max()) == (12, 3)
    assert gw.infer(example.expression, neighbourhoods={hub: 12}, **options).edges.equals(edges)
    with pytest.raises(gw.GenewireError, match=r"whole number from 1, not '2\.5'"):
        gw.infer(example.expression, neighbourhoods={hub: 2.5}, **options)


def test_ranks_point_from_a_hub_to_its_targets_and_a_tie_stays_undirected():
    random = np.random.default_rng(0)
    noise = np.array([[0], [0.3], [0.6], [0.9]]) * random.normal(size=(4, 400))
    star = pd.DataFrame(random.normal(size=400) + noise, index=["hub", "a", "b", "c"])
    edges = gw.infer(star, genes_in="rows", method="symmetric-n", direction="ranks").edges
    found = edges[["source", "target", "directed"]].to_numpy().tolist()
    assert ["a", "hub", False] in found
    assert ["hub", "b", True] in found
    assert ["hub", "c", True] in found


def test_a_threshold_and_the_default_cut(example):
    matrix = np.triu(gw.associate(example.expression).matrix.abs(), 1)
    edges = gw.infer(example.expression, method="relevance", threshold=0.7).edges
    assert len(edges) == np.count_nonzero(matrix >= 0.7)
    assert len(gw.infer(example.expression, method="relevance").edges) == 600


def test_regulators_are_ranked_with_their_targets_modules(example):
    study = gw.run(example.expression, regulators=example.regulators)
    assert sorted(study.regulators.index) == sorted(example.regulators)
    assert study.regulators["weight"].is_monotonic_decreasing
    for name, row in study.regulators.iterrows():
        own = study.edges.query(f"source == {name!r} or (target == {name!r} and not directed)")
        assert (row["targets"], row["weight"]) == (len(own), pytest.approx(own["weight"].sum()))
        assert row["target_modules"].startswith(f"{row['module']} (")


@pytest.mark.parametrize("order", [["c", "a", "d", "b"], ["d", "c", "b", "a"]])
def test_exact_ties_go_to_the_earlier_identifier(order):
    copies = pd.DataFrame([[1, 5, 2, 8, 3]] * 4, index=order)
    edges = gw.infer(copies, genes_in="rows", method="symmetric-n", neighbours=1).edges
    assert edges[["source", "target"]].to_numpy().tolist() == [["a", "b"]]
