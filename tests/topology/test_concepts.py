"""The labelled tables of network concepts, and the figures of Dong and Horvath (2007)."""

import importlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import genewire as gw
import naive
from support import assert_concepts_match, decided, read_tsv, symmetric


@pytest.fixture(scope="module")
def found(example):
    return gw.network_concepts(example.expression, power=5, pair_concepts="all")


def overlap(matrix):
    """Equation 21, for any diagonal."""
    k = matrix.sum(axis=1)
    return (matrix @ matrix + matrix) / (np.minimum.outer(k, k) + 1 - matrix)


def test_pairs_and_hub_against_the_definitions(example, found):
    genes = found.gene_concepts.query("module == 5")
    network = symmetric(np.abs(np.corrcoef(example.expression.loc[genes.index])) ** 5)
    c, k, n = naive.conformity(network), network.sum(axis=1), len(genes)
    spread, s1, s2 = 1 + k.var() / k.mean() ** 2, k.sum(), k @ k
    products, lower = np.outer(k, k), np.minimum.outer(k, k)
    expected = {
        "adjacency": network,
        "overlap": overlap(network),
        "overlap_cf": overlap(symmetric(np.outer(c, c))),
        "overlap_cf_app": overlap(np.outer(c, c)),
        "overlap_expected": np.maximum.outer(k, k) * spread / n,
        "overlap_of_connectivity": products * (s2 / s1 + 1) / (lower * s1 + s1 - products),
    }
    pairs = found.pair_concepts.query("module == 5")
    i, j = genes.index.get_indexer(pairs["source"]), genes.index.get_indexer(pairs["target"])
    assert len(pairs) == n * (n - 1) / 2
    for name, matrix in expected.items():
        np.testing.assert_allclose(pairs[name], matrix[i, j], atol=1e-6, err_msg=name)

    module, hub = found.concepts.loc[5], k.argmax()
    with_hub = np.where(np.arange(n) == hub, np.nan, expected["overlap"][hub])
    assert module["hub"] == genes.index[hub]
    np.testing.assert_allclose(genes["hub_overlap"], with_hub, atol=1e-6)
    np.testing.assert_allclose(genes["conformity_expected"], k / np.sqrt(s1), atol=1e-6)
    assert module["hub_overlap"] == pytest.approx(np.nanmean(with_hub), abs=1e-6)
    assert module["clustering_expected"] == pytest.approx(spread**2 * s1 / (n * (n - 1)), abs=1e-6)
    assert module["clustering_of_connectivity"] == pytest.approx(s2**2 / s1**3, abs=1e-6)
    whole = naive.concepts(network)
    assert module["hub_overlap_expected"] == pytest.approx(
        spread * (whole["centralization"] + whole["density"]), abs=1e-6
    )


def test_observations_against_least_squares(found):
    rows = found.observations.set_index(["observation", "level", "observed"]).sort_index()
    modules = found.concepts.drop(0)
    assert rows.loc[(1, "module"), "mean_observed"].item() == modules["factorizability"].mean()
    assert (
        rows.loc[(1, "unassigned"), "mean_observed"].item() == found.concepts["factorizability"][0]
    )
    row = rows.loc[3, "module", "hub_overlap"]
    x, y, size = (modules[name] for name in ("hub_overlap_expected", "hub_overlap", "size"))
    residuals = [v - np.polyval(np.polyfit(size, v, 1), size) for v in (x, y)]
    assert row["points"] == 5
    assert row["r_squared"] == pytest.approx(x.corr(y) ** 2)
    assert row["r_squared_given_size"] == pytest.approx(np.corrcoef(residuals)[0, 1] ** 2)
    assert rows.loc[(3, "pair", "overlap"), "points"] == len(found.pair_concepts)
    correlations = found.size_correlations.loc["density"].tolist()
    assert correlations == pytest.approx(
        [table["density"].corr(table["size"]) for table in (found.concepts, modules)]
    )


def test_the_closed_form_is_exact_or_absent():
    c = np.linspace(0.2, 0.9, 12)
    network = np.outer(c, c)
    genes = gw.network_concepts(network=network, whole=True).gene_concepts
    np.testing.assert_allclose(genes["conformity_closed_form"], c, rtol=1e-6)
    network[0, 1] = network[1, 0] = 0
    genes = gw.network_concepts(network=network, whole=True).gene_concepts
    assert genes["conformity_closed_form"].isna().all()


def test_given_modules_of_any_size_and_name(table):
    modules = pd.Series(["solo", "two", "two", *["big"] * 10], table.index[:13])
    result = gw.network_concepts(table, modules=modules, power=3, pair_concepts="big, solo, 7")
    assert result.concepts["size"].to_dict() == {0: 17, "big": 10, "solo": 1, "two": 2}
    assert result.pair_concepts["module"].tolist() == ["big"] * 45
    assert decided(result, "pair_concepts") == ["7"]


def test_a_result_s_folder_stands_for_its_modules(example, found, tmp_path):
    gw.find_modules(example.expression, power=5, output=tmp_path / "out")
    again = gw.network_concepts(example.expression, modules=tmp_path / "out", power=5)
    pd.testing.assert_frame_equal(again.concepts, found.concepts)


@pytest.fixture(scope="module")
def paper(data):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
        return importlib.import_module("paper_concepts")


def test_the_paper_s_yeast_networks(paper, data):
    folder = data / "reference/wgcna/yeast_paper"
    results, theirs = paper.coexpression(), read_tsv(folder / "concepts_module.tsv")
    for kind, (name, result) in zip(["weighted", "unweighted"], results.items(), strict=True):
        assert paper.Figures.of(result) == paper.PRINTED[name]
        assert_concepts_match(result.concepts, theirs.loc[kind].set_index("module"), 15)
    labels = read_tsv(folder / "labels.tsv")["module"]
    assert results[paper.WEIGHTED].modules["module"][labels.index].tolist() == labels.tolist()


def test_protein_complexes_are_factorizable(paper):
    figures = paper.Figures.of(paper.interactions(paper.YEAST))
    assert figures.factorizability > 0.75
    assert figures.unassigned_factorizability < 0.2
