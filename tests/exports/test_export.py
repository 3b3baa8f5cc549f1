from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.exports.files import FORMATS
from genewire.exports.options import FORMAT_NAMES
from support import with_tables

anndata, nx = map(pytest.importorskip, ("anndata", "networkx"))

AWKWARD = ["<script>&", "$x$", "=1+1", "NA", "007", "a \"b\", 'c'", "é/α"]
LITERAL = {"keep_default_na": False, "dtype": str}


@pytest.fixture(scope="module")
def expression(example):
    edges = gw.infer(example.expression, regulators=example.regulators).edges
    targets = edges["target"][edges["directed"]].unique()
    return example.expression.rename(index=dict(zip(targets, AWKWARD, strict=False)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("study")


@pytest.fixture(scope="module")
def study(example, expression, folder):
    study = gw.run(expression, regulators=example.regulators, power=6, output=folder)
    assert set(AWKWARD) <= set(study.edges["target"])
    return study


def network(study, *rows, regulators=()):
    edges = pd.DataFrame(rows, columns=["source", "target", "weight", "sign", "directed"])
    return gw.Network(record=study.record, edges=edges, regulator_names=regulators)


def pairs(table):
    return list(zip(table.iloc[:, 0], table.iloc[:, 1], strict=True))


def test_every_format_is_written_beside_the_result_and_again(study, folder):
    assert tuple(FORMATS) == FORMAT_NAMES
    for form in FORMAT_NAMES * 2:
        assert gw.export(folder, to=form).files[0] == folder / FORMATS[form].name
    assert gw.load(folder).edges.equals(study.edges)


def test_graphml_loads_in_networkx(study, tmp_path):
    gw.export(study, output=tmp_path / "n.graphml")
    graph = nx.read_graphml(tmp_path / "n.graphml")
    assert graph.number_of_edges() == len(study.edges)
    for source, target, weight, sign, directed in study.edges.iloc[:, :5].itertuples(index=False):
        edge = graph.edges[source, target]
        assert (edge["sign"], edge["directed"]) == (sign, directed)
        assert edge["weight"] == pytest.approx(weight)
    for gene in AWKWARD:
        assert graph.nodes[gene]["name"] == gene
        assert graph.nodes[gene]["module"] == study.modules.loc[gene, "module"]


def test_gephi_tables_name_the_same_genes(study, tmp_path):
    files = gw.export(study, to="gephi", output=tmp_path / "new").files
    edges, nodes = (pd.read_csv(file, **LITERAL) for file in files)
    assert [*edges.columns[:4], *nodes.columns[:2]] == [
        "Source",
        "Target",
        "Type",
        "Weight",
        "Id",
        "Label",
    ]
    assert pairs(edges) == pairs(study.edges)
    assert set(nodes["Id"]) == {*edges["Source"], *edges["Target"]}
    assert (edges["Type"] == "Directed").equals(study.edges["directed"])


def test_each_tool_gets_its_layout(study, tmp_path):
    rows = [("T", "a b", 0.9, -1, True), ("T", "U", 0.5, 1, False), ("x", "y", 0.25, -1, False)]
    result = network(study, *rows, regulators=("T", "U"))
    expected = {
        "sif": "T\trepresses\ta b\nT\tcorrelates\tU\nx\tanticorrelates\ty\n",
        "dream": "T\ta b\t0.9\nT\tU\t0.5\nU\tT\t0.5\nx\ty\t0.25\ny\tx\t0.25\n",
        "pyscenic": "TF\ttarget\timportance\nT\ta b\t0.9\nT\tU\t0.5\nU\tT\t0.5\n",
        "decoupler": "source\ttarget\tweight\nT\ta b\t-0.9\nT\tU\t0.5\nU\tT\t0.5\n",
    }
    for form, text in expected.items():
        assert gw.export(result, to=form, output=tmp_path).files[0].read_text("utf-8") == text
    gw.export(result, to="pyscenic", output=tmp_path / "a.csv", top=1)
    assert (tmp_path / "a.csv").read_text("utf-8") == "TF,target,importance\nT,a b,0.9\n"


def test_a_pair_listed_both_ways_keeps_both_weights(study):
    result = network(study, ("a", "b", 2.0, 1, False), ("b", "a", 1.0, 1, False))
    assert gw.to_pandas(result).to_numpy().tolist() == [[0, 2], [1, 0]]
    assert dict(gw.to_networkx(result).out_degree(weight="weight")) == {"a": 2, "b": 1}
    assert not gw.to_networkx(replace(result, edges=result.edges[:1])).is_directed()


def test_modules_as_gene_sets(study, tmp_path):
    text = gw.export(study, output=tmp_path / "m.gmt").files[0].read_text("utf-8")
    lines = [line.split("\t") for line in text.splitlines()]
    labels = study.modules["module"]
    assert {gene: name for name, _, *genes in lines for gene in genes} == {
        gene: f"module_{label}" for gene, label in labels[labels > 0].items()
    }


def test_one_module_by_number_or_colour(study, tmp_path):
    for module in (2, "Blue"):
        gw.export(study, output=tmp_path / "m.graphml", module=module)
        graph = nx.read_graphml(tmp_path / "m.graphml")
        assert set(nx.get_node_attributes(graph, "module").values()) == {2}


def test_modules_without_a_network_give_their_hubs(expression, tmp_path):
    modules = gw.find_modules(expression, power=6)
    gw.export(modules, output=tmp_path / "n.graphml")
    assert nx.read_graphml(tmp_path / "n.graphml").number_of_edges() == len(modules.hub_links)


def test_scipy_and_networkx_agree(study):
    matrix, genes = gw.to_scipy(study)
    assert genes.equals(study.modules.index)
    sizes, signs = (
        nx.to_numpy_array(gw.to_networkx(study), genes, weight=w) for w in ("weight", "sign")
    )
    np.testing.assert_allclose(matrix.toarray(), sizes * signs)


def test_anndata_is_matched_by_identifier_and_survives_saving(study, expression, tmp_path):
    shuffled = expression.iloc[::-1, :4:-1].rename(index={"G0001": "new"}).T
    study = with_tables(study, modules=study.modules.assign(symbol=study.modules.index.str.lower()))
    gw.to_anndata(study, anndata.AnnData(shuffled)).write_h5ad(tmp_path / "a.h5ad")
    adata = anndata.read_h5ad(tmp_path / "a.h5ad")
    labels = study.modules["module"].reindex(shuffled.columns, fill_value=0)
    assert adata.var["genewire_module"].tolist() == labels.tolist()
    np.testing.assert_equal(
        adata.obsm["genewire_eigengenes"].to_numpy(),
        study.eigengenes.loc[shuffled.index].to_numpy(),
    )
    assert adata.varm["genewire_kme"].loc["NA"].equals(study.kme.loc["NA"])
    expected = gw.to_pandas(study).reindex(index=labels.index, columns=labels.index, fill_value=0)
    np.testing.assert_equal(adata.varp["genewire_network"].toarray(), expected.to_numpy())
    assert adata.uns["genewire"]["params"]["power"] == 6


@pytest.mark.parametrize("form", [form for form in FORMAT_NAMES if form != "gmt"])
def test_a_network_without_edges_is_exported(study, tmp_path, form):
    empty = gw.Network(record=study.record, edges=study.edges[:0])
    assert gw.export(empty, to=form, output=tmp_path).files[0].is_file()


def test_only_earlier_exports_are_replaced(study, folder, tmp_path):
    (tmp_path / "gephi.nodes.csv").write_text("mine")
    with pytest.raises(gw.GenewireError, match="genewire did not write it"):
        gw.export(study, to="gephi", output=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["gephi.nodes.csv"]
    with pytest.raises(gw.GenewireError, match="is an input"):
        gw.export(folder, to="decoupler", output=folder / "edges.tsv")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "n.tsv"}, "Name the format"),
        ({"output": "n.xlsx", "to": "sif"}, r"ends in \.sif"),
        ({"output": "n.sif"}, "control character"),
        ({"output": "n.gmt"}, "no modules"),
        ({"to": "sif"}, "in memory"),
    ],
)
def test_mistakes_are_named(study, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gw.GenewireError, match=message):
        gw.export(network(study, ("a\tb", "c", 1.0, 1, True)), **options)
