"""The single steps, and how each takes the value of the one before."""

import pickle
import re
from dataclasses import FrozenInstanceError

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import genewire as gw
import naive
from support import FIXTURES, assert_same_result, correlated, decided, read_tsv, symmetric


@pytest.fixture(scope="module")
def counts(example):
    """Counts in no order of identifier, with one gene that is set aside."""
    counts = (2 ** example.expression.sample(frac=1, random_state=0)).round()
    counts.iloc[3] = 0
    return counts


@pytest.fixture(scope="module")
def sheet(example):
    return pd.DataFrame({"batch": [1, 2] * 40, "weight": example.expression.iloc[0]})


def assert_same_tables(found, expected):
    assert found.tables.keys() == expected.tables.keys()
    for name, table in expected.tables.items():
        pd.testing.assert_frame_equal(found.tables[name], table, check_exact=True)


def test_prepare_gives_the_analysed_values_in_input_order(counts):
    prepared = gw.prepare(counts, transform="log2")
    expected = np.log2(counts.drop(counts.index[3]) + 1)
    pd.testing.assert_frame_equal(prepared.to_frame(), expected, check_names=False)
    assert prepared.record.decided("undetected_genes") == [counts.index[3]]
    assert repr(prepared).startswith("Prepared: 599 genes × 80 samples")
    with pytest.raises(FrozenInstanceError):
        prepared.traits = None


def test_a_chain_of_steps_equals_one_call(counts, sheet, tmp_path):
    counts.to_csv(path := tmp_path / "counts.csv")
    preparation, network = (
        {"samples": sheet, "adjust": "batch"},
        {"measure": "spearman", "network_type": "signed"},
    )
    scan = gw.pick_soft_threshold(gw.prepare(path, **preparation), **network)
    chained, direct = gw.run(scan), gw.run(path, **preparation, **network)
    assert_same_tables(chained, direct)
    assert "power_scan" not in chained.record.seconds
    assert scan.power == direct.power
    assert set(map(str, chained.record.decisions)) == set(map(str, direct.record.decisions))
    assert chained.record.parameters == direct.record.parameters
    assert chained.record.inputs == direct.record.inputs
    assert gw.tom(scan).equals(gw.tom(path, **preparation, **network))
    assert gw.adjacency(scan, power=3).equals(gw.adjacency(scan.prepared, power=3, **network))


def test_every_function_takes_a_prepared_matrix(counts):
    first, second = counts.iloc[:, :40], counts.iloc[:, 40:]
    prepared = gw.prepare(first, top_genes=300)
    for function in (gw.associate, gw.infer, gw.network_concepts, gw.inspect):
        assert_same_tables(function(prepared), function(first, top_genes=300))
    both = gw.consensus([gw.prepare(first), second])
    assert_same_tables(both, gw.consensus([first, second]))
    assert decided(both, "transform_1") == "counts"
    modules = gw.find_modules(prepared)
    found = gw.compare(modules, gw.prepare(second), reference=prepared, permutations=10)
    assert_same_tables(found, gw.compare(modules, second, reference=first, permutations=10))


def test_traits_can_follow_the_preparation(counts, sheet):
    late = gw.find_modules(gw.prepare(counts), samples=sheet)
    assert_same_tables(late, gw.find_modules(counts, samples=sheet))


@settings(max_examples=25)
@given(
    seed=st.integers(0, 1000),
    power=st.sampled_from([1, 2.5, 6]),
    network_type=st.sampled_from(["unsigned", "signed", "signed-hybrid"]),
    missing=st.sampled_from([0, 0.05]),
)
def test_adjacency_and_tom_against_their_definitions(seed, power, network_type, missing):
    names = np.random.default_rng(seed).permutation([f"gene{i}" for i in range(40)])
    matrix = pd.DataFrame(correlated(gaps=missing, seed=seed), names)
    r, rule = matrix.T.corr().to_numpy(), {"power": power, "network_type": network_type}
    links = {"unsigned": abs(r), "signed": (1 + r) / 2, "signed-hybrid": r.clip(0)}[
        network_type
    ] ** power
    adjacency, tom = gw.adjacency(matrix, **rule), gw.tom(matrix, overlap_type="unsigned", **rule)
    assert adjacency.index.tolist() == tom.index.tolist() == tom.columns.tolist() == list(names)
    np.testing.assert_allclose(adjacency, links, atol=1e-5)
    np.testing.assert_allclose(
        tom, symmetric(naive.overlap(symmetric(links))) + np.eye(40), atol=1e-5
    )
    np.testing.assert_allclose(gw.tom(adjacency), tom, atol=1e-6)


def test_the_tom_is_the_one_that_modules_are_found_by(counts):
    from scipy.cluster import hierarchy

    options = {"most_connected": 550, "overlap_denominator": "mean"}
    tom, modules = gw.tom(counts, **options), gw.find_modules(counts, **options)
    assert tom.index.equals(modules.analysed)
    tree = hierarchy.linkage(1 - tom.to_numpy(float)[np.triu_indices(550, 1)], "average")
    np.testing.assert_allclose(modules.tree["height"], tree[:, 2], atol=1e-6)


def test_the_scan_is_r_s_and_can_be_drawn_and_saved(tmp_path):
    scan = gw.pick_soft_threshold(FIXTURES / "expression.tsv.gz", output=tmp_path / "scan.tsv")
    expected = read_tsv(FIXTURES / "soft_threshold.tsv.gz")
    np.testing.assert_allclose(scan.soft_threshold, expected, rtol=1e-5, atol=1e-6)
    assert f"power {scan.power}" in [text.get_text() for text in gw.plot.power(scan).axes[0].texts]
    assert_same_result(loaded := gw.load(tmp_path / "scan.tsv"), scan)
    with pytest.raises(gw.GenewireError, match="is a result, where an expression matrix"):
        gw.tom(loaded)


def test_what_an_earlier_step_settled_is_not_given_again(table):
    scan, adjacency = gw.pick_soft_threshold(table, network_type="signed"), gw.adjacency(table)
    for call, message in (
        (lambda: gw.tom(scan, network_type="unsigned"), "`network_type` differs from the scan's"),
        (
            lambda: gw.run(scan, top_genes=10),
            "`top_genes` has no effect on a matrix that is prepared",
        ),
        (
            lambda: gw.associate(gw.read(table), layer="x"),
            "`layer` has no effect on a matrix that was read",
        ),
        (lambda: gw.tom(adjacency, power=6), "`power` has no effect on an adjacency"),
        (lambda: gw.tom(table.T.corr()), "values from 0 to 1"),
        (lambda: gw.find_modules(adjacency), "gene × gene matrix.*`network`"),
        (lambda: gw.tom(table, memory="1MB"), "The matrix of 30 genes needs"),
    ):
        with pytest.raises(gw.GenewireError, match=message):
            call()


@pytest.mark.parametrize(
    ("function", "name"),
    [("run", "out"), ("find_modules", "out"), ("infer", "e.tsv"), ("associate", "r.npy")],
)
def test_saving_afterwards_writes_what_output_does(table, tmp_path, function, name):
    def files(folder):
        return {
            p.relative_to(folder): p.read_bytes()
            for p in folder.rglob("*.*")
            if p.suffix != ".json"
        }

    result = getattr(gw, function)(table, output=tmp_path / "at once" / name)
    result.save(tmp_path / "later" / name)
    gw.load(tmp_path / "later" / name).save(tmp_path / "again" / name)
    assert files(tmp_path / "at once") == files(tmp_path / "later") == files(tmp_path / "again")
    assert_same_result(gw.load(tmp_path / "later" / name), result)


def test_saving_replaces_no_input(table, tmp_path):
    table.to_csv(path := tmp_path / "in.tsv", sep="\t")
    with pytest.raises(gw.GenewireError, match="is an input"):
        gw.infer(gw.prepare(path)).save(path)


def test_a_study_holds_its_parts(tmp_path):
    study = pickle.loads(pickle.dumps(gw.run(example=True)))
    assert study.edges is study.network.edges
    assert study.concepts is study.coexpression.topology.concepts
    assert study.tree is study.coexpression.dendrogram.tree
    assert {"edges", "hubs", "power"} <= set(dir(study))
    assert not hasattr(study, "edgs")
    study.network.save(tmp_path / "edges.tsv")
    assert_same_result(gw.load(tmp_path / "edges.tsv"), study.network)


@pytest.mark.parametrize(
    "kind",
    [
        np.asarray,
        pd.DataFrame,
        sparse.coo_matrix,
        sparse.dia_matrix,
        sparse.bsr_matrix,
        sparse.csr_array,
        sparse.dok_array,
        sparse.lil_matrix,
    ],
)
@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
def test_a_network_in_memory_is_recorded_by_type_shape_and_digest(example, kind):
    links = np.abs(np.corrcoef(example.expression[:120])) ** 6
    links[links < 0.02] = 0
    result, plain = gw.find_modules(network=kind(links)), gw.find_modules(network=links)
    recorded = result.record.parameters["network"]
    assert re.fullmatch(r"<\w+ of 120 × 120, digest \w{16}>", recorded)
    assert result.modules.equals(plain.modules)
    assert gw.find_modules(network=kind(links / 2)).record.parameters["network"] != recorded
