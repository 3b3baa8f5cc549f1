import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
import naive
from genewire import compare
from genewire.association.catalogue import MEASURES
from genewire.interpret.preservation import STATISTICS, Side, leading_direction, preservation
from genewire.topology.options import AdjacencyOptions
from support import FIXTURES, assert_same_result, correlated, decided, read_tsv

FOLDER = FIXTURES / "comparison"
FIRST, SECOND = FOLDER / "first.tsv.gz", FOLDER / "second.tsv.gz"
IN_R = {
    "mean_cor": "meanSignAwareCorDat.pres",
    "mean_adj": "meanAdj.pres",
    "var_explained": "propVarExplained.pres",
    "mean_kme": "meanSignAwareKME.pres",
    "cor_kim": "cor.kIM",
    "cor_kme": "cor.kME",
    "cor_cor": "cor.cor",
}


@pytest.fixture(scope="module")
def modules():
    return gw.find_modules(FIRST, power=6)


@pytest.fixture(scope="module")
def compared(modules):
    return compare(modules, SECOND, permutations=20).preservation


def naive_statistics(reference, test, measure, link):
    def pattern(values):
        standard = (values - values.mean(axis=1)[:, None]) / values.std(axis=1)[:, None]
        eigengene = np.linalg.svd(standard).Vh[0]
        pairs = naive.pairwise(measure, values)
        links = link(pairs) * (1 - np.eye(len(values)))
        kme = np.array([measure(row, eigengene) for row in values])
        return pairs[np.triu_indices(len(values), 1)], links, kme

    (old_pairs, old_links, old_kme), (pairs, links, kme) = pattern(reference), pattern(test)
    return [
        np.mean(np.sign(old_pairs) * pairs),
        links[np.triu_indices(len(test), 1)].mean(),
        np.mean(kme**2),
        abs(np.mean(np.sign(old_kme) * kme)),
        naive.pearson(old_links.sum(axis=1), links.sum(axis=1)),
        abs(naive.pearson(old_kme, kme)),
        naive.pearson(old_pairs, pairs),
    ]


@pytest.mark.parametrize(
    ("name", "rule", "link"),
    [
        ("pearson", AdjacencyOptions(power=6), lambda r: r**6),
        ("bicor", AdjacencyOptions(power=9, network_type="signed"), lambda r: (0.5 + r / 2) ** 9),
        ("dcor", AdjacencyOptions(power=2), lambda r: r**2),
    ],
)
def test_statistics_and_z_scores_follow_their_definitions(name, rule, link, engine):
    tables = correlated(20, 15, seed=1), correlated(20, 12, seed=2)
    groups = [np.arange(0, 20, 3), np.arange(1, 16, 3)]
    old, new = (Side.of(values, groups, MEASURES[name], rule, engine) for values in tables)
    found = preservation(old, new.cached(engine), groups, 6, np.random.default_rng(5), engine)

    random = np.random.default_rng(5)
    orders = [np.arange(20), *(random.permutation(20) for _ in range(6))]
    for row, genes in enumerate(groups):
        observed, *by_chance = (
            naive_statistics(tables[0][genes], tables[1][order[genes]], getattr(naive, name), link)
            for order in orders
        )
        z = (observed - np.mean(by_chance, axis=0)) / np.std(by_chance, axis=0, ddof=1)
        np.testing.assert_allclose(found.loc[row, list(STATISTICS)], observed, atol=1e-5)
        np.testing.assert_allclose(found.loc[row, [f"z_{s}" for s in STATISTICS]], z, atol=1e-3)
        summary = (np.median(z[:4]) + np.median(z[4:])) / 2
        assert found.loc[row, "z_summary"] == pytest.approx(summary, abs=1e-3)


@given(st.integers(1, 60), st.integers(2, 40), st.integers(1, 40), st.integers(0, 99))
def test_leading_direction_is_the_singular_vector(genes, samples, rank, seed):
    random = np.random.default_rng(seed)
    rows = random.normal(size=(genes, rank)) @ random.normal(size=(rank, samples))
    assert abs(leading_direction(rows) @ np.linalg.svd(rows).Vh[0]) == pytest.approx(1, abs=1e-9)


def test_agrees_with_r_gaps_included(modules):
    found = compare(modules, SECOND, permutations=100).preservation
    expected = read_tsv(FOLDER / "preservation.tsv.gz").loc[found.index]
    assert found["size"].tolist() == expected["moduleSize"].tolist()
    np.testing.assert_allclose(found[list(IN_R)], expected[list(IN_R.values())], atol=1e-5)
    # A spread from 100 draws is off by 7% on each side.
    np.testing.assert_allclose(found["z_summary"], expected["Zsummary.pres"], rtol=0.25, atol=0.5)
    ranks = expected[list(IN_R.values())].rank(ascending=False)
    assert found["median_rank"].tolist() == ranks.median(axis=1).tolist()
    lost = modules.modules.loc["gene179":"gene202", "module"].mode()[0]
    assert found.index[found["evidence"] == "none"].tolist() == [lost]


def test_only_the_seed_changes_the_result(modules, compared):
    first, second = (read_tsv(path).sample(frac=1, random_state=0) for path in (FIRST, SECOND))
    second.index = second.index.str.upper()
    again = compare(modules, second, reference=first, permutations=20, threads=3)
    pd.testing.assert_frame_equal(again.preservation, compared, rtol=1e-5)
    other = compare(modules, SECOND, permutations=20, seed=1).preservation
    assert other["cor_cor"].equals(compared["cor_cor"])
    assert (other["z_summary"] != compared["z_summary"]).all()


def test_overlap_and_untested_modules_are_reported(modules):
    labels = modules.modules["module"]
    dropped = labels.index[labels == 2][3:]
    result = compare(modules, read_tsv(SECOND).drop(dropped), permutations=10, max_module_size=30)
    table = result.preservation
    assert decided(result, "shared_genes")["shared"] == len(labels) - len(dropped)
    assert decided(result, "untested_modules") == [2]
    assert table.loc[2, ["shared", "tested", "evidence"]].tolist() == [3, 0, "untested"]
    assert table.loc[1, ["shared", "tested"]].tolist() == [(labels == 1).sum(), 30]
    assert "untested" in result.summary()[2]


def test_other_identifiers_are_refused_with_examples(modules):
    with pytest.raises(gw.GenewireError, match=r"0 usable genes in common.*gene001.*x001"):
        compare(modules, read_tsv(SECOND).rename(lambda gene: "x" + gene[4:]), genes_in="rows")


def test_a_folder_finds_its_table_or_says_what_became_of_it(tmp_path, compared):
    project = tmp_path / "project"
    project.mkdir()
    gw.find_modules(shutil.copy(FIRST, project), power=6, output=project / "out")
    project = project.rename(tmp_path / "moved")
    result = compare(project / "out", SECOND, permutations=20, output=tmp_path / "p.tsv")
    pd.testing.assert_frame_equal(result.preservation, compared)
    assert_same_result(gw.load(tmp_path / "p.tsv"), result)

    shutil.copy(SECOND, project / FIRST.name)
    with pytest.raises(gw.GenewireError, match=r"no longer there.*`reference`"):
        compare(project / "out", SECOND)
    (tmp_path / "moved").rename(tmp_path / "project")
    with pytest.raises(gw.GenewireError, match=r"has changed since.*`reference`"):
        compare(tmp_path / "project/out", SECOND)
    with pytest.raises(gw.GenewireError, match="out is a result, where an expression matrix"):
        compare(SECOND, tmp_path / "project/out")
    with pytest.raises(gw.GenewireError, match="holds no modules"):
        compare(tmp_path / "p.tsv", SECOND)


def test_the_reference_is_prepared_as_on_record_and_checked():
    first = 2 ** read_tsv(FIRST).T
    modules = gw.find_modules(first, power=6, transform="log2", genes_in="columns")
    with pytest.raises(gw.GenewireError, match=r"not read from a file.*`reference`"):
        compare(modules, SECOND)
    itself = compare(modules, np.log2(first + 1), reference=first, transform="none").preservation
    np.testing.assert_allclose(itself[["cor_kim", "cor_kme", "cor_cor"]], 1, atol=1e-6)
    for other, cause in [
        (first.set_axis(first.index[::-1]), "its values differ"),
        (first.iloc[1:], "samples sample01"),
        (first.iloc[:, 40:], "no usable values for gene0"),
    ]:
        with pytest.raises(gw.GenewireError, match=cause):
            compare(modules, SECOND, reference=other)


def test_covariates_are_regressed_out_of_the_reference_again(tmp_path):
    first = read_tsv(FIRST)
    samples = pd.DataFrame({"sample": first.columns, "batch": ["a", "b"] * 30})
    samples.to_csv(sheet := tmp_path / "samples.csv", index=False)
    (first + np.tile([0, 3], 30)).to_csv(table := tmp_path / "table.csv")
    options = {"samples": sheet, "adjust": "batch"}
    modules = gw.find_modules(table, power=6, top_genes=200, most_connected=150, **options)
    itself = compare(modules, table, permutations=10, **options)
    assert decided(itself, "shared_genes")["shared"] == 150
    np.testing.assert_allclose(itself.preservation["cor_cor"], 1, atol=1e-6)
    sheet.unlink()
    with pytest.raises(gw.GenewireError, match="`reference_samples`"):
        compare(modules, SECOND)
    assert len(compare(modules, SECOND, reference_samples=samples, permutations=10).preservation)
