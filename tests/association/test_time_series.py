import numpy as np
import pandas as pd
import pytest

import genewire as gw
from support import decided


@pytest.fixture
def series():
    """Three series of ten points, in which b repeats a one point later and c repeats b."""
    values = np.random.default_rng(0).normal(size=(5, 3, 10))
    values[1, :, 1:] = -values[0, :, :-1]
    values[2, :, 1:] = values[1, :, :-1]
    names = [f"sample{number}" for number in range(30)]
    table = pd.DataFrame(values.reshape(5, 30), pd.Index(list("abcde"), name="gene"), names)
    times = pd.DataFrame({"time": np.tile(np.arange(10), 3), "series": np.repeat(list("xyz"), 10)})
    return table, times.set_axis(pd.Index(names, name="sample"))


@pytest.mark.parametrize("segments", [False, True])
@pytest.mark.parametrize("lag", [0, 1, 3])
def test_segments_and_lags_stay_within_a_series(series, segments, lag):
    table, times = series
    values = table.to_numpy().reshape(5, 3, 10)
    values = np.sign(np.diff(values)) if segments else values
    early, late = values[..., : values.shape[-1] - lag], values[..., lag:]
    expected = np.corrcoef(early.reshape(5, -1), late.reshape(5, -1))[:5, 5:]
    found = gw.associate(table, samples=times, segments=segments, lag=lag).matrix
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_every_way_to_state_the_order_agrees(series):
    table, times = series
    expected = gw.associate(table, samples=times, lag=1).matrix
    shuffled = table.sample(frac=1, axis=1, random_state=0)
    named = times.rename(columns={"time": "Day", "series": "mouse"})
    named["Day"] = "Day" + named["Day"].astype(str)
    for source, options in (
        (table, {"samples": times[["time"]]}),
        (table, {"samples": times[["series"]]}),
        (shuffled, {"samples": times}),
        (shuffled, {"samples": times.assign(time=pd.to_datetime(times["time"] * 40, unit="D"))}),
        (shuffled, {"samples": named, "time": "day", "series": "mouse"}),
        (table.T.set_axis(times["time"].rename("Time")), {}),
    ):
        found = gw.associate(source, lag=1, **options)
        assert decided(found, "time_order") == {"series": 3, "steps": 27}
        np.testing.assert_allclose(found.matrix, expected, atol=1e-6)


def test_a_series_breaks_at_a_sample_that_is_set_aside(series):
    table, times = series
    table["sample4"] = np.nan
    result = gw.associate(table, samples=times, lag=1)
    assert decided(result, "time_order") == {"series": 4, "steps": 25}
    assert result.matrix.loc["a", "b"] == pytest.approx(-1)


@pytest.mark.parametrize("measure", ["pearson", "dcor"])
@pytest.mark.parametrize("method", ["symmetric-n", "relevance"])
def test_an_edge_points_from_the_gene_that_leads(series, method, measure):
    table, times = series
    table = table.rename({"a": "z"})
    edges = gw.infer(table, samples=times, lag=1, method=method, measure=measure, top=2).edges
    found = edges[["source", "target", "sign", "directed"]].to_numpy().tolist()
    assert sorted(found) == [["b", "c", 1, True], ["z", "b", -1, True]]


def test_lags_that_tie_give_no_direction():
    wave = np.tile([1, 0, -1, 0], 5)[:17]
    table = pd.DataFrame([wave, np.roll(np.tile([1, 0, -1, 0], 5), 1)[:17]], ["a", "b"])
    edges = gw.infer(table, genes_in="rows", method="symmetric-n", lag=1).edges
    assert edges["directed"].tolist() == [False]


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t[["time"]] // 3, {}, "do not run through one series after another"),
        (lambda t: t.assign(series="x"), {}, "sample0 and sample10 have the same series and time"),
        (lambda t: t.assign(time=["1 h", "30 min"] * 15), {}, "not numbers in one unit"),
        (lambda t: t, {"time": "hour"}, "no column 'hour'"),
        (lambda t: t, {"lag": 0, "time": "time"}, "no effect here"),
        (lambda t: t, {"lag": 9}, "leave 3 time points"),
        (lambda t: t, {"method": "aracne"}, "`lag` has no meaning for aracne"),
    ],
)
def test_an_unclear_order_is_refused(series, change, options, message):
    table, times = series
    with pytest.raises(gw.GenewireError, match=message):
        gw.infer(table, samples=change(times), **{"method": "symmetric-n", "lag": 1} | options)


def test_the_default_method_takes_a_bare_time_column_only_if_the_order_matters(example):
    table = example.expression
    times = pd.DataFrame({"time": np.arange(80)}, table.columns.rename("sample"))
    unrelated = gw.infer(table, samples=times)
    assert decided(unrelated, "time_order") is None
    assert unrelated.edges.equals(gw.infer(table).edges)
    for found in (
        gw.infer(table.T.ewm(2).mean().T, samples=times),
        gw.infer(table, samples=times, time="time"),
    ):
        assert decided(found, "time_order") == {"series": 1, "steps": 79}


def test_dream_trajectories_are_told_apart_by_their_times(data):
    result = gw.associate(data / "dream3/InSilicoSize10-Yeast1-trajectories.tsv", lag=1)
    assert decided(result, "time_order") == {"series": 4, "steps": 80}


@pytest.mark.parametrize("name", ["Time", "time (sec)", "time_in_hours", "timepoints", "time.mins"])
def test_the_usual_names_of_a_time_column(example, name):
    sheet = pd.DataFrame(
        {name: list(range(10)) * 8, "series": np.repeat(range(8), 10)}, example.expression.columns
    )
    found = gw.infer(example.expression[:50], samples=sheet).record.decided("time_order")
    assert found == {"series": 8, "steps": 72}
