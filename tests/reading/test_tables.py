import csv
import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genewire as gw
from genewire.reading.gene_lists import read_gene_list, read_module_table


@pytest.fixture
def save(tmp_path):
    def save(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def assert_reads_as(source, expected, **options):
    pd.testing.assert_frame_equal(
        gw.read(source, **options).to_frame(), expected, check_names=False, check_dtype=False
    )


def set_aside(expression):
    return next((d.value for d in expression.decisions if d.topic == "annotation"), [])


SAVED_FORMS = {
    "tabs": lambda t: t.to_csv(sep="\t"),
    "spaces": lambda t: t.to_csv(sep=" ", na_rep="NA").replace(" ", "  "),
    "pipes": lambda t: t.to_csv(sep="|", na_rep="null"),
    "space after comma": lambda t: t.to_csv(na_rep="NaN").replace(",", ", "),
    "decimal commas": lambda t: t.to_csv(sep=";", decimal=","),
    "quoted decimal commas": lambda t: t.to_csv(decimal=","),
    "all quoted": lambda t: t.to_csv(quoting=csv.QUOTE_ALL),
    "R's write.table": lambda t: t.to_csv(sep="\t", index_label=False, na_rep="NA"),
    "R's write.csv": lambda t: t.to_csv(index_label="", quoting=csv.QUOTE_NONNUMERIC),
    "row numbers": lambda t: t.reset_index().to_csv(),
    "identifiers last": lambda t: t.assign(gene=t.index).to_csv(index=False),
    "unnamed identifiers last": lambda t: t.assign(key=t.index).to_csv(index=False),
    "broken cells": lambda t: t.assign(note='two\n"lines"').to_csv(),
    "merged cells above the header": lambda t: ",WT,,,,,,KO\n" + t.to_csv(),
    "groups above the header": lambda t: ",WT" * 6 + ",KO" * 6 + "\n" + t.to_csv(),
    "transposed": lambda t: t.T.to_csv(),
    "CRLF": lambda t: t.to_csv(lineterminator="\r\n"),
    "CR": lambda t: t.to_csv(lineterminator="\r"),
    "trailing separators": lambda t: t.to_csv().replace("\n", ",,\n"),
    "trailing separator in rows": lambda t: t.to_csv().replace("\n", ",\n").replace(",\n", "\n", 1),
    "blank rows": lambda t: "\n" + t.to_csv().replace("\n", "\n,,,\n\n"),
    "title": lambda t: "Liver study, batch 2,,,\n# exported today\n\n" + t.to_csv() + "# end\n",
    "totals": lambda t: pd.concat([t, t.sum().to_frame("Total").T]).to_csv(),
    "BOM": lambda t: t.to_csv().encode("utf-8-sig"),
    "UTF-16": lambda t: t.to_csv(sep="\t").encode("utf-16"),
    "Windows": lambda t: t.to_csv().encode("cp1252"),
    "gzip": lambda t: gzip.compress(t.to_csv().encode()),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_every_saved_form_reads_the_same(table, save, form):
    table.iloc[3, 0] = table.iloc[5, 4] = table.iloc[7, -1] = np.nan
    table = table.rename(columns={"sample2": "café"})
    assert_reads_as(save(SAVED_FORMS[form](table)), table)


def test_python_objects_read_the_same(table):
    anndata = pytest.importorskip("anndata")
    for source in (table, table.T, table.reset_index(), anndata.AnnData(table.T), gw.read(table)):
        assert_reads_as(source, table)
    assert_reads_as(table.convert_dtypes(), table)
    np.testing.assert_array_equal(gw.read(table.to_numpy().T, genes_in="columns").values, table)


def test_identifiers_are_literal(table, save):
    table = table.head(6).set_axis(["NA", "nan", "007", "1e5", 'a "b", c', "=1+1"])
    table.columns = [f"{number:05}" for number in range(12)]
    assert_reads_as(save(table.to_csv(index_label="gene")), table)


@given(
    genes=st.lists(
        st.text("aB1 ,;\t\"'#é-", min_size=1, max_size=6).map(lambda text: f"x{text}x"),
        min_size=2,
        max_size=8,
        unique=True,
    ),
    separator=st.sampled_from(",;\t"),
    seed=st.integers(0, 9),
)
def test_what_pandas_writes_is_read_back(tmp_path_factory, genes, separator, seed):
    values = np.random.default_rng(seed).normal(size=(len(genes), 6))
    table = pd.DataFrame(values, genes, list("uvwxyz"))
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    table.to_csv(path, sep=separator, index_label="gene")
    assert_reads_as(path, table)


def test_annotation_is_set_aside(table, save):
    annotation = pd.DataFrame(
        {"symbol": "Abc1", "mystery": range(100, 130), "Chr": [1, 2, "X"] * 10, "GC": 0.41},
        table.index,
    )
    path = save(annotation.join(table).assign(note="fine").to_csv())
    assert_reads_as(path, table)
    assert set_aside(gw.read(path)) == ["symbol", "mystery", "Chr", "GC", "note"]
    overridden = gw.read(path, annotation="symbol,Chr,GC,note")
    assert overridden.samples[0] == "mystery"


def test_length_beside_counts_is_annotation(table, save):
    counts = (2**table).round()
    assert_reads_as(save(pd.DataFrame({"Length": 900}, table.index).join(counts).to_csv()), counts)


@pytest.mark.parametrize("name", ["sample0", "control"])
def test_a_sample_of_zeros_is_not_taken_for_annotation(table, name):
    table.insert(0, name, 0)
    assert_reads_as(table, table)


def test_a_very_wide_table_with_quoted_names(save):
    table = labelled(series("ENSG", 12_000), series("GSM", 3))
    assert_reads_as(save(table.T.to_csv(quoting=csv.QUOTE_NONNUMERIC)), table)


def test_a_table_without_a_header(table, save):
    expression = gw.read(save(table.to_csv(header=False)))
    np.testing.assert_array_equal(expression.values, table)
    assert expression.samples[0] == "S1"


def test_repeated_sample_names_get_suffixes(table):
    table = table.iloc[:, :5].set_axis(["a", "a", "a.1", "b", "a"], axis=1)
    assert gw.read(table).samples.tolist() == ["a", "a.2", "a.1", "b", "a.3"]


def labelled(rows, columns):
    values = np.random.default_rng(0).normal(size=(len(rows), len(columns)))
    return pd.DataFrame(values, rows, columns)


def series(prefix, count):
    return [f"{prefix}{number:06}" for number in range(count)]


SYMBOLS = [f"{a}{b}{c}1" for a in "ABCDE" for b in "klmno" for c in "wxyz"]


@pytest.mark.parametrize(
    ("genes", "samples"),
    [
        (series("ENSG", 10), series("x_", 50)),
        (series("x_", 10), series("GSM", 50)),
        (SYMBOLS, series("x_", 300)),
        (series("x_", 800), series("y_", 20)),
        (series("gene", 20), series("cell", 2000)),
    ],
    ids=["gene ids", "sample ids", "symbols", "shape", "labels over shape"],
)
def test_orientation_is_found_either_way_round(genes, samples):
    table = labelled(genes, samples)
    assert gw.read(table).genes.tolist() == gw.read(table.T).genes.tolist() == genes


@pytest.mark.parametrize(
    "table",
    [
        labelled(series("x_", 60), series("y_", 40)),
        labelled(series("sample", 60), series("ENSG", 40)).rename_axis("gene"),
        labelled(series("x_", 3000), SYMBOLS[:30]),
        np.ones((3000, 10)),
    ],
    ids=["no evidence", "conflict", "cell lines", "bare"],
)
def test_a_doubtful_orientation_is_refused(table):
    with pytest.raises(gw.GenewireError, match='genes_in="rows"'):
        gw.read(table)
    assert gw.read(table, genes_in="rows").values.shape == table.shape


def test_regulators_settle_the_orientation():
    table = labelled(series("x_", 60), series("y_", 40))
    assert gw.infer(table, regulators=["Y_000003"]).edges["source"].str.startswith("y_").all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "gene\ta\tb\nx\t1,234\t17\ny\t2,500\t9\n",
            "line . *: in .*decimal mark or group thousands",
        ),
        ("gene;a;b\nx;1.234;17\ny;2.500;9\n", "decimal mark or group thousands"),
        ("gene,a,b\nx,1.234,17\ny,2.500,9\n", "decimal mark or group thousands"),
        ("gene,sample,value\nx,a,1.5\nx,b,2\ny,a,3\n", "Pivot it"),
        ("gene;a;b\nx;1 234;17\ny;2 500;9\n", r"line 2 \(x\), column 'a': '1 234' is not a number"),
        ("gene,s1,s2,s3\nx,1.5,n.d.,2\ny,2.5,n.d.,1\n", "column 's2': 'n.d.' is not a number"),
        ("gene,a,b\nx,1,2\ny,3,4\nz,5\n", "line 4: 2 cells where the table has 3"),
        ("gene,a,b\nx,1,2\ny,3,4,5\nz,5,6\n", "line 3: 4 cells where the table has 3"),
        ('gene,a,b\nx,1,2\n"y,3,4\nz,5,6\n', "line 3: a quotation mark is not closed"),
        ("gene,a,b\nx,1,2\n,3,4\n", "line 3: the gene has no identifier"),
        ("Xkr4,18,24,21\nSox17,3,0,4\n", "line 1: cannot tell .* `header=True` or `header=False`"),
        ("gene,a,b\n", "no table of numbers"),
        (b"PK\x03\x04\x00\x00\x08\x00", "not a text file"),
        (gzip.compress(b"gene,a,b\n" * 99)[:-12], "damaged or incomplete"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(save, text, message):
    with pytest.raises(gw.GenewireError, match=message):
        gw.read(save(text))


def test_options_settle_what_is_ambiguous(save):
    decimals = gw.read(save("gene\ta\tb\nx\t1,234\t17\ny\t2,500\t9\n"), decimal=",")
    assert decimals.values.tolist() == [[1.234, 17], [2.5, 9]]
    counts = gw.read(save("Xkr4,18,24,21\nSox17,3,0,4\n"), header=False)
    assert counts.genes.tolist() == ["Xkr4", "Sox17"]


@pytest.mark.parametrize(
    "text",
    [
        '"Myc"\r\n\r\n"NA"\r\n',
        "Myc, NA",
        "TF\nMyc\nNA\n",
        ",TF,index\n0,Myc,3\n1,NA,4\n",
        "Myc\t1\nNA\t2",
    ],
)
def test_gene_lists(save, text):
    assert read_gene_list(save(text)) == ["Myc", "NA"]


@pytest.mark.parametrize("text", ["a, b\nc, d\ne", "a\nb, c\nd\ne"])
def test_a_gene_list_in_running_text(save, text):
    assert read_gene_list(save(text)) == list("abcde")


@pytest.mark.parametrize(
    "text", ["a\t1\nb\t0\n", "Module;Gene\n1;a\n0;b\n", "Title\nmodule kme\na 1 .5\nb 0 .1\n"]
)
def test_module_tables(save, text):
    assert read_module_table(save(text)) == {"a": "1", "b": "0"}


@pytest.mark.parametrize(
    ("name", "genes", "samples", "annotation"),
    [
        ("liver/LiverFemale3600_134samples.csv.gz", 3600, 134, 7),
        ("liver/LiverMale3600.csv.gz", 3600, 124, 7),
        ("yeast/YEASTCellCycle4000.csv.gz", 4000, 44, 7),
        ("all/ALL_expression.tsv.gz", 12625, 128, 0),
        ("beeline_mdc/ExpressionData.csv.gz", 821, 383, 0),
        ("bsubtilis/expression.tsv.gz", 4218, 266, 0),
        ("dream3/InSilicoSize10-Yeast1-trajectories.tsv", 10, 84, 0),
        ("dream4/size100/insilico_size100_1_timeseries.tsv", 100, 210, 0),
        ("dream5/net1_tfs_only_condition_means.txt.gz", 195, 395, 0),
        ("rnaseq/GSE96870_counts.csv.gz", 41786, 45, 0),
        ("spellman/spellman-combined.txt.gz", 6178, 82, 0),
    ],
)
def test_real_tables_read_as_they_are(data, name, genes, samples, annotation):
    expression = gw.read(data / name)
    assert expression.values.shape == (genes, samples)
    assert len(set_aside(expression)) == annotation
