import json

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.store import saving as destination
from genewire.store.manifest import checksum
from support import read_tsv


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_files_hold_the_result(example, tmp_path):
    source, folder = tmp_path / "in.csv", tmp_path / "new" / "out"
    example.expression.to_csv(source)
    study = gw.run(source, output=folder, power=np.int64(6))
    for table in ("edges", "modules", "concepts", "eigengenes", "soft_threshold"):
        saved = read_tsv(folder / f"{table}.tsv", index_col=None if table == "edges" else 0)
        pd.testing.assert_frame_equal(saved, getattr(study, table), check_dtype=False)
    record = json.loads((folder / "run.json").read_text("utf-8"))
    assert (record["format_version"], record["genewire_version"]) == (1, gw.__version__)
    assert record["inputs"]["expression"]["sha256"] == checksum(source)
    assert record["parameters"]["power"] == 6
    assert {"orientation", "transform", "method"} <= {d["topic"] for d in record["decisions"]}
    assert {"reading", "edges", "overlap", "writing"} <= set(record["seconds"])


def test_a_matrix_as_text_and_as_npy(table, tmp_path):
    table = table.rename(index={table.index[0]: 'tab\t"quote"'})
    table.iloc[3] = 1
    matrix = gw.associate(table, output=tmp_path / "r.tsv").matrix
    gw.associate(table, output=tmp_path / "r.npy")
    np.testing.assert_array_equal(np.load(tmp_path / "r.npy"), matrix)
    saved = read_tsv(tmp_path / "r.tsv")
    pd.testing.assert_frame_equal(saved, matrix.astype(float), check_names=False, rtol=0, atol=6e-8)


def test_own_files_are_replaced_and_others_are_kept(table, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    gw.run(table, output=tmp_path)
    gw.find_modules(table, output=tmp_path, power=3)
    record = json.loads((tmp_path / "run.json").read_text("utf-8"))
    assert "edges.tsv" in record["earlier_runs"][0]["outputs"]
    assert not (tmp_path / "report.html").exists()  # it showed the modules that were replaced
    gw.infer(table, output=tmp_path / "edges.tsv", top=2)
    gw.run(table, output=tmp_path, top=3, method="relevance")
    assert len(read_tsv(tmp_path / "edges.tsv")) == 3
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["modules.tsv", "run.json"])
@pytest.mark.parametrize("after_a_run", [False, True])
def test_a_foreign_or_edited_file_is_never_replaced(table, tmp_path, name, after_a_run):
    if after_a_run:
        gw.find_modules(table, output=tmp_path)
    (tmp_path / name).write_text('{"mine": 1}')
    before = contents(tmp_path)
    with pytest.raises(gw.GenewireError, match=f"{name} exists, and genewire did not write it"):
        gw.run(table, output=tmp_path)
    assert contents(tmp_path) == before


def test_an_input_is_never_replaced(table, tmp_path):
    path = tmp_path / "r.tsv"
    gw.associate(table, output=path)
    with pytest.raises(gw.GenewireError, match="is an input"):
        gw.associate(path, output=path)


def test_no_part_of_another_result_is_replaced(table, tmp_path):
    gw.run(table, output=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(gw.GenewireError, match=r"edges\.tsv is part of another result"):
        gw.infer(table, output=tmp_path / "edges.tsv")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("lost", ["kind", "tables"])
def test_a_damaged_manifest_is_reported(table, tmp_path, lost):
    gw.find_modules(table, output=tmp_path)
    manifest = json.loads((tmp_path / "run.json").read_bytes())
    del manifest["result"][lost]
    (tmp_path / "run.json").write_text(json.dumps(manifest))
    with pytest.raises(gw.GenewireError, match=r"run\.json is damaged"):
        gw.load(tmp_path)
    with pytest.raises(gw.GenewireError, match=r"run\.json exists, .* changed since"):
        gw.find_modules(table, output=tmp_path)


def test_a_result_that_is_read_is_not_displaced_from_its_folder(tmp_path):
    gw.simulate(output=tmp_path)
    with pytest.raises(gw.GenewireError, match="is an input"):
        gw.evaluate(tmp_path, output=tmp_path)
    gw.evaluate(tmp_path, output=tmp_path / "scores.tsv")
    assert isinstance(gw.load(tmp_path), gw.SimulatedData)


@pytest.mark.parametrize(
    ("function", "output", "message"),
    [
        (gw.run, "file", "is not a folder"),
        (gw.infer, "file/edges.tsv", "is not a folder"),
        (gw.infer, ".", "is a folder"),
        (gw.infer, "edges.npy", r"cannot be saved as \.npy"),
        (gw.associate, "r.csv", r"Use \.tsv or \.npy"),
    ],
)
def test_an_impossible_output_is_refused_before_reading(tmp_path, function, output, message):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(gw.GenewireError, match=message):
        function(tmp_path / "absent.csv", output=tmp_path / output)


@pytest.mark.parametrize("folder", ["earlier", "new/out"])
def test_a_full_disk_leaves_nothing_behind(table, tmp_path, monkeypatch, folder):
    gw.find_modules(table, output=tmp_path / "earlier")
    before = contents(tmp_path), set(tmp_path.rglob("*"))

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(destination, "write_manifest", fail)
    with pytest.raises(gw.GenewireError, match="No space left"):
        gw.find_modules(table, output=tmp_path / folder, power=2)
    assert (contents(tmp_path), set(tmp_path.rglob("*"))) == before


def test_modules_are_not_displaced_by_another_kind_of_result(table, tmp_path):
    gw.run(table, output=tmp_path)
    with pytest.raises(gw.GenewireError, match="holds modules"):
        gw.consensus([table, table], output=tmp_path)
    assert isinstance(gw.load(tmp_path), gw.Study)


def test_concepts_do_not_spoil_the_modules_that_they_describe(table, tmp_path):
    gw.find_modules(table, output=tmp_path)
    before = contents(tmp_path)
    for power in (2, 3):
        gw.network_concepts(table, modules=tmp_path / "modules.tsv", power=power, output=tmp_path)
    assert before.items() <= contents(tmp_path).items()
    assert gw.load(tmp_path / "concepts").record.parameters["power"] == 3


@pytest.mark.parametrize("method", ["auto", "dcntc", "asymmetric-n"])
def test_a_study_that_is_recut_in_its_folder_equals_a_fresh_one(example, tmp_path, method):
    table, edges = example.expression[::-3], {"method": method, "regulators": example.regulators}
    gw.run(table, output=tmp_path, **edges)
    report = (tmp_path / "report.html").read_bytes()
    gw.find_modules(table, recut=tmp_path, merge_height=0.95, output=tmp_path)
    recut, fresh = gw.load(tmp_path), gw.run(table, merge_height=0.95, **edges)
    for name, expected in fresh.tables.items():
        pd.testing.assert_frame_equal(recut.tables[name], expected, check_exact=True)
    assert {d.message for d in fresh.record.decisions} <= {
        d.message for d in recut.record.decisions
    }
    assert (tmp_path / "report.html").read_bytes() != report


def test_edges_are_never_kept_beside_the_modules_of_other_values(table, tmp_path):
    gw.run(table, output=tmp_path)
    before = contents(tmp_path)
    with pytest.raises(gw.GenewireError, match="come from other values"):
        gw.find_modules(table[1:], recut=tmp_path, output=tmp_path)
    assert contents(tmp_path) == before
