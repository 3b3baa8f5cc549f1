import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import genewire as gw
from genewire.validation import pairs as shared_sets
from genewire.validation.simulation import Wiring, grow_network, time_series
from support import assert_same_result, score_pairs

COLUMNS = ["source", "target", "weight", "directed"]
GENES = st.sampled_from("abcde")


def edges(*rows):
    return pd.DataFrame(map(tuple, rows), columns=COLUMNS[: len(rows[0])])


def values(*networks, **options):
    return gw.evaluate(*networks, **options).metrics["value"]


def counts(*networks, **options):
    return values(*networks, **options)[["tp", "fp", "tn", "fn"]].tolist()


@given(
    st.lists(st.tuples(GENES, GENES, st.integers(-2, 2)), min_size=1),
    st.lists(st.tuples(GENES, GENES), min_size=1),
    st.booleans(),
    st.sampled_from(["all", "listed", "regulators"]),
)
def test_scores_equal_those_of_the_full_list_of_pairs(predicted, true, directed, rule):
    key = tuple if directed else frozenset
    connected = [pair for pair in true if len(set(pair)) == 2]
    own, named = ({gene for row in rows for gene in row[:2]} for rows in (predicted, true))
    assume(connected and own & named)
    sides = {
        "all": [own | named] * 2,
        "listed": [named] * 2,
        "regulators": [{source for source, _ in connected}, set(sum(connected, ()))],
    }
    scored = {key(pair) for pair in itertools.product(*sides[rule]) if len(set(pair)) == 2}
    weights = [max([0, *(abs(r[2]) for r in predicted if key(r[:2]) == p)]) for p in scored]
    expected = score_pairs(np.array(weights), np.array([p in map(key, true) for p in scored]))
    result = gw.evaluate(edges(*predicted), edges(*true), directed=directed, pairs=rule)
    found = result.metrics["value"]
    assert found[list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)
    outcomes = result.comparison["outcome"].value_counts()
    assert outcomes[["true_positive", "false_positive", "false_negative"]].tolist() == [
        *found[["tp", "fp", "fn"]]
    ]


def test_pairs_that_a_dream_file_omits_are_not_scored(tmp_path):
    (tmp_path / "gold.txt").write_bytes(b"NA\t007\t1\r\nNA\tc\t0\r\n007\tc\t0\r\n")
    predicted = edges(("na", "007", 3), ("c", "na", 2), ("007", "c", 1))
    found = values(predicted, tmp_path / "gold.txt")
    assert found[["tp", "fp", "tn", "fn", "ppv"]].tolist() == [1, 1, 1, 0, 0.5]
    assert found["published_share"] == 1 / 3
    assert counts(predicted, tmp_path / "gold.txt", top=1) == [1, 0, 2, 0]
    assert counts(predicted, tmp_path / "gold.txt", genes=["NA", "007"]) == [1, 0, 0, 0]


def test_direction_is_scored_only_if_both_networks_have_it():
    truth, undirected = edges("ab", "cb"), edges(("a", "b", 1, False), ("b", "c", 1, False))
    assert counts(undirected, truth) == [2, 0, 1, 0]
    assert counts(undirected, truth, directed=True) == [2, 2, 2, 0]
    assert counts(edges("ab", "bc"), truth) == [1, 1, 3, 1]
    assert counts(edges("ab", "bc"), edges("ab", "ba")) == [1, 1, 1, 0]
    both_ways = edges(("a", "b", 2, False), ("b", "a", 1, False))
    assert values(both_ways, edges("ab"))["auroc"] == 1


def test_results_matrices_and_files_score_alike(tmp_path):
    simulated = gw.simulate(output=tmp_path / "sim")
    matrix = gw.associate(simulated.expression, output=tmp_path / "r.npy")
    listed = (
        matrix.matrix.rename_axis(index="source", columns="target")
        .stack()
        .dropna()
        .rename("weight")
    )
    expected = values(listed.reset_index(), simulated.true_edges)
    assert expected["edges"] == (listed.count() - matrix.matrix.count().astype(bool).sum()) / 2
    for network, truth in [(matrix, simulated), (tmp_path / "r.npy", tmp_path / "sim")]:
        result = gw.evaluate(network, truth, output=tmp_path / "scores.tsv")
        pd.testing.assert_series_equal(result.metrics["value"], expected)
    assert_same_result(gw.load(tmp_path / "scores.tsv"), result)


@pytest.mark.parametrize(
    ("file", "true_pairs", "pairs"),
    [
        ("dream3/DREAM3GoldStandard_InSilicoSize10_Yeast1.txt", 10, 90),
        ("dream5/DREAM5_NetworkInference_GoldStandard_Network1.tsv.gz", 4012, 278392),
        ("sos/SOS_golden.txt", 24, 36),
    ],
)
def test_a_gold_standard_is_perfect_against_itself(data, file, true_pairs, pairs):
    found = values(data / file, data / file)
    assert found[["tp", "fp", "tn", "fn"]].tolist() == [true_pairs, 0, pairs - true_pairs, 0]
    assert found[["mcc", "auroc", "aupr", "early_precision"]].tolist() == pytest.approx([1] * 4)


@pytest.mark.parametrize("strip_bytes", [1, 2**24])
def test_common_sets_against_all_pairs(monkeypatch, strip_bytes):
    monkeypatch.setattr(shared_sets, "_BYTES_PER_STRIP", strip_bytes)
    random, genes = np.random.default_rng(0), [f"g{number}" for number in range(30)]
    sets = {f"set{number}": set(random.choice([*genes, "other"], 6)) for number in range(8)}
    pairs = list(itertools.combinations(genes, 2))
    common = [any(set(pair) <= one for one in sets.values()) for pair in pairs]
    sets["GO:0008150"] = genes  # "process unknown" is nothing in common
    metrics = gw.evaluate(edges(*pairs[::3]), gene_sets=sets, genes=genes).metrics
    assert metrics.loc["common_set_share"].tolist() == [np.mean(common[::3]), np.mean(common)]


def test_a_network_without_edges_scores_at_chance(table, tmp_path):
    gw.infer(table, method="relevance", edge_threshold=2, output=tmp_path / "edges.tsv")
    metrics = gw.evaluate(tmp_path / "edges.tsv", edges("ab", "bc")).metrics
    assert metrics.loc["auroc"].tolist() == [0.5, 0.5]
    assert metrics.loc["fn", "value"] == 2


@pytest.mark.parametrize(
    ("truth", "options", "message"),
    [
        (edges("xy"), {}, "no gene in common"),
        (edges(("a", "b", 0)), {}, "no true edge"),
        (None, {"gene_sets": {"set": ["x", "y"]}}, "holds no gene"),
    ],
)
def test_mistakes_are_named(truth, options, message):
    with pytest.raises(gw.GenewireError, match=message):
        gw.evaluate(edges("ab"), truth, **options)


@pytest.mark.parametrize("model", ["core-periphery", "modules"])
def test_simulated_files_are_inputs_as_they_are(tmp_path, model):
    simulated = gw.simulate(model=model, samples=300, output=tmp_path)
    assert_same_result(gw.load(tmp_path), simulated)
    assert gw.simulate(model=model, samples=300).expression.equals(simulated.expression)
    assert not gw.simulate(model=model, samples=300, seed=1).expression.equals(simulated.expression)
    network = gw.infer(tmp_path / "expression.tsv", regulators=tmp_path / "regulators.txt")
    value, chance = gw.evaluate(network, tmp_path / "true_edges.tsv").metrics.loc["ppv"]
    assert value > 5 * chance


def test_the_network_grows_by_preferential_attachment():
    wiring = grow_network(5000, 10, np.random.default_rng(0))
    ends = np.sort([wiring.sources, wiring.targets], axis=0)
    assert np.unique(ends, axis=1).shape == ends.shape
    assert (ends[0] < ends[1]).all()
    assert ends.shape[1] == pytest.approx(1.75 * 5000, rel=0.05)
    assert (wiring.sources < wiring.targets).mean() == pytest.approx(0.8, abs=0.02)
    assert np.bincount(ends.ravel())[:10].mean() > 50  # uniform attachment would give about 15


def test_a_target_follows_its_regulator_by_the_sign_of_the_effect():
    wiring = Wiring(4, 1, np.array([0, 0]), np.array([1, 2]), np.array([0.2, -0.2]))
    values = time_series(wiring, 2000, np.random.default_rng(0))
    assert (values.min(), values.max()) == (0, 100)
    assert np.corrcoef(values)[0, 1:].round().tolist() == [1, -1, 0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"genes": 10}, "Lower `core`"),
        ({"modules": 3}, "needs `model=.modules.`"),
        ({"model": "modules", "genes": 30}, "too few"),
        ({"genes": 10**6, "samples": 10**5}, "of memory"),
    ],
)
def test_an_impossible_simulation_is_refused(options, message):
    with pytest.raises(gw.GenewireError, match=message):
        gw.simulate(**options)
