import csv

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.reading.cells import numbers_in
from genewire.reading.rows import has_header, read_frame
from genewire.reading.vocabulary import ColumnNames

WORDS = ColumnNames("sample|source|target|protein1")
SAMPLES = pd.DataFrame(
    {
        "sample": ["007", "NA", "a b", "d"],
        "diet": ["fat, high", "low; lean", 'the "usual"', ""],
        "weight": [1.5, 2.25, np.nan, 4.0],
    }
)
FORMS = {
    "commas": SAMPLES.to_csv(index=False),
    "tabs": SAMPLES.to_csv(index=False, sep="\t"),
    "decimal commas": SAMPLES.to_csv(index=False, sep=";", decimal=","),
    "spaces": SAMPLES.to_csv(index=False, sep=" ", quoting=csv.QUOTE_ALL),
    "title": "Mice\n\n" + SAMPLES.to_csv(index=False),
    "title that is a column's name": "Sample\n" + SAMPLES.to_csv(index=False),
    "two header rows": "Mouse,Details,Details\n" + SAMPLES.to_csv(index=False),
    "title with a comma": "Mice, batch 2\n" + SAMPLES.to_csv(index=False),
    "title of full width": "Mice, batch 2, raw\n" + SAMPLES.to_csv(index=False),
    "comments": "# a, b, c\n" + SAMPLES.to_csv(index=False) + "# end",
    "commented header": "#" + SAMPLES.to_csv(index=False),
    "blank rows": SAMPLES.to_csv(index=False).replace("\n", ",,\r\n,,\r\n\r\n"),
}


def assert_holds_the_samples(frame):
    assert frame.iloc[:, :2].to_numpy().tolist() == SAMPLES.iloc[:, :2].to_numpy().tolist()
    weights, is_text = numbers_in(frame["weight"])
    np.testing.assert_array_equal(weights, SAMPLES["weight"])
    assert not is_text.any()


@pytest.mark.parametrize("form", FORMS)
def test_every_saved_form_reads_the_same(tmp_path, form):
    (tmp_path / "t").write_text(FORMS[form])
    frame = read_frame(tmp_path / "t", WORDS)
    assert list(frame.columns) == list(SAMPLES.columns)
    assert_holds_the_samples(frame)


def test_a_workbook(tmp_path):
    SAMPLES.to_excel(tmp_path / "t.xlsx", index=False, startrow=2, startcol=1)
    frame = read_frame(tmp_path / "t.xlsx", header=True)
    assert_holds_the_samples(frame)
    assert frame.index.tolist() == [4, 5, 6, 7]


def test_the_short_header_of_r(tmp_path):
    SAMPLES.set_index("sample").to_csv(tmp_path / "t", sep="\t", index_label=False)
    frame = read_frame(tmp_path / "t", header=True)
    assert list(frame.columns) == ["", "diet", "weight"]
    assert_holds_the_samples(frame)


def test_rows_are_indexed_by_their_line(tmp_path):
    (tmp_path / "t").write_text('\na,"b\nc",1\n\nd,e,2\nf,g,3\nh,i,4\n')
    frame = read_frame(tmp_path / "t", WORDS)
    assert not has_header(frame)
    assert frame.index.tolist() == [2, 5, 6, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,x\na,1\nb,2,3\nc,4\n", "line 3: there are more cells"),
        ('sample,x\na,1\n"b,2\nc,4\n', "line 3: a quotation mark"),
        ("\n,,\n", "is empty"),
        ("# nothing\n", "only comments"),
    ],
)
def test_faults_are_placed(tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(gw.GenewireError, match=message):
        read_frame(tmp_path / "t", WORDS)
