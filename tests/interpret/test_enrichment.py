import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import genewire as gw
from genewire.interpret.enrichment import enrichment, read_sets, sets_to_test, upper_tail
from genewire.interpret.options import InterpretOptions
from genewire.model.messages import Journal
from genewire.reading.gene_sets import read_gene_sets, with_ancestors

ONE, TWO, ROOT = "GO:0000001", "GO:0000002", "GO:0000009"


def gaf(symbol, term, qualifier="involved_in", evidence="IDA", synonyms=""):
    cells = [
        "DB",
        f"id{symbol}",
        symbol,
        qualifier,
        term,
        "PMID:1",
        evidence,
        "",
        "P",
        "",
        synonyms,
    ]
    return "\t".join([*cells, "gene", "taxon:1", "20200101", "DB", "", ""]) + "\n"


GAF = (
    "!gaf-version: 2.2\n"
    + gaf("a", ONE, synonyms="YAL1|b")
    + gaf("NA", ONE)
    + gaf("b", TWO)
    + gaf("c", TWO, "NOT|involved_in")
    + gaf("d", ROOT, evidence="ND")
)
FILES = {
    "sets.gmt": f"{TWO}\tc\tb\n\n{ONE}\t\ta\tNA\t\t\r\n",
    "ragged.txt": f"{TWO}\tc\tb\n{ONE}\t\ta\tNA\n",
    "commas.gmt": f'{TWO},"c, d",b,\n{ONE},,a,NA\n',
    "sets.gaf": GAF,
    "slim.tab": "".join(
        f"{gene}\tX\tS1\tP\tname\t{term}\tORF\n"
        for gene, term in [("a", ONE), ("NA", ONE), ("b", TWO), ("c", "")]
    ),
    "pairs.csv": f"My sets\ngene_symbol;score;gs_name\na;1;{ONE}\nNA;2;{ONE}\nb;3;{TWO}\n",
    "bare.tsv": f"a\t{ONE}\nNA\t{ONE}\nb\t{TWO}\n",
}


def catalogue(sets, genes, annotation=None, **options):
    options = InterpretOptions(**{"gene_sets": sets, "min_set_size": 1} | options)
    return sets_to_test(
        read_sets(options, Journal()),
        pd.Index(genes),
        pd.DataFrame(annotation, genes),
        options.min_set_size,
        Journal(),
    )


def members(found):
    named = ([found.names[at] for at in own] for own in found.members)
    return dict(zip(found.sets["set"], named, strict=True))


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_sets(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    sets = read_gene_sets(tmp_path / name).sets
    assert {one.name: one.genes for one in sets} == {ONE: {"a", "NA"}, TWO: {"b"}}
    assert sets[0].aspect == ("P" if name in ("sets.gaf", "slim.tab") else "")


def test_an_ontology_names_terms_and_adds_their_ancestors(tmp_path):
    (tmp_path / "sets.gaf").write_text(GAF)
    (tmp_path / "go.obo").write_text(
        f"[Term]\nid: {ROOT}\nname: all: of it\nnamespace: biological_process\n\n"
        f"[Term]\nid: {ONE}\nname: one\nis_a: {ROOT} ! all\nrelationship: regulates GO:0000003\n\n"
        f"[Term]\nid: GO:0000003\nname: two\nalt_id: {TWO}\nrelationship: part_of {ONE} ! one\n"
    )
    sets = with_ancestors(read_gene_sets(tmp_path / "sets.gaf"), tmp_path / "go.obo").sets
    everything = {"a", "NA", "b"}
    expected = {"one": everything, "two": {"b"}, "all: of it": everything}
    assert {one.description: one.genes for one in sets} == expected


def test_genes_are_found_by_alias_annotation_and_without_versions(tmp_path):
    (tmp_path / "sets.gaf").write_text(GAF)
    found = catalogue(tmp_path / "sets.gaf", ["yal1", "idNA", "b"])
    assert members(found) == {ONE: ["idNA", "yal1"], TWO: ["b"]}
    assert members(catalogue(tmp_path / "sets.gaf", ["b", "x"])) == {TWO: ["b"]}
    assert members(catalogue({"s": ["ENSG000001"]}, ["ENSG000001.4", "x"])) == {
        "s": ["ENSG000001.4"]
    }
    about = {"Length": ["7", "8", "9", "5"], "EntrezID": ["7", "7", "", "0"]}
    found = catalogue({"s": [7, 8, 9]}, ["p1", "p2", "p3", "p4"], about)
    assert (members(found), found.names) == ({"s": ["7"]}, ["7", "p3", "p4"])


def test_sets_that_do_not_fit_the_table_are_refused():
    with pytest.raises(gw.GenewireError, match="The sets have TP53; the table has g1, g2"):
        catalogue({"s": ["TP53"]}, ["g1", "g2"])
    with pytest.raises(gw.GenewireError, match="no set has 5 analysed genes"):
        catalogue({"s": ["g1"]}, ["g1", "g2"], min_set_size=5)


@given(st.data(), st.integers(1, 300))
def test_tails_are_hypergeometric(data, total):
    drawn, size = data.draw(st.integers(1, total)), data.draw(st.integers(1, total))
    overlaps = np.arange(min(drawn, size) + 1)
    expected = stats.hypergeom.sf(overlaps - 1, total, size, drawn)
    np.testing.assert_allclose(upper_tail(overlaps, 0 * overlaps + size, drawn, total), expected)


def test_yeast_enrichment_equals_fishers_test(data):
    genes = pd.read_csv(data / "yeast/YEASTCellCycle4000.csv.gz").iloc[:, 0].sort_values().tolist()
    found = catalogue(data / "yeast/yeast_go_slim.gmt", genes, min_set_size=5)
    sets = {name: set(own) for name, own in members(found).items()}
    labels = np.random.default_rng(0).integers(0, 3, len(genes))
    labels[np.isin(genes, list(sets["GO:0005730 nucleolus"]))] = 3
    modules = {m: set(np.array(genes)[labels == m]) for m in (1, 2, 3)}
    expected = pd.Series(
        {
            (m, name): stats.hypergeom.sf(len(own & inside) - 1, 4000, len(own), len(inside))
            for m, inside in modules.items()
            for name, own in sets.items()
        }
    ).to_frame("p")
    expected["fdr"] = stats.false_discovery_control(expected["p"])
    table = enrichment(found, labels).set_index(["module", "set"])
    assert set(table.index) == set(expected.index[expected["p"] <= 0.05])
    np.testing.assert_allclose(table[["p", "fdr"]], expected.loc[table.index], atol=1e-300)
    assert (table.index[0], table["aspect"].iloc[0]) == ((3, "GO:0005730 nucleolus"), "C")
    assert set(table["genes"].iloc[0].split()) == modules[3]


def test_the_background_is_the_analysed_genes(example):
    table = example.expression.iloc[::2].copy()
    table.iloc[:10] = 1.5
    first = gw.find_modules(table).modules.query("module == 1").index
    result = gw.find_modules(table, gene_sets={"first": [*first, *table.index[:10], "absent"]})
    best = result.enrichment.iloc[0]
    assert best[["module", "overlap", "set_size", "background"]].tolist() == [
        1,
        len(first),
        len(first),
        290,
    ]


def test_the_fdr_counts_the_tests_that_get_no_row():
    genes = [f"g{i}" for i in range(40)]
    labels = np.repeat([1, 2, 0], [10, 10, 20])
    sets = {"first": genes[:8], **{f"other {i}": genes[20 + i : 30 + i] for i in range(4)}}
    (row,) = enrichment(catalogue(sets, genes), labels).itertuples()
    assert row.p == pytest.approx(math.comb(10, 8) / math.comb(40, 8))
    assert row.fdr == pytest.approx(row.p * 2 * 5)
