"""One pipeline for every method and command, on a network that is settled once."""

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.association.catalogue import PEARSON
from genewire.compute.engine import Engine
from genewire.model.labels import number_by_size
from genewire.modules import wgcna
from genewire.modules.catalogue import MODULE_METHODS, ModuleMethod
from genewire.modules.detection import Partition
from support import decided

# This file is also the whole of a second module method: a gene joins the nearest of a few seeds.
require_room, cost = wgcna.require_room, wgcna.cost


def partition(detection):
    r = np.abs(np.corrcoef(detection.graph.coexpression[0].analysed.values))
    labels = np.zeros(len(r), np.int64)
    while (free := (r > 0.4) & (labels == 0) & (labels == 0)[:, None]).sum(axis=1).max() >= 20:
        labels[free[free.sum(axis=1).argmax()]] = labels.max() + 1
    return Partition(number_by_size(labels))


def test_a_method_without_a_tree_serves_every_command(example, tmp_path, monkeypatch):
    monkeypatch.setitem(MODULE_METHODS, "wgcna", ModuleMethod("seeds", "seeds", __name__))
    matrix = example.expression
    gw.run(matrix, output=tmp_path)
    study = gw.load(tmp_path)
    assert (study.modules["module"].max(), study.tree, len(study.hubs)) == (5, None, 50)
    assert "Modules were found by seeds." in (tmp_path / "report.html").read_text("utf-8")
    assert gw.network_concepts(matrix).concepts.equals(study.concepts)
    assert (
        gw.consensus([matrix, matrix]).consensus_modules["module"].equals(study.modules["module"])
    )
    assert gw.stability(study, reference=matrix, resamples=2).stability["recovered"].min() == 1


def test_one_flat_gene_makes_the_whole_analysis_pearson_s(example):
    matrix = example.expression.copy()
    matrix.loc[example.modules.idxmin(), matrix.columns[:50]] = 8
    fallen = gw.find_modules(matrix, measure="bicor", pearson_fallback="all", power=6)
    assert decided(fallen, "pearson_fallback") == 1
    for name, expected in gw.find_modules(matrix, power=6).tables.items():
        pd.testing.assert_frame_equal(fallen.tables[name], expected, check_exact=True)


def test_the_background_is_the_most_connected_genes(example):
    sets = {f"set {m}": example.modules.index[example.modules == m] for m in (1, 2)}
    result = gw.find_modules(example.expression, most_connected=300, gene_sets=sets)
    assert set(result.enrichment["background"]) == {300}
    assert result.enrichment["set_size"].max() == result.analysed.isin(sets["set 1"]).sum()
    (told,) = (d.message for d in result.record.decisions if d.topic == "gene_sets")
    assert "300 analysed genes" in told


def test_the_edges_small_tiles_are_not_the_modules(example, monkeypatch):
    class Steps(gw.Observer):
        def progressed(self, label, done, total):
            totals[label] = total

    totals = {}
    monkeypatch.setattr(
        "genewire.association.distance_correlation.largest_tile", lambda samples: 64
    )
    gw.run(example.expression, method="dcntc", observer=Steps())
    assert (totals["DCNTC: linking"], totals["Scanning powers"]) == (55, 3)


@pytest.mark.parametrize("genes", [20_000, 60_000])
def test_the_estimate_follows_the_cubic_step(genes, monkeypatch):
    """The TOM takes n³ operations, and in the benchmarks that is over half of the time."""
    rate = 10**11
    monkeypatch.setattr(wgcna, "product_rate", lambda: rate)
    monkeypatch.setattr(wgcna, "time_a_pair", lambda measure, values: (400 / rate, False))
    with Engine(threads=2, memory="1000GB") as engine:
        seconds, nbytes = wgcna.cost(PEARSON, np.empty((genes, 0)), genes, engine)
    assert 1 < seconds / (genes**3 / rate / 2) < 2
    assert 1 < nbytes / (2 * genes**2) < 2
