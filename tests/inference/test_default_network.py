"""The default edge method and the forests, through `gw.infer`."""

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.inference import trees
from support import correlated, decided, read_tsv


def frame(values):
    genes = [f"G{number:03}" for number in range(len(values))]
    return pd.DataFrame(values, genes, [f"s{number}" for number in range(values.shape[1])])


def infer(table, **options):
    return gw.infer(table, genes_in="rows", transform="none", **options)


def pairs(edges):
    return list(zip(edges["source"], edges["target"], strict=True))


def documented_weights(x, regulators):
    """The formulas of docs/default-network.md, for positive values and the first genes as list."""
    genes, samples = x.shape
    z = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
    z /= np.linalg.norm(z, axis=0)
    w = (np.maximum(z.T @ z, 0) ** 8).sum(axis=1) ** -2
    w = np.minimum(w, 3 * np.median(w))
    w /= w.sum()

    def unit(row):
        centred = (row - row @ w) * np.sqrt(w)
        return centred / np.linalg.norm(centred)

    def curves(row):
        u = unit(row) / np.sqrt(w)
        return [unit(c) for c in (row / (row + 0.3 * row @ w), np.maximum(u, 0), np.minimum(u, -1))]

    f, y = np.array([curves(row) for row in x[:regulators]]), np.array([unit(row) for row in x])
    others = ~np.eye(regulators, genes, dtype=bool)
    explained = np.median(((f[:, 0] @ y.T) ** 2 * others).max(axis=0))
    ridge = 3 * (2 + regulators / 100) * np.clip(0.4 / explained, 1, 8) * np.eye(samples)
    gram = np.einsum("rcs,rct->st", f, f) + ridge
    for j in range(regulators):
        y[j] = gram @ np.linalg.solve(gram - f[j].T @ f[j], y[j])
        y[j] /= np.linalg.norm(y[j])
    contrasts = f @ np.linalg.inv(gram)
    t = contrasts / np.linalg.norm(contrasts, axis=2, keepdims=True) @ y.T
    strengths = (t**2).mean(axis=1) / (w @ w) * others
    shares = np.sign(t.sum(axis=1)) * strengths / np.sqrt((strengths**2).sum(axis=0) + 100)
    up, down = (np.sort(np.maximum(s, 0))[:, -3:].mean(axis=1)[:, None] for s in (shares, -shares))
    return shares * np.sqrt(np.where(shares > 0, up, down))


def test_weights_and_signs_follow_the_formulas():
    table = frame(correlated(300, 30) + 12)
    edges = infer(table, regulators=table.index[:8], all=True).edges
    found = edges.assign(signed=edges["weight"] * edges["sign"])
    found = found.pivot_table("signed", "source", "target", fill_value=0)
    np.testing.assert_allclose(found, documented_weights(table.to_numpy(), 8), atol=1e-5)


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_planted_edges_are_found_with_their_signs(example, gaps):
    table = example.expression
    table = table.mask(np.random.default_rng(0).random(table.shape) < gaps)
    edges = infer(table, regulators=example.regulators).edges
    found = edges.merge(example.edges, on=["source", "target"])
    assert len(found) > (0.7 if gaps else 0.85) * len(example.edges)
    assert len(edges) < 1.15 * len(example.edges)
    assert (found["sign_x"] == found["sign_y"]).all()
    assert edges["confidence"].between(0.9, 1).all()
    assert (edges["directed"] != edges["target"].isin(example.regulators)).all()


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, shape: random.normal(size=shape),
        lambda random, shape: random.standard_t(3, shape),
        lambda random, shape: random.lognormal(size=shape),
        lambda random, shape: np.log2(1 + random.poisson(0.3, shape)),
    ],
    ids=["normal", "heavy tails", "skewed", "sparse"],
)
def test_noise_gives_next_to_no_edges(draw):
    table = frame(draw(np.random.default_rng(0), (300, 40)))
    assert len(infer(table).edges) <= 2
    best = infer(table, top=50).edges
    assert len(best) == 50
    assert best["confidence"].median() < 0.5


def test_labels_do_not_make_edges_of_noise():
    table = frame(np.random.default_rng(0).normal(10, 1, (60, 60)))
    listed = pd.DataFrame({"sample": table.columns, "gene": table.index})
    assert len(infer(table, perturbations=listed).edges) <= 2


def test_confidence_bounds_the_share_of_chance_edges():
    values = np.random.default_rng(0).normal(size=(1020, 60))
    values[20:520] += 0.5 * values[np.arange(500) % 20]
    table = frame(values)
    edges = infer(table, regulators=table.index[:20], all=True).edges.query("confidence >= 0.8")
    source, target = (edges[end].str[1:].astype(int) for end in ("source", "target"))
    assert len(edges) > 200
    assert 0.1 < 1 - ((source == target % 20) & target.between(20, 519)).mean() < 0.25


def test_few_samples_of_genes_that_all_move_together_still_give_edges():
    assert len(infer(frame(correlated(400, 16))).edges) > 300


def test_top_takes_the_better_orientation_of_the_best_pairs():
    table = frame(correlated(30, 25))
    every, best = infer(table, all=True).edges, infer(table, top=40).edges
    assert len(every) == 30 * 29
    assert not every["directed"].any()
    once = every[~pd.Series(map(frozenset, pairs(every))).duplicated()]
    pd.testing.assert_frame_equal(best, once.head(40).reset_index(drop=True))


def test_order_threads_and_units_do_not_matter():
    table = frame(correlated(600, 20, gaps=0.02))
    edges = infer(table, threads=1).edges
    assert len(edges) > 100
    pd.testing.assert_frame_equal(infer(table[::-1], threads=3).edges, edges, check_exact=True)
    scaled = table.mul(2.0 ** (np.arange(600) % 9 * 2 - 8), axis=0)
    pd.testing.assert_frame_equal(infer(scaled).edges, edges)


def test_time_points_from_the_gene_that_leads():
    values = np.random.default_rng(0).normal(size=(20, 60))
    values[3, 1:] -= 1.5 * values[12, :-1]
    table = frame(values)
    times = pd.DataFrame({"sample": table.columns, "time": range(60)})
    first = infer(table, samples=times).edges.iloc[0]
    assert first[["source", "target", "sign", "directed"]].tolist() == ["G012", "G003", -1, True]
    assert not infer(table, top=5).edges["directed"].any()


@pytest.fixture
def knockout():
    """G005 was knocked out in three samples without its own level showing it; G001 responds."""
    values = np.random.default_rng(0).normal(10, 1, (20, 40))
    values[1, :3] += 8
    return frame(values)


def test_a_labelled_perturbation_finds_the_gene_that_responds(knockout):
    listed = pd.DataFrame({"sample": ["s0", "s1", "s2"], "gene": "G005"})
    first = infer(knockout, perturbations=listed).edges.iloc[0]
    assert first[["source", "target", "sign", "directed"]].tolist() == ["G005", "G001", -1, True]
    assert infer(knockout).edges.empty


@pytest.mark.parametrize(
    "text",
    [
        "s0\tG005\ns1\tG005\ns1\tG007\n",
        "Gene;Sample\r\ng005;S0\r\n\r\nG005;s1\r\nG007;s1\r\nG007;s1\r\n",
        'My knockouts\nsample,batch,knockout\ns0,1,G005\ns1,1,"G005, G007"\ns2,2,WT\ns3,2,\n',
        '"","gene"\n"s0","G005"\n"s1","G005+G007"\n"s2",NA\n',
    ],
)
def test_perturbations_as_people_save_them(knockout, tmp_path, text):
    (tmp_path / "listed.txt").write_text(text)
    clean = pd.DataFrame({"gene": ["G005", "G005", "G007"]}, ["s0", "s1", "s1"])
    network = infer(knockout, perturbations=tmp_path / "listed.txt", top=9)
    assert decided(network, "perturbations") == {"genes": 2, "samples": 2}
    assert not [d for d in network.record.decisions if d.topic.endswith("_absent")]
    pd.testing.assert_frame_equal(network.edges, infer(knockout, perturbations=clean, top=9).edges)


def test_unknown_names_among_the_perturbations_are_reported(knockout):
    listed = pd.DataFrame({"sample": ["s0", "s99", "s1"], "gene": ["G005", "G005", "TP53"]})
    network = infer(knockout, perturbations=listed)
    assert decided(network, "perturbed_samples_absent") == ["s99"]
    assert decided(network, "perturbed_genes_absent") == ["TP53"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"sample": ["s0"], "drug": ["G005"]}, "expected the columns 'sample' and 'gene'"),
        ({"who": ["s0"], "gene": ["G005"]}, "expected the columns 'sample' and 'gene'"),
        ({"sample": ["G005"], "gene": ["s0"]}, "no sample is in"),
        ({"sample": ["s0"], "gene": ["TP53"]}, "no gene is in"),
        ({"sample": ["s0"], "gene": [None]}, "names no perturbed gene"),
        ({"sample": ["s0", "x"], "gene": ["x", "G005"]}, "no row names both"),
    ],
)
def test_unusable_perturbations_are_refused(knockout, columns, message):
    with pytest.raises(gw.GenewireError, match=message):
        infer(knockout, perturbations=pd.DataFrame(columns))


def test_too_little_memory_is_refused_at_once():
    with pytest.raises(gw.GenewireError, match="Regressing on 2,000 possible regulators"):
        infer(frame(correlated(2000, 50)), memory="20MB")


@pytest.mark.parametrize(("labelled", "least"), [(False, 0.5), (True, 0.58)])
def test_null_mutants_of_dream3(data, labelled, least):
    table = read_tsv(data / "dream3/InSilicoSize50-Yeast1-null-mutants.tsv").T
    listed = pd.DataFrame({"sample": table.columns[1:], "gene": table.index})
    network = gw.infer(table, genes_in="rows", perturbations=listed if labelled else None)
    truth = data / "dream3/DREAM3GoldStandard_InSilicoSize50_Yeast1.txt"
    assert gw.evaluate(network, truth, directed=False).metrics.loc["mcc", "value"] > least


def test_forests_find_a_tie_that_has_no_correlation(monkeypatch):
    monkeypatch.setattr(trees, "TREES", 20)
    values = np.random.default_rng(0).normal(size=(6, 120))
    values[4], values[5] = values[0] ** 2, 0.2 * values[5] - values[1]
    values[4, :5] = values[1, 5:9] = np.nan
    table, options = frame(values), {"method": "trees", "regulators": ["G000", "G001", "G002"]}
    edges = infer(table, **options, threads=1).edges
    assert len(edges) == 6
    assert set(pairs(edges.head(2))) == {("G000", "G004"), ("G001", "G005")}
    assert edges.query("target == 'G005'")["sign"].iloc[0] == -1
    pd.testing.assert_frame_equal(infer(table[::-1], **options, threads=2).edges, edges)


def test_forests_say_what_to_install(monkeypatch, table):
    monkeypatch.setattr(trees, "find_spec", lambda name: None)
    with pytest.raises(gw.GenewireError, match="pip install scikit-learn"):
        infer(table, method="trees")
