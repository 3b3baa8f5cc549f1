import numpy as np
import pandas as pd
import pytest

import genewire as gw


def test_it_decides_as_a_run_does(table):
    table.iloc[0] = 1.0
    table.insert(0, "symbol", "Abc1")
    traits = pd.DataFrame({"weight": np.arange(12.0)}, table.columns[1:])
    seen, study = gw.inspect(table, samples=traits), gw.run(table, samples=traits)
    assert set(map(repr, seen.record.decisions)) <= set(map(repr, study.record.decisions))
    assert seen.genes.iloc[:2].to_numpy().tolist() == [[False, "Abc1"], [True, "Abc1"]]
    assert seen.samples["weight"].tolist() == list(range(12))
    expected = table.loc[seen.preview.index, seen.preview.columns]
    np.testing.assert_array_equal(seen.preview, expected)
    assert "Set aside as annotation: symbol." in repr(seen)


def test_it_finds_the_mistakes_that_a_run_would(table):
    with pytest.raises(gw.GenewireError, match="no regulator"):
        gw.inspect(table, regulators=["nobody"])


def test_memory_covers_the_overlap():
    values = np.random.default_rng(0).normal(size=(30_000, 5))
    seen = gw.inspect(values, genes_in="rows", memory="1000GB")
    assert 2 * 30_000**2 < seen.memory < 3 * 2 * 30_000**2
