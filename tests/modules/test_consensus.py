import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
from genewire import consensus, stability
from genewire.association.catalogue import PEARSON
from genewire.compute import resources as memory
from genewire.compute import workspace
from genewire.compute.engine import Engine
from genewire.modules.consensus import consensus_tom
from genewire.modules.eigengenes import Eigengenes, JointEigengenes, refine
from genewire.modules.options import RefineOptions
from genewire.modules.stability import recovery
from support import (
    FIXTURES,
    as_triangle,
    assert_same_result,
    decided,
    read_tsv,
    same_partition,
    symmetric,
    whole,
)

FOLDER = FIXTURES / "comparison"
FIRST, SECOND, THIRD = (FOLDER / f"{name}.tsv.gz" for name in ("first", "second", "third"))
SETTINGS = {
    "default": ([FIRST, SECOND], {"power": 6}),
    "signed": (
        [FIRST, THIRD],
        {"power": 12, "network_type": "signed", "min_module_size": 10, "deep_split": 4}
        | {"merge_height": 0.3, "calibrate": False},
    ),
    "loose": (
        [FIRST, SECOND, THIRD],
        {"power": 3, "consensus_quantile": 0.25, "min_module_size": 10, "deep_split": 4}
        | {"merge_height": 0.2},  # R was given a reassignment threshold, which moves nothing
    ),
}


@pytest.mark.parametrize("name", SETTINGS)
def test_consensus_modules_are_those_of_r(name):
    tables, options = SETTINGS[name]
    found = consensus(tables, **options).consensus_modules["module"]
    assert same_partition(found, read_tsv(FOLDER / "consensus.tsv.gz")[name])


@given(
    st.integers(2, 30), st.integers(2, 4), st.sampled_from([0, 0.25, 0.5, 1]), st.integers(0, 99)
)
def test_consensus_overlap_follows_its_definition(size, tables, quantile, seed):
    random = np.random.default_rng(seed)
    draws = random.integers(1, 50, (tables, size, size)) / 50
    overlaps = [symmetric(draw ** (1 + at)).astype(np.float32) for at, draw in enumerate(draws)]
    pairs = np.array([overlap[np.triu_indices(size, 1)] for overlap in overlaps], float)
    levels = np.quantile(pairs, 0.95, axis=1)
    expected = np.log(levels[0]) / np.log(levels)
    with Engine(2, tile_size=8) as engine:
        found, exponents = consensus_tom(map(as_triangle, overlaps), quantile, True, engine)
    np.testing.assert_allclose(exponents, expected, rtol=1e-9)
    calibrated = pairs ** expected[:, None]
    agreed = found.block(whole(size))[np.triu_indices(size, 1)]
    np.testing.assert_allclose(agreed, np.quantile(calibrated, quantile, axis=0), atol=1e-6)


@pytest.mark.parametrize("quantile", [0, 0.5])
def test_overlaps_that_do_not_fit_in_memory_go_to_disk(monkeypatch, tmp_path, quantile):
    table = gw.example().expression
    tables, options = [table.iloc[:, :40], table.iloc[:, 40:]], {"consensus_quantile": quantile}
    expected = consensus(tables, **options).consensus_modules
    monkeypatch.setattr(memory, "resident_memory", lambda: 0)
    found = consensus(tables, memory="8MB", scratch=tmp_path, **options).consensus_modules
    pd.testing.assert_frame_equal(found, expected)
    with pytest.raises(gw.GenewireError, match="scratch file cannot be used"):
        consensus(tables, memory="8MB", scratch=tmp_path / "absent", **options)


def test_long_work_is_announced_once(monkeypatch):
    monkeypatch.setattr(workspace, "_WORTH_SAYING_SECONDS", 0)
    modules = gw.find_modules(FIRST)
    concepts = gw.network_concepts(FIRST), gw.network_concepts(FIRST, whole=True)
    for result in (modules, *concepts, stability(modules, resamples=2), consensus([FIRST, SECOND])):
        assert [d.topic for d in result.record.decisions].count("expected") == 1


def test_consensus_keeps_only_what_all_tables_share(tmp_path):
    first, second = read_tsv(FIRST), read_tsv(SECOND).drop("gene001")
    result = consensus([first, second], output=tmp_path / "out")
    modules = result.consensus_modules
    assert_same_result(gw.load(tmp_path / "out"), result)
    assert modules.loc["gene001", "module"] == 0
    assert decided(result, "power_2") == result.consensus_tables.loc[2, "power"]
    assert (modules.loc["gene179":"gene202", "module"] == 0).mean() > 0.8  # lost in the second

    hub = modules.loc[modules["module"] == 1, "kme_2"].idxmax()
    eigengene = result.consensus_eigengenes.query("table == 2").set_index("sample")["ME1"]
    assert modules.loc[hub, "kme_2"] == pytest.approx(second.loc[hub].corr(eigengene), abs=1e-6)

    shuffled = [table.sample(frac=1, random_state=1) for table in (first, second)]
    again = consensus(shuffled, threads=3).consensus_modules
    pd.testing.assert_frame_equal(again.loc[modules.index], modules)


def test_the_consensus_of_a_table_with_itself_is_its_modules():
    options = {"power": 6, "overlap_type": "signed", "min_kme_to_stay": 0.3}
    options |= {"reassign_threshold": 0.5, "min_module_size": 10}
    found = consensus([FIRST, FIRST], **options).consensus_modules["module"]
    assert found.equals(gw.find_modules(FIRST, **options).modules["module"])


def test_a_gene_moves_only_if_every_table_says_so(engine):
    random = np.random.default_rng(0)
    labels, tables = np.repeat([1, 2], [30, 20]), []
    for strays in ([0, 1], [0, 2]):
        follows = labels - 1
        follows[strays] = 1
        values = 3 * random.normal(size=(2, 50))[follows] + random.normal(size=(50, 50))
        tables.append(Eigengenes(values, PEARSON, engine))
    options = RefineOptions(min_kme_to_stay=0, reassign_threshold=1e-4)
    _, moved = refine(labels, JointEigengenes(tables, 0), [50, 50], 10, False, options)
    assert np.flatnonzero(moved != labels).tolist() == [0]


def test_consensus_refusals():
    for tables in (FIRST, [FIRST], read_tsv(FIRST)):
        with pytest.raises(gw.GenewireError, match="two or more"):
            consensus(tables)
    with pytest.raises(gw.GenewireError, match="needs a measure with a sign"):
        consensus([FIRST, SECOND], measure="dcor", network_type="signed")


def test_noise_has_no_consensus(tmp_path):
    noise = np.random.default_rng(0).normal(size=(2, 200, 60))
    result = consensus(list(noise), genes_in="rows", output=tmp_path / "out")
    assert not result.consensus_modules["module"].any()
    assert decided(result, "no_modules")


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_recovery_follows_its_definition(pairs):
    labels, again = np.array(pairs).T
    found = recovery(labels, again)
    assert (found.matched == (again == 0))[labels == 0].all()
    for label in set(labels) - {0}:
        own = labels == label
        others = [again == other for other in sorted(set(again[own]) - {0})]
        scores = [(own & other).sum() / (own | other).sum() for other in others]
        assert found.jaccard[label - 1] == pytest.approx(max(scores, default=0))
        best = others[np.argmax(scores)] if others else np.zeros_like(own)
        assert (found.matched == best)[own].all()


def test_a_module_that_rests_on_one_sample_is_unstable(tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(120, 40))
    values[:40] += 2 * random.normal(size=40)
    values[40:70, 0] += 15
    table = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix("s")
    modules = gw.find_modules(table, power=6)
    result = stability(modules, reference=table, output=tmp_path / "out")
    assert_same_result(gw.load(tmp_path / "out"), result)
    sound, spurious = (result.stability.loc[label] for label in (1, 2))
    assert sound["together"] > 0.9
    assert sound["recovered"] == 1
    assert 0.3 < spurious["recovered"] < 0.9  # a subset has that sample with probability 0.63
    assert result.gene_stability.loc["g50", "stability"] == pytest.approx(spurious["recovered"])

    shuffled = table.sample(frac=1, random_state=0).sample(frac=1, random_state=0, axis=1)
    again = stability(modules, reference=shuffled, threads=3)
    pd.testing.assert_frame_equal(again.stability, result.stability)
    with pytest.raises(gw.GenewireError, match="keeps 40 of the 40 samples"):
        stability(modules, reference=table, fraction=1)


def test_the_example_needs_no_reference():
    result = stability(gw.run(example=True, seed=1), resamples=2)
    assert (result.stability["jaccard"] > 0.7).all()


def test_consensus_modules_are_exported(tmp_path):
    result = consensus([FIRST, SECOND], power=6)
    gw.export(result, output=tmp_path / "modules.gmt")
    _, _, *genes = (tmp_path / "modules.gmt").read_text().splitlines()[0].split("\t")
    assert genes == result.consensus_modules.query("module == 1").index.tolist()
    pytest.importorskip("anndata")
    assert gw.to_anndata(result).var["genewire_module"].max() > 1
