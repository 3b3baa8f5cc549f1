"""Results of earlier releases keep opening. The fixtures are never changed or made again."""

import json
import shutil

import pytest

import genewire as gw
from support import FIXTURES, decided, read_tsv


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "out")


def test_format_1_opens_whole(folder):
    study = gw.load(folder)
    assert json.loads((folder / "run.json").read_bytes())["format_version"] == 1
    assert isinstance(study, gw.Study)
    for file in folder.glob("*.tsv"):
        stored, table = read_tsv(file, index_col=None), study.tables[file.stem]
        assert len(table) == len(stored)
        assert set(stored.columns) <= {*table.columns, table.index.name}
    best = study.edges.iloc[0]
    assert best.tolist() == ["TF0008", "G0009", pytest.approx(0.520503), 1, True, 0.9996]
    assert study.modules["module"].value_counts().to_dict() == {1: 12, 2: 10, 0: 6}
    assert (study.power, len(study.regulator_names)) == (6, 6)
    assert decided(study, "orientation") == "rows"


def test_format_1_still_gives_a_report_and_exports(folder):
    gw.save_figure(folder, output=folder / "again.html")
    assert "TF0008" in (folder / "again.html").read_text("utf-8")
    assert gw.to_networkx(folder).has_edge("TF0008", "G0009")


def test_a_report_cites_the_version_that_made_the_result(folder, tmp_path):
    gw.load(folder).save(tmp_path / "again")
    assert gw.load(tmp_path / "again").record.version == "0.1.0"
    page = (tmp_path / "again" / "report.html").read_text("utf-8")
    assert "with genewire 0.1.0." in page
    assert gw.__version__ not in page
