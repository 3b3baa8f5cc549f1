"""Agreement with R: on the committed fixtures, and on the reference data where it is present."""

import numpy as np
import pytest

import genewire as gw
from genewire.association.catalogue import PEARSON
from genewire.compute.engine import Engine
from genewire.modules.labels import color_names
from genewire.modules.linkage import average_linkage
from genewire.modules.options import CutOptions
from genewire.modules.tree_cut import dynamic_cut
from genewire.topology.adjacency import Adjacency
from genewire.topology.options import AdjacencyOptions
from genewire.topology.overlap import topological_overlap
from support import FIXTURES, read_tsv, same_partition

SMALL = FIXTURES / "expression.tsv.gz"
INPUTS = {
    "liver": "liver/LiverFemale3600_134samples.csv.gz",
    "all2000": "reference/wgcna/all2000/input_expression.tsv.gz",
}
SETTINGS = {
    "default": {"power": 6},
    "signed": {"power": 12, "network_type": "signed", "min_module_size": 10},
    "hybrid": {
        "power": 4.5,
        "network_type": "signed-hybrid",
        "deep_split": 4,
        "min_module_size": 8,
    },
    "loose": {
        "power": 3,
        "overlap_type": "unsigned",
        "deep_split": 3,
        "min_module_size": 12,
        "pam_respects_tree": False,
        "merge_height": 0.35,
        "reassign_threshold": 0.05,
    },
}


def assert_concepts_match(ours, theirs, columns):
    """Compare every column that both have; `columns` is how many that must be."""
    theirs.columns = (
        theirs.columns.str.lower().str.replace(".", "_").str.replace("meanconf", "mean_conf")
    ).str.replace("(mean)?clustercoef", "clustering", regex=True)
    shared = theirs.columns.intersection(ours.columns)
    assert len(shared) == columns
    np.testing.assert_allclose(ours.loc[theirs.index, shared], theirs[shared], rtol=0, atol=1e-4)


@pytest.mark.parametrize("name", SETTINGS)
def test_small_partition(name):
    expected = read_tsv(FIXTURES / "labels.tsv.gz")[name]
    assert expected.max() >= 3
    assert gw.find_modules(SMALL, **SETTINGS[name]).modules["module"].tolist() == expected.tolist()


def test_small_eigengenes_scan_and_concepts():
    result = gw.find_modules(SMALL, power=6)
    eigengenes = read_tsv(FIXTURES / "eigengenes.tsv.gz")
    np.testing.assert_allclose(result.eigengenes[eigengenes.columns], eigengenes, atol=1e-7)
    scan = read_tsv(FIXTURES / "soft_threshold.tsv.gz")
    np.testing.assert_allclose(result.soft_threshold, scan, rtol=1e-5, atol=1e-6)
    assert_concepts_match(result.concepts, read_tsv(FIXTURES / "concepts.tsv.gz"), columns=13)


def test_small_distance_correlation():
    matrix = gw.associate(SMALL, measure="dcor").matrix
    expected = read_tsv(FIXTURES / "dcor.tsv.gz", index_col=[0, 1])["dcor"]
    np.testing.assert_allclose([matrix.loc[pair] for pair in expected.index], expected, atol=1e-6)


@pytest.fixture(scope="module", params=INPUTS)
def case(request, data):
    """The input's path, and a reader of R's outputs for it."""
    folder = data / "reference/wgcna" / request.param
    return data / INPUTS[request.param], lambda name: read_tsv(folder / f"unsigned_pearson_{name}")


def test_reference_modules(case):
    path, reference = case
    result = gw.find_modules(path, power=6)
    labels = reference("labels.tsv")
    assert result.modules.index.tolist() == labels.index.tolist()
    assert result.modules["module"].tolist() == labels["merged"].tolist()
    assert result.modules["color"].tolist() == labels["color"].tolist()

    assert_concepts_match(result.concepts, reference("concepts_module.tsv"), columns=15)
    assert_concepts_match(result.gene_concepts, reference("concepts_gene.tsv.gz"), columns=8)
    eigengenes = reference("eigengenes.tsv.gz")
    np.testing.assert_allclose(result.eigengenes[eigengenes.columns], eigengenes, atol=1e-8)
    own_kme = reference("kme.tsv.gz").to_numpy()[np.arange(len(labels)), labels["merged"]]
    np.testing.assert_allclose(result.modules["kme"], own_kme, atol=1e-6)
    scan = reference("soft_threshold.tsv")
    np.testing.assert_allclose(result.soft_threshold, scan, rtol=1e-6, atol=1e-6)


def test_reference_tree_cuts(case):
    path, reference = case
    network = Adjacency(PEARSON.prepare(gw.read(path).values), AdjacencyOptions(power=6), True)
    with Engine() as engine:
        overlap = topological_overlap(network, engine)
    tree, cuts = average_linkage(overlap), reference("cutree.tsv.gz")
    np.testing.assert_allclose(tree.heights, reference("dendrogram.tsv.gz")["height"], atol=1e-5)
    modes = {"nopam": {"pam": False}, "pam": {}, "pamfree": {"pam_respects_tree": False}}
    for deep_split in range(5):
        for mode, options in modes.items():
            labels = dynamic_cut(tree, overlap, CutOptions(deep_split=deep_split, **options))
            assert labels.tolist() == cuts[f"ds{deep_split}_{mode}"].tolist()


def test_the_wgcna_tutorial(data):
    result = gw.find_modules(
        data / INPUTS["liver"],
        overlap_type="unsigned",
        min_module_size=30,
        reassign_threshold=0,
        merge_height=0.25,
        pam_respects_tree=False,
    )
    expected = read_tsv(data / "reference/wgcna/liver/tutorial_labels.tsv")["merged"]
    assert result.power == 6
    assert same_partition(result.modules["module"], expected)


@pytest.mark.parametrize(
    ("network", "rule"), [("weighted", {"power": 7}), ("unweighted", {"threshold": 0.65})]
)
def test_concepts_of_the_paper_s_yeast_modules(data, network, rule):
    folder = data / "reference/wgcna/yeast_paper"
    labels = read_tsv(folder / "labels.tsv")["module"]
    table = gw.read(data / "yeast/YEASTCellCycle4000.csv.gz").to_frame().loc[labels.index]
    expected = read_tsv(folder / "concepts_module.tsv").loc[network].set_index("module")
    assert_concepts_match(gw.network_concepts(table, modules=labels, **rule).concepts, expected, 15)


def test_color_names(data):
    expected = read_tsv(data / "reference/wgcna/standard_colors.tsv")["color"]
    assert color_names(435) == expected.tolist()
