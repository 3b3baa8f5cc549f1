"""Which rows and columns are genes and samples, and what they are called."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import genewire as gw
from genewire.model.messages import Journal
from genewire.reading.expression import read_source
from genewire.reading.options import ReadOptions

RNG = np.random.default_rng(0)
LEVELS = RNG.normal(6, 2, (200, 1)) + RNG.normal(0, 0.4, (200, 8))
SCALES = {
    "logs": LEVELS,
    "counts": RNG.poisson(2**LEVELS),
    "tpm": 2**LEVELS,
    "ratios": RNG.normal(0, 0.4, (200, 8)),
}
MEASURES = {"conservation": RNG.uniform(0.5, 1, 200), "span": RNG.integers(500, 9000, 200)}
TISSUES = ["liver", "lung", "brain", "heart", "skin", "gut", "fat", "bone"]


def frame(values, samples=None):
    samples = samples or [f"mouse{number}" for number in range(values.shape[1])]
    return pd.DataFrame(values, [f"gene{number}" for number in range(len(values))], samples)


def warnings_of(expression):
    return {d.topic: d.value for d in expression.decisions if d.warning}


@pytest.mark.parametrize("position", [0, 8])
@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("scale", SCALES)
def test_numbers_under_an_unknown_name_are_no_sample(scale, name, position):
    table = frame(SCALES[scale])
    table.insert(position, name, MEASURES[name])
    expression = gw.read(table)
    np.testing.assert_array_equal(expression.values, SCALES[scale])
    assert list(expression.gene_annotation) == [name]


@pytest.mark.parametrize("name", ["pool", "Start"])
@pytest.mark.parametrize("scale", SCALES)
def test_a_sample_with_an_odd_name_stays(scale, name):
    table = frame(SCALES[scale]).rename(columns={"mouse0": name})
    assert gw.read(table).samples[0] == name


def test_a_shallow_library_stays():
    table = frame(SCALES["counts"])
    table.insert(0, "pilot", np.random.default_rng(0).binomial(table["mouse0"], 0.02))
    assert gw.read(table).samples[0] == "pilot"


@pytest.mark.parametrize("scale", SCALES)
def test_values_alone_do_not_make_annotation(scale):
    table = frame(SCALES[scale], TISSUES)
    assert gw.read(table).samples.tolist() == TISSUES
    table.insert(0, "conservation", MEASURES["conservation"])
    with pytest.raises(gw.GenewireError, match='annotation="conservation"'):
        gw.read(table)


def test_a_sample_of_another_kind_stays():
    table = frame(LEVELS).assign(spores=np.random.default_rng(0).permutation(LEVELS[:, 0]))
    assert warnings_of(gw.read(table)) == {"odd_columns": ["spores"]}


def test_a_word_that_can_name_a_sample():
    table = frame(SCALES["counts"], ["Total", "FC", *TISSUES[2:]])
    assert gw.read(table).samples.tolist() == table.columns.tolist()
    table = frame(SCALES["counts"], TISSUES)
    assert gw.read(table.assign(Total=table.sum(axis=1))).samples.tolist() == TISSUES


def test_annotation_is_kept_as_text(tmp_path):
    (tmp_path / "t").write_text("gene,symbol,EntrezID,s1,s2\na,NA,007,1.5,2\nb,,12,3,4.5\n")
    about = gw.read(tmp_path / "t").gene_annotation
    assert about.to_dict("list") == {"symbol": ["NA", ""], "EntrezID": ["007", "12"]}


def test_time_describes_the_samples(tmp_path):
    (tmp_path / "t").write_text("Time,G1,G2\n0,.1,.2\n10,.3,.4\n0,.5,.6\n")
    expression = gw.read(tmp_path / "t")
    assert expression.sample_annotation["Time"].to_dict() == {"S1": "0", "S2": "10", "S3": "0"}
    assert [decision.topic for decision in expression.decisions] == ["orientation"]


def test_listed_samples_settle_the_orientation():
    table = pd.DataFrame(LEVELS[:8], list("abcdefgh"), [f"X{n}.a" for n in range(8)])
    listed = [f"{n}-a" for n in range(8)]
    for source in (table, table.T):
        read = read_source(source, ReadOptions(), Journal(), known_samples=listed)
        assert read.genes.tolist() == list("abcdefgh")


def test_samples_keep_the_file_names_that_the_sample_table_uses():
    table = frame(LEVELS[:, :2], ["x/a.sorted.bam", "x/b.sorted.bam"])
    assert gw.read(table).samples.tolist() == ["a", "b"]
    read = read_source(table, ReadOptions(), Journal(), known_samples=["b.sorted.bam"])
    assert read.samples.tolist() == ["a.sorted.bam", "b.sorted.bam"]


def test_dates_are_reported_and_never_merged(tmp_path):
    mangled = ["1-Mar", "1-Mar", "Sep-02", "44256", "2.31E+19", datetime(2021, 9, 7)]
    real = ["Sep15", "Oct4", "sep-1", "MARCH1", "2310009E13Rik", "DEC1"]
    table = frame(LEVELS[:12]).set_axis(mangled + real).rename_axis("gene")
    table.to_excel(tmp_path / "t.xlsx")
    expression = gw.read(tmp_path / "t.xlsx")
    assert len(expression.genes) == 12
    assert len(warnings_of(expression)["mangled_genes"]) == 6
    assert not set(real) & set(warnings_of(expression)["mangled_genes"])
    assert not warnings_of(gw.read(table.set_axis(range(44000, 44012)).rename_axis("gene")))


@given(
    genes=st.lists(st.sampled_from("abcd"), min_size=2, max_size=9),
    rule=st.sampled_from(["highest", "sum", "mean"]),
    seed=st.integers(0, 9),
)
@pytest.mark.filterwarnings("ignore:Variable names are not unique")
def test_duplicates_follow_their_rule_in_any_order_and_storage(genes, rule, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.integers(0, 3, (len(genes), 4)) * 1.0, genes, list("wxyz"))
    cells = pytest.importorskip("anndata").AnnData(table.T)
    cells.X = sparse.csr_matrix(cells.X)
    first, *others = (
        read.to_frame().sort_index()
        for read in (
            gw.read(table, genes_in="rows", duplicates=rule),
            gw.read(table[::-1], genes_in="rows", duplicates=rule),
            gw.read(cells, duplicates=rule).to_dense(),
        )
    )
    for other in others:
        pd.testing.assert_frame_equal(first, other)
    if rule == "highest":
        np.testing.assert_allclose(first.mean(axis=1), table.mean(axis=1).groupby(level=0).max())
    else:
        np.testing.assert_allclose(first, table.groupby(level=0).agg(rule))


def test_duplicates_with_gaps():
    table = pd.DataFrame([[9, np.nan, np.nan], [1, 2, np.nan]], ["gene1"] * 2, list("abc"))
    np.testing.assert_array_equal(gw.read(table).values, [[1, 2, np.nan]])
    np.testing.assert_array_equal(gw.read(table, duplicates="mean").values, [[5, 2, np.nan]])
    with pytest.raises(gw.GenewireError, match="gene1 repeat"):
        gw.read(table, duplicates="refuse")


def test_labels_that_mostly_repeat_are_not_merged_unasked():
    with pytest.raises(gw.GenewireError, match="200 rows have only 2 identifiers"):
        gw.read(frame(LEVELS).set_axis(["chr1", "chr2"] * 100), genes_in="rows")


def test_rows_without_a_name_are_not_merged(tmp_path):
    (tmp_path / "t").write_text("symbol,gene_id,a,b\nNA,x,1.5,2\nNA,y,3,4\nMyc,z,5,6\n")
    assert gw.read(tmp_path / "t").genes.tolist() == ["NA", "NA.1", "Myc"]
    (tmp_path / "t").write_text("symbol,gene_id,a,b\n,x,1.5,2\nMyc,z,5,6\n")
    assert gw.read(tmp_path / "t").genes.tolist() == ["x", "z"]
