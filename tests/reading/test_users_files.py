"""Tables, sample sheets, lists and gene sets as archives and instruments hand them out."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.preparation.columns import is_categorical, names_subjects
from genewire.preparation.identifiers import match_genes, match_samples
from genewire.reading.gene_sets import read_gene_sets
from support import correlated, decided

GENES = [f"ENSG{n:011}" for n in range(60)]
SAMPLES = [f"GSM{n}" for n in range(100, 120)]
SYMBOLS = [f"Abc{n}" for n in range(60)]
LOGS = pd.DataFrame(correlated(60, 20), GENES, SAMPLES)
CHANCES = pd.DataFrame(np.random.default_rng(0).random(LOGS.shape), GENES, SAMPLES)


def interleaved(first, second):
    return pd.concat([first, second], axis=1).iloc[:, np.arange(40).reshape(2, -1).T.ravel()]


def traits_read(samples, table=LOGS, **options):
    return gw.find_modules(table, samples=samples, **options).samples


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_text(text)
        return tmp_path / "file.txt"

    return save


TABLES = {
    "Xena": LOGS.rename_axis("sample"),
    "Illumina": interleaved(LOGS, CHANCES.add_suffix(".Detection Pval")),
    "Illumina in GEO": interleaved(LOGS, CHANCES.set_axis(["Detection Pval"] * 20, axis=1)),
    "group means": LOGS.assign(mean_wt=LOGS.iloc[:, :9].mean(axis=1), KO_avg=LOGS.mean(axis=1)),
    "raw and normalised": interleaved(LOGS.add_suffix("_raw"), LOGS.add_suffix("_normalized") / 2),
    "SARTools": LOGS.join(LOGS.add_prefix("norm.") / 2),
    "Cuffdiff": interleaved(LOGS, LOGS.add_suffix("_conf_lo") / 2),
    "Ballgown": interleaved(LOGS.add_prefix("cov.") / 2, LOGS.add_prefix("FPKM.")),
    "MaxQuant": (LOGS.add_prefix("Intensity ") / 2).join(LOGS.add_prefix("LFQ intensity ")),
    "Firehose": pd.concat(
        [
            pd.DataFrame(
                [["raw_count", "scaled_estimate"] * 20], ["gene_id"], np.repeat(SAMPLES, 2)
            ),
            interleaved(LOGS, CHANCES),
        ]
    ),
    "Novogene": LOGS.assign(gene_chr=1, gene_strand=-1),
    "classes on top": pd.concat([pd.DataFrame([[0, 1] * 10], ["Disease"], SAMPLES), LOGS]),
    "traits first": pd.DataFrame({"Glucose": CHANCES.iloc[0], "Diet": "fat"}).join(LOGS.T),
    "outcomes last": LOGS.T.assign(relapse=[0, 1] * 10, OS_months=CHANCES.iloc[0] * 60),
}


@pytest.mark.parametrize("form", TABLES)
def test_only_the_expression_is_read(save, form):
    read = gw.read(save(TABLES[form].to_csv()))
    assert (read.genes.tolist(), read.samples.tolist()) == (GENES, SAMPLES)
    np.testing.assert_allclose(read.values, LOGS)


@pytest.mark.parametrize("name", ["{}_mean", "norm_{}", "RAW_{}"])
def test_samples_may_all_have_such_a_name(name):
    assert len(gw.read(LOGS.rename(columns=name.format)).samples) == 20


def test_samples_match_their_files():
    files = ["GSM12_liver_1.CEL.gz", "wt_1_S7_L001_R1_001", "ko.AVG_Signal", "a_S1"]
    assert match_samples(["ko", "wt_1", "GSM12", "a_S2"], files).tolist() == [2, 1, 0, -1]


def test_a_padded_number_matches_but_a_fraction_keeps_its_zeros():
    assert match_samples(["wt_01", "KO002", "d0.05"], ["ko2", "wt_1", "d0.5"]).tolist() == [
        1,
        0,
        -1,
    ]


def test_minus_beside_plus_is_a_level():
    sheet = pd.DataFrame({"ER": ["+", "-"] * 10, "diet": ["fat", "-"] * 10}, SAMPLES)
    traits = traits_read(sheet)
    assert traits["ER"].tolist() == ["+", "-"] * 10
    assert traits["diet"].count() == 10


def test_two_columns_that_match_in_different_rows_need_a_choice():
    table = LOGS.set_axis(range(1, 21), axis=1)
    sheet = pd.DataFrame({"No": range(1, 21), "Tube": range(20, 0, -1), "dose": range(20)})
    with pytest.raises(gw.GenewireError, match=r"No and Tube .* `sample_column`"):
        traits_read(sheet, table)
    assert traits_read(sheet, table, sample_column="Tube").loc["20", "dose"] == 0


def test_a_sample_table_without_a_header_keeps_its_first_row(save):
    traits = traits_read(save("".join(f"{s},{n % 2},0\n" for n, s in enumerate(SAMPLES))))
    assert traits["column_2"].tolist() == [0, 1] * 10


@pytest.mark.parametrize("gap", ["[Not Available]", "not reported", "'--", "#DIV/0!", "ND", "-999"])
def test_clinical_gaps_leave_a_trait_numeric(gap):
    ages = [31.5 + n for n in range(14)]
    sheet = pd.DataFrame({"age": [*map(str, ages), *[gap] * 6]}, SAMPLES)
    np.testing.assert_array_equal(traits_read(sheet)["age"], ages + [np.nan] * 6)


def test_initials_join_their_level_and_unknown_is_none():
    sheet = pd.DataFrame({"sex": ["male", "F", "M", "male", "Unknown"] * 4}, SAMPLES)
    assert traits_read(sheet)["sex"].value_counts().to_dict() == {"male": 12, "F": 4}


def test_the_names_of_subjects_and_batches_in_archives():
    subjects = ["case_id", "host_subject_id", "bcr_patient_barcode", "characteristics_ch1.donor"]
    assert all(map(names_subjects, [*subjects, "Sample Characteristic[individual]"]))
    assert not any(map(names_subjects, ["case", "pT", "age of patient", "patient_group"]))
    for name in ("extraction_batch", "RNA plate", "batch:ch1"):
        assert is_categorical(pd.Series([1.0, 2, 3], name=name))


def test_ensembl_versions_are_ignored_where_that_is_unambiguous():
    genes = [f"{GENES[0]}.3", GENES[1], f"{GENES[2]}.1", f"{GENES[2]}.2", "AC01.1"]
    names = [GENES[0], f"{GENES[1]}.9", GENES[2], f"{GENES[2]}.2", "AC01"]
    assert match_genes(names, genes).tolist() == [0, 1, -1, 3, -1]


def test_regulators_are_found_by_symbol_in_all_their_rows():
    table = LOGS.assign(gene_name=["Myc", "Myc", *SYMBOLS[2:]])
    network = gw.infer(table, regulators=["MYC", "Abc5", "Sox2"])
    assert decided(network, "regulators") == {"found": 2, "absent": ["Sox2"]}
    expected = gw.infer(table, regulators=[GENES[0], GENES[1], GENES[5]])
    pd.testing.assert_frame_equal(network.edges, expected.edges)


def test_a_catalogue_of_regulators_gives_the_column_that_matches_and_heeds_its_verdict(save):
    catalogue = save("Ensembl ID,HGNC symbol,Is TF?\nE1,Abc1,Yes\nE2,Abc2,No\nE3,Abc3,Yes\n")
    network = gw.infer(LOGS.set_axis(SYMBOLS), regulators=catalogue)
    assert decided(network, "regulators") == {"found": 2, "absent": []}


def test_a_placeholder_is_no_symbol():
    symbols = gw.find_modules(LOGS.assign(symbol=["0", "---", *SYMBOLS[2:]])).modules["symbol"]
    assert symbols.dropna().tolist() == SYMBOLS[2:]


@pytest.mark.parametrize(
    "text",
    [
        "a\t{0}, {1}\nb\t{0}\nc\t{1}\n",
        "a\t{0}\t{1}\nb\t{0}\nc\t{1}\n",
        "gene\tGO\na\t{0};{1}\nb\t{0}\nc\t{1}\n",
        "pathway\tgenes\n{0}\ta, b\n{1}\ta,c\n",
        ",p_val,cluster,gene\n1,0.1,{0},a\n2,0.1,{0},b\n3,0.1,{1},a\n4,0.1,{1},c\n",
        "marker,cell type\na,{0}\nb,{0}\na,{1}\nc,{1}\n",
    ],
    ids=["topGO", "WEGO", "terms in a cell", "genes in a cell", "Seurat", "markers"],
)
def test_tables_of_gene_sets(save, text):
    terms = "GO:0000001", "GO:0000002"
    sets = read_gene_sets(save(text.format(*terms))).sets
    assert {one.name: one.genes for one in sets} == {terms[0]: {"a", "b"}, terms[1]: {"a", "c"}}


def test_gene_sets_match_by_any_of_their_columns_of_genes(save):
    rows = "".join(f"E{n},Abc{n},GO:0000001\n" for n in range(9))
    sets = save(f"ensembl_gene_id,external_gene_name,go_id\n{rows}")
    decisions = gw.inspect(LOGS.set_axis(SYMBOLS), gene_sets=sets).record.decisions
    assert any("9 are in a set" in decision.message for decision in decisions)


MISREAD = pytest.mark.xfail(reason="a name alone sets these samples aside")


@pytest.mark.parametrize(
    "names",
    [
        "Start Mid End Late Early Peak Base Last",
        "total_1 total_2 total_3 total_4 polyA_1 polyA_2 polyA_3 polyA_4",
        "GC_1 GC_2 GC_3 GC_4 SD_1 SD_2 SD_3 SD_4",
        pytest.param(
            "high_1 high_2 high_3 average_1 average_2 average_3 low_1 low_2", marks=MISREAD
        ),
        pytest.param("RAW_ctrl1 RAW_ctrl2 RAW_LPS1 RAW_LPS2 ctrl1 ctrl2 LPS1 LPS2", marks=MISREAD),
    ],
)
def test_samples_whose_names_resemble_annotation_are_read(example, names):
    counts = (2 ** example.expression.iloc[:, :8]).round().set_axis(names.split(), axis=1)
    assert gw.read(counts).samples.tolist() == names.split()


NO_SYMBOLS = pytest.mark.xfail(
    reason="this input matches identifiers alone", raises=gw.GenewireError
)


@pytest.mark.parametrize(
    ("option", "spelling"),
    [
        *product(
            ["regulators", "neighbourhoods", "gene_sets", "modules", "perturbations"], ["lower"]
        ),
        *product(["regulators", "neighbourhoods", "gene_sets"], ["symbol"]),
        *(
            pytest.param(option, "symbol", marks=NO_SYMBOLS)
            for option in ("modules", "perturbations")
        ),
    ],
)
def test_every_side_input_finds_the_same_genes(example, option, spelling):
    matrix = example.expression[:150].copy()
    matrix.insert(0, "gene_name", "Sym" + matrix.index)

    def tables(genes):
        function, value, others = {
            "regulators": (gw.infer, genes, {}),
            "neighbourhoods": (gw.infer, dict.fromkeys(genes, 1), {"method": "symmetric-n"}),
            "gene_sets": (gw.find_modules, {"set": genes}, {}),
            "modules": (gw.network_concepts, dict.fromkeys(genes, 1), {}),
            "perturbations": (gw.infer, pd.DataFrame({"sample": "sample1", "gene": genes}), {}),
        }[option]
        found = function(matrix, **{option: value}, **others).tables
        return {name: table.drop(columns="genes", errors="ignore") for name, table in found.items()}

    genes = example.modules[:150].loc[lambda modules: modules == 1].index
    spelt = {"lower": genes.str.lower(), "symbol": "Sym" + genes}[spelling]
    found = tables(list(spelt))
    assert all(found[name].equals(table) for name, table in tables(list(genes)).items())
