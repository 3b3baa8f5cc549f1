import gzip

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import genewire as gw
from genewire.model.expression import SparseExpression
from genewire.reading import files
from genewire.reading.rows import read_frame


@pytest.fixture
def counts():
    rng = np.random.default_rng(1)
    values = rng.poisson(np.exp(rng.normal(4, 2, (60, 1))), (60, 6))
    genes = [f"ENSG{number:011}" for number in range(60)]
    return pd.DataFrame(values, genes, ["wt_1", "wt_2", "wt_3", "ko_1", "ko_2", "ko_3"])


def assert_holds(expression, expected):
    dense = expression.to_dense() if isinstance(expression, SparseExpression) else expression
    assert sorted(dense.samples) == sorted(expected.columns)
    pd.testing.assert_frame_equal(
        dense.to_frame()[expected.columns], expected, check_names=False, check_dtype=False
    )


def tsv(frame, label="gene", **options):
    return frame.to_csv(sep="\t", index_label=label, **options)


def feature_counts(counts):
    starts = ";".join(map(str, range(100, 2000, 100)))
    about = {"Chr": "1;1", "Start": starts, "End": starts, "Strand": "+;+"}
    about = pd.DataFrame(about | {"Length": range(900, 960)}, counts.index)
    bams = counts.rename(columns="/data/run 1/{}.sorted.bam".format)
    return '# Program:featureCounts v2; Command:"featureCounts" "-a"\n' + tsv(
        about.join(bams), "Geneid"
    )


def htseq(counts):
    counters = ["__no_feature", "__ambiguous", "__alignment_not_unique"]
    return tsv(pd.concat([counts, pd.DataFrame(10**6, counters, counts.columns)]), header=False)


def gct(counts, sizes="60\t6"):
    about = pd.DataFrame({"Description": range(60)}, counts.index)
    return f"#1.2\n{sizes}\n" + tsv(about.join(counts), "Name")


def with_fpkm(counts):
    return counts.add_suffix("_fpkm").div(7).join(counts.add_suffix("_count"))


TEXTS = {
    "featureCounts": feature_counts,
    "featureCounts as CSV": lambda c: feature_counts(c).replace("\t", ","),
    "htseq-count": lambda c: "\t" + "\t".join(c.columns) + "\n" + htseq(c),
    "Salmon": lambda c: tsv(pd.DataFrame({"gene_name": "A1BG"}, c.index).join(c), "gene_id"),
    "RSEM": lambda c: tsv(pd.DataFrame({"transcript_id(s)": "T1,T2"}, c.index).join(c), "gene_id"),
    "GCT": gct,
    "GCT from Excel": lambda c: gct(c, "60\t6\t\t").replace("\t", ","),
    "GTEx GCT": lambda c: (
        "#1.2\n60\t6\n"
        + tsv(pd.DataFrame({"Description": "x"}, c.index).join(c).reset_index(names="Name"), "id")
    ),
    "BED": lambda c: (
        pd.DataFrame({"#chr": "chr1", "start": 5, "end": 9, "gene_id": c.index}, c.index)
        .join(c)
        .to_csv(sep="\t", index=False)
    ),
    "counts and FPKM": lambda c: tsv(with_fpkm(c)),
    "a row of groups": lambda c: tsv(c).replace("\n", "\n" + "\tsick" * 6 + "\n", 1),
}


@pytest.mark.parametrize("form", TEXTS)
def test_text_formats(tmp_path, counts, form):
    (tmp_path / "t").write_text(TEXTS[form](counts))
    assert_holds(gw.read(tmp_path / "t"), counts)


def test_htseq_count_needs_no_header(tmp_path, counts):
    (tmp_path / "t").write_text(htseq(counts))
    np.testing.assert_array_equal(gw.read(tmp_path / "t").values, counts)


def test_another_quantity_can_be_chosen(counts):
    assert_holds(gw.read(with_fpkm(counts), layer="FPKM"), counts / 7)
    with pytest.raises(gw.GenewireError, match="Leave out `layer`"):
        gw.read(counts, layer="tpm")


def test_gct_describes_samples_and_is_checked(tmp_path, counts):
    text = gct(counts, "60\t6\t1\t1").replace("#1.2", "#1.3")
    (tmp_path / "t").write_text(text.replace("ko_3\n", "ko_3\nday\tna\t1\t2\t3\t1\t2\t3\n"))
    expression = gw.read(tmp_path / "t")
    assert_holds(expression, counts)
    assert expression.sample_annotation["day"].tolist() == list("123123")
    (tmp_path / "t").write_text(gct(counts, "60\t5"))
    with pytest.raises(gw.GenewireError, match="line 2: it promises 60 rows and 5 samples"):
        gw.read(tmp_path / "t")


SERIES = """!Series_title\t"Liver, of 3" mice"

!Sample_title\t"a"\t"b"\t"c"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"
!Sample_characteristics_ch1\t"sex: F"\t"age: 4"\t"sex: M"
!Sample_characteristics_ch1\t"age: 3"\t""\t"time: 1:30"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"
{}!series_matrix_table_end
"""
PROBES = '"1"\t1.5\tnull\t2\n"2"\t3\t4\t5\n"3"\t6\t7\t8\n"4"\t0\t1\t0\n'
DESCRIBED = {
    "title": list("abc"),
    "sex": ["F", "", "M"],
    "age": ["3", "4", ""],
    "time": ["", "", "1:30"],
}


def test_a_series_matrix_with_its_platform(tmp_path):
    (tmp_path / "t.gz").write_bytes(gzip.compress(SERIES.format(PROBES).encode()))
    expression = gw.read(tmp_path / "t.gz")
    np.testing.assert_array_equal(expression.values[0], [1.5, np.nan, 2])
    assert expression.sample_annotation.to_dict("list") == DESCRIBED

    (tmp_path / "map").write_text(
        "^PLATFORM = GPL1\n#ID = probe\n!platform_table_begin\nID\tGene title\tGene symbol\n"
        "3\t5' end\tMyc\n2\tx\tMyc\n1\tx\tA /// B\n4\n!platform_table_end\n^SAMPLE\n2\t1\t1\t1\n"
    )
    mapped = gw.read(tmp_path / "t.gz", gene_map=tmp_path / "map")
    assert mapped.gene_annotation["original_id"].to_dict() == {"1": "1", "Myc": "3", "4": "4"}


def test_a_series_matrix_without_values_is_a_sample_table(tmp_path):
    (tmp_path / "t").write_text(SERIES.format(""))
    with pytest.raises(gw.GenewireError, match="supplementary files"):
        gw.read(tmp_path / "t")
    samples = read_frame(tmp_path / "t", header=True)
    assert samples.to_dict("list") == {"sample": ["GSM1", "GSM2", "GSM3"]} | DESCRIBED


def quantified(sample, count):
    return pd.DataFrame({"Length": 900, "EffectiveLength": 7.5, "TPM": sample / 7, count: sample})


FOLDERS = {
    "{}.counts.txt": lambda s: htseq(s.to_frame()),
    "{}_counts.txt": lambda s: feature_counts(s.to_frame()),
    "{}/quant.sf": lambda s: tsv(quantified(s, "NumReads"), "Name"),
    "{}.genes.results": lambda s: tsv(quantified(s, "expected_count"), "gene_id"),
    "{}_ReadsPerGene.out.tab": lambda s: (
        "N_unmapped\t9\t9\t9\n" + tsv(s.to_frame().assign(a=0, b=1), header=False)
    ),
}


def write_folder(folder, counts, name):
    for sample, values in counts.items():
        path = folder / name.format(sample)
        path.parent.mkdir(exist_ok=True)
        path.write_text(FOLDERS[name](values))
    (folder / "README.txt").write_text("Counted on Monday")


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_of_samples(tmp_path, counts, name):
    write_folder(tmp_path, counts, name)
    assert_holds(gw.read(tmp_path), counts)


def test_files_are_aligned_by_gene(tmp_path, counts):
    name = "{}/quant.sf"
    write_folder(tmp_path, counts, name)
    (tmp_path / "wt_2/quant.sf").write_text(FOLDERS[name](counts["wt_2"][::-1]))
    assert_holds(gw.read(tmp_path, layer="tpm"), counts / 7)
    with pytest.raises(gw.GenewireError, match="holds one sample"):
        gw.read(tmp_path / "wt_2/quant.sf")
    (tmp_path / "wt_2/quant.sf").write_text(FOLDERS[name](counts["wt_2"][1:]))
    with pytest.raises(gw.GenewireError, match=r"wt_2.*only one has ENSG00000000000"):
        gw.read(tmp_path)


def test_a_workbook(tmp_path, counts):
    counts.columns = [str(number) for number in range(1001, 1007)]
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"notes": ["made in", 2020]}).to_excel(book, sheet_name="About")
        numbered = counts.rename(columns=int).rename_axis("gene")
        numbered.to_excel(book, sheet_name="Counts", startrow=2, startcol=1)
        book.sheets["Counts"]["A1"] = "Table S1"
        (numbered[:9] / 4).T.to_excel(book, sheet_name="Few")
    assert_holds(gw.read(tmp_path / "t.xlsx"), counts)
    assert_holds(gw.read(tmp_path / "t.xlsx", sheet="Few"), counts[:9] / 4)
    with pytest.raises(gw.GenewireError, match="About, Counts, Few"):
        gw.read(tmp_path / "t.xlsx", sheet="x")


def test_parquet(tmp_path, counts):
    for frame in (counts, counts.T, counts.reset_index(names="gene")):
        frame.to_parquet(tmp_path / "t.parquet")
        assert_holds(gw.read(tmp_path / "t.parquet"), counts)


def write_10x(folder, counts, prefix=""):
    kinds = ["Gene Expression"] * len(counts) + ["Antibody Capture"]
    features = pd.DataFrame(
        {"id": range(len(kinds)), "name": [*counts.index, "CD3"], "kind": kinds}
    )
    matrix = sparse.csc_array(np.vstack([counts, counts[:1]]))
    folder.mkdir(exist_ok=True)
    features.to_csv(folder / f"{prefix}features.tsv.gz", sep="\t", header=False, index=False)
    (folder / f"{prefix}barcodes.tsv").write_text("\n".join(counts.columns))
    with gzip.open(folder / f"{prefix}matrix.mtx.gz", "wb") as file:
        io.mmwrite(file, matrix)
    with pytest.importorskip("h5py").File(folder / "matrix.h5", "w") as file:
        for name in ("data", "indices", "indptr", "shape"):
            file[f"matrix/{name}"] = getattr(matrix, name)
        file["matrix/barcodes"] = np.array(counts.columns, "S")
        for name, (_, column) in zip(("id", "name", "feature_type"), features.items(), strict=True):
            file[f"matrix/features/{name}"] = np.array(column, "S")


def test_10x_may_be_uncompressed(tmp_path, counts):
    (tmp_path / "genes.tsv").write_text("\n".join(counts.index))
    (tmp_path / "barcodes.tsv").write_text("\n".join(counts.columns))
    io.mmwrite(matrix := tmp_path / "matrix.mtx", sparse.coo_array(counts))
    assert_holds(gw.read(tmp_path), counts)
    lines = matrix.read_text().splitlines()
    matrix.write_bytes(gzip.compress(matrix.read_bytes()))  # whatever its name says
    assert_holds(gw.read(tmp_path), counts)
    matrix.write_text("\n".join([*lines[:5], "1 1 x", *lines[6:]]))
    with pytest.raises(gw.GenewireError, match=r"damaged or incomplete \(Line 6"):
        gw.read(tmp_path)


def test_10x_stays_sparse(tmp_path, counts):
    write_10x(tmp_path / "filtered", counts, "GSM1_")
    write_10x(tmp_path / "raw", counts * 2)
    for source in ("", "filtered", "filtered/GSM1_matrix.mtx.gz", "filtered/matrix.h5"):
        expression = gw.read(tmp_path / source)
        assert isinstance(expression, SparseExpression)
        assert_holds(expression, counts)
    assert gw.read(tmp_path, gene_ids="gene_id").genes[7] == "7"
    (tmp_path / "raw/barcodes.tsv").write_text("a\nb")
    with pytest.raises(gw.GenewireError, match=r"has 2 lines, but matrix\.mtx\.gz has 6 barcodes"):
        gw.read(tmp_path / "raw")


def test_background_barcodes_are_set_aside(tmp_path, counts):
    background = pd.DataFrame(np.eye(60, 40, dtype=int), counts.index).add_prefix("empty")
    write_10x(tmp_path, counts.join(background))
    assert_holds(gw.read(tmp_path), counts)
    assert len(gw.read(tmp_path, cell_counts=0).samples) == 46


def test_h5ad_and_its_layers(tmp_path, counts):
    anndata = pytest.importorskip("anndata")
    cells = anndata.AnnData(
        counts.T / 2, obs=pd.DataFrame({"day": [1, 2, np.nan] * 2}, counts.columns)
    )
    cells.raw = anndata.AnnData(counts.T * 3.0)
    cells.layers["counts"] = sparse.csr_matrix(counts.T)
    cells.write_h5ad(tmp_path / "t.h5ad")
    for source in (cells, tmp_path / "t.h5ad", anndata.read_h5ad(tmp_path / "t.h5ad", backed="r")):
        assert_holds(gw.read(source), counts / 2)
        assert_holds(gw.read(source, layer="raw"), counts * 3)
        expression = gw.read(source, layer="counts")
        assert isinstance(expression, SparseExpression)
        assert_holds(expression, counts)
        assert expression.sample_annotation["day"].tolist() == ["1", "2", ""] * 2
    with pytest.raises(gw.GenewireError, match="`layer` one of: X, counts, raw"):
        gw.read(cells, layer="tpm")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.h5ad", "t.h5", "matrix.mtx"])
def test_a_missing_or_damaged_file_is_reported(tmp_path, name):
    if ".h5" in name:
        pytest.importorskip("anndata")
    with pytest.raises(gw.GenewireError, match="no such file"):
        gw.read(tmp_path / name)
    (tmp_path / name).write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(gw.GenewireError, match="damaged or incomplete"):
        gw.read(tmp_path / name)


def test_what_is_too_large_is_refused(tmp_path, monkeypatch):
    (tmp_path / "matrix.mtx").write_text(
        f"%%MatrixMarket matrix coordinate integer general\n9 9 {10**14}\n1 1 1\n"
    )
    with pytest.raises(gw.GenewireError, match=r"needs at least .* GB of memory"):
        gw.read(tmp_path)
    monkeypatch.setattr(files, "MOST_TEXT_BYTES", 10**5)
    (tmp_path / "t.gz").write_bytes(gzip.compress(b"gene,1\n" * 10**5))
    with pytest.raises(gw.GenewireError, match="more than the limit"):
        gw.read(tmp_path / "t.gz")
