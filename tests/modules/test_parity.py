"""Agreement with R: on the committed fixtures, and on the reference data where it is present."""

from itertools import product

import numpy as np
import pytest

import genewire as gw
from genewire.compute.engine import Engine
from genewire.model.labels import color_names
from genewire.modules.linkage import average_linkage
from genewire.modules.options import CutOptions
from genewire.modules.tree_cut import dynamic_cuts
from genewire.topology.options import CoexpressionOptions, TomOptions
from genewire.topology.tom import tom_of
from support import FIXTURES, assert_concepts_match, dynamic_cut, read_tsv, same_partition

SMALL = FIXTURES / "expression.tsv.gz"
INPUTS = {
    "liver": "liver/LiverFemale3600_134samples.csv.gz",
    "all2000": "reference/wgcna/all2000/input_expression.tsv.gz",
}
CONFIGURATIONS = {
    "unsigned_pearson": {"power": 6},
    "signed_bicor": {
        "power": 12,
        "network_type": "signed",
        "measure": "bicor",
        "max_p_outliers": 0.05,
    },
}
STEPWISE = {"power": 4, "overlap_type": "unsigned", "min_module_size": 10, "refine": False}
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
    "mean": {"power": 5, "overlap_denominator": "mean", "measure": "bicor", "pam": False},
    "direct": {"power": 4, "overlap_type": "none", "cut_height": 0.98, "min_module_size": 10},
    "shape": {
        "power": 4,
        "max_core_scatter": 0.7,
        "min_gap": 0.05,
        "min_split_height": 0.3,
        "min_module_size": 5,
    },
    "heights": {
        "power": 4,
        "max_abs_core_scatter": 0.88,
        "min_abs_gap": 0.004,
        "min_abs_split_height": 0.86,
        "min_module_size": 5,
    },
    "strict": {
        "power": 6,
        "min_kme_to_stay": 0.7,
        "min_core_kme": 0.85,
        "min_core_kme_size": 5,
        "reassign_threshold": 0,
    },
    "alone": STEPWISE | {"pam_small_groups": False, "max_pam_distance": 0.9},
    "medoids": STEPWISE | {"pam_medoids": True, "max_pam_distance": 0.93},
    "fixed": STEPWISE | {"tree_cut": "fixed", "cut_height": 0.96},
}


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


@pytest.fixture(scope="module", params=product(INPUTS, CONFIGURATIONS), ids="-".join)
def case(request, data):
    """The table, our options and result, and a reader of R's outputs."""
    name, prefix = request.param
    table, options = gw.read(data / INPUTS[name]), CONFIGURATIONS[prefix]
    folder = data / "reference/wgcna" / name
    result = gw.find_modules(table, samples=folder / "input_traits.tsv", **options)
    return table, options, result, lambda file, **how: read_tsv(folder / f"{prefix}_{file}", **how)


def test_reference_modules(case):
    *_, result, reference = case
    labels = reference("labels.tsv")
    assert result.modules.index.tolist() == labels.index.tolist()
    for ours, theirs in {"module": "merged", "color": "color", "unmerged": "unmerged"}.items():
        assert result.modules[ours].tolist() == labels[theirs].tolist()

    assert_concepts_match(result.concepts, reference("concepts_module.tsv"), columns=15)
    assert_concepts_match(result.gene_concepts, reference("concepts_gene.tsv.gz"), columns=8)
    eigengenes, kme = reference("eigengenes.tsv.gz"), reference("kme.tsv.gz")
    np.testing.assert_allclose(result.eigengenes[eigengenes.columns], eigengenes, atol=1e-8)
    np.testing.assert_allclose(result.kme[kme.columns], kme, atol=1e-6)
    own_kme = kme.to_numpy()[np.arange(len(labels)), labels["merged"]]
    np.testing.assert_allclose(result.modules["kme"], own_kme, atol=1e-6)
    scan = reference("soft_threshold.tsv")
    np.testing.assert_allclose(result.soft_threshold, scan, rtol=1e-6, atol=1e-6)
    heights = reference("dendrogram.tsv.gz")["height"]
    np.testing.assert_allclose(result.tree["height"], heights, atol=1e-5)


def test_reference_tree_cuts(case):
    table, options, result, reference = case
    options, cuts = CoexpressionOptions.of(options), reference("cutree.tsv.gz")
    with Engine() as engine:
        overlap = tom_of(
            options.association.chosen().prepare(table.values),
            options.adjacency,
            TomOptions(),
            engine,
        )
        tree = average_linkage(overlap)
        modes = {"nopam": {"pam": False}, "pam": {}, "pamfree": {"pam_respects_tree": False}}
        for mode, rule in modes.items():
            found = dynamic_cuts(tree, overlap, CutOptions(**rule), range(5))
            for depth, labels in enumerate(found):
                assert labels.tolist() == cuts[f"ds{depth}_{mode}"].tolist()
        relative = CutOptions(relative_cut_height=0.99, min_module_size=30, pam_respects_tree=False)
        assert dynamic_cut(tree, overlap, relative).tolist() == cuts.iloc[:, -1].tolist()
    for depth in range(5):
        assert result.cuts[f"deep_split_{depth}"].tolist() == cuts[f"ds{depth}_pam"].tolist()


def test_reference_traits(case):
    *_, result, reference = case
    ours = result.traits.set_index(["module", "trait"])[["n", "cor", "p"]]
    theirs = reference("module_trait.tsv.gz", index_col=[0, 1]).drop(0, level="module")
    assert len(ours) == len(theirs)
    np.testing.assert_allclose(ours.loc[theirs.index], theirs[ours.columns], rtol=1e-5)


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
    eigengenes = read_tsv(data / "reference/wgcna/liver/tutorial_eigengenes.tsv.gz")
    ours = result.modules["module"].groupby(expected).first()
    for theirs, module in ours.items():
        np.testing.assert_allclose(
            result.eigengenes[f"ME{module}"], eigengenes[f"ME{theirs}"], atol=1e-8
        )


def test_color_names(data):
    expected = read_tsv(data / "reference/wgcna/standard_colors.tsv")["color"]
    assert color_names(435) == expected.tolist()


@pytest.mark.parametrize(
    ("column", "options", "others"),
    [
        ("merged", {}, [{"merge_height": 0.075}, {"merge_height": 0.3}]),
        ("apart", {"merge_height": 0}, [{"min_gap": 0.5 * 0.18}, {"min_gap": 0.25}]),
    ],
)
def test_a_partition_that_rests_on_the_default_gap_and_merge_height(column, options, others):
    ladder = read_tsv(FIXTURES / "ladder.tsv.gz")

    def agrees(**changed):
        settings = {"power": 6, "min_module_size": 8} | options | changed
        found = gw.find_modules(ladder.filter(like="sample"), **settings)
        return same_partition(found.modules["module"], ladder[column])

    assert agrees()
    assert not any(agrees(**other) for other in others)
