import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
from genewire.model.results import analysis as edge_results
from genewire.model.results.base import Result
from genewire.store.saving import Destination
from genewire.store.tables import read_table, write_table
from support import assert_same_result

AWKWARD = ["NA", "007", "nan", "1e3", 'a"b', "a\tb", "two\nlines", "é", "=1+1", "True"]


def round_trip(table, folder):
    schema = json.loads(json.dumps(write_table(table, folder / "t.tsv"), default=np.generic.item))
    pd.testing.assert_frame_equal(read_table(folder / "t.tsv", schema), table, check_exact=True)


@pytest.fixture
def awkward(table):
    return table.rename(index=dict(zip(table.index, AWKWARD, strict=False)))


@pytest.mark.parametrize(
    ("function", "output"), [("run", "out"), ("infer", "e.tsv"), ("associate", "r.npy")]
)
def test_a_result_loads_back_equal(awkward, tmp_path, function, output):
    awkward.iloc[20] = 1
    result = getattr(gw, function)(awkward, output=tmp_path / output)
    assert_same_result(gw.load(tmp_path / output), result)


def test_a_matrix_in_text_loads_to_seven_decimals(awkward, tmp_path):
    awkward.iloc[20] = 1
    matrix = gw.associate(awkward, output=tmp_path / "r.tsv").matrix
    pd.testing.assert_frame_equal(gw.load(tmp_path / "r.tsv").matrix, matrix, rtol=0, atol=1.3e-7)


@pytest.mark.parametrize("rows", [0, 3])
@pytest.mark.parametrize("index", [[], ["text"], ["whole", "text"]])
def test_every_type_of_column_is_kept(tmp_path, rows, index):
    table = pd.DataFrame(
        {
            "text": ["NA", "", "007"],
            "text with gaps": ["NA", np.nan, ""],
            "whole": [1, -2, 2**62],
            "single": np.float32([0.1, np.nan, 3]),
            "double": [1 / 3, -np.inf, 1e-300],
            "truth": [True, False, True],
            "truth with gaps": [True, np.nan, False],
            "nullable": pd.array([1, None, 3], "Int64"),
            "nullable truth": pd.array([True, None, False], "boolean"),
            "string": pd.array(["NA", None, "x"], "string"),
            "category": pd.Categorical(["b", None, "NA"], ["b", "NA", "c"], ordered=True),
            "mixed": [0, "blue", "7"],
            "a\nb": 0,
            5: np.int8(1),
        }
    )[:rows]
    round_trip(table.set_index(index) if index else table, tmp_path)


@given(st.lists(st.tuples(st.text(), st.floats(), st.floats(width=32)), min_size=1))
def test_any_text_and_number_is_kept(tmp_path_factory, rows):
    table = pd.DataFrame(rows, columns=["gene", "x", "y"]).astype({"y": np.float32})
    round_trip(table.set_index("gene"), tmp_path_factory.getbasetemp())
    round_trip(table[["gene"]], tmp_path_factory.getbasetemp())


class Later(Result):
    saved_as = "either"

    edges: pd.DataFrame
    extra: pd.DataFrame | None = None
    names: tuple[str, ...] = ("default",)
    level: float = 0.0


@pytest.fixture
def later(table, monkeypatch):
    monkeypatch.setattr(edge_results, "Later", Later, raising=False)
    network = gw.infer(table)
    edges = network.edges
    return Later(record=network.record, edges=edges, extra=edges[:2], names=("NA",), level=np.nan)


@pytest.mark.parametrize(("output", "extra"), [("out", "out/extra.tsv"), ("e.tsv", "e.extra.tsv")])
def test_an_optional_table_of_an_earlier_run_is_removed(later, tmp_path, output, extra):
    for result in (later, replace(later, extra=None)):
        Destination(tmp_path / output, Later, [], {}).save(result, None)
        assert (tmp_path / extra).exists() == (result.extra is not None)
        assert_same_result(gw.load(tmp_path / output), result)


def test_fields_that_were_not_stored_take_their_defaults(later, tmp_path):
    Destination(tmp_path, Later, [], {}).save(later, None)
    manifest = json.loads((tmp_path / "run.json").read_bytes(), parse_constant=pytest.fail)
    manifest["result"]["values"] = {"unknown": 1}
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    assert gw.load(tmp_path).names == ("default",)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("e.tsv", None, "e.tsv: cannot be read"),
        ("e.tsv", lambda text: text[:-9], "e.tsv was changed"),
        ("e.tsv.run.json", None, "not a saved result"),
        ("e.tsv.run.json", lambda text: text[:99], "damaged"),
        ("e.tsv.run.json", lambda text: text.replace('"dtype"', '"x"'), "damaged"),
        ("e.tsv.run.json", lambda text: text.replace('"Network"', '"Other"'), "Upgrade"),
        ("e.tsv.run.json", lambda text: text.replace('version": 1', 'version": 2'), "format 2"),
    ],
)
def test_damage_is_named(table, tmp_path, name, damage, message):
    gw.infer(table, output=tmp_path / "e.tsv")
    path = tmp_path / name
    path.write_text(damage(path.read_text("utf-8")), "utf-8") if damage else path.unlink()
    with pytest.raises(gw.GenewireError, match=message):
        gw.load(tmp_path / "e.tsv")


def test_tables_are_found_among_postponed_annotations():
    class Postponed(Result):
        edges: "pd.DataFrame"  # noqa: UP037
        extra: "pd.DataFrame | None" = None  # noqa: UP037

    assert Postponed.table_names() == ["edges", "extra"]
