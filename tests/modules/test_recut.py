"""The stored tree: what figures draw from it, and recutting."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import genewire as gw
import naive
from genewire.modules.linkage import average_linkage
from genewire.modules.options import CutOptions
from genewire.modules.tree_cut import fixed_cut
from support import FIXTURES, as_triangle, decided, same_partition, symmetric, tied_matrices

SMALL = FIXTURES / "expression.tsv.gz"


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("earlier") / "out"
    gw.find_modules(SMALL, power=4, output=folder)
    return folder


def test_tree_map_and_links_are_in_the_order_of_the_leaves(example):
    table = example.expression.iloc[:400]
    result = gw.find_modules(table, power=6, overlap_type="unsigned")
    genes = result.modules["leaf"].sort_values().index
    adjacency = pd.DataFrame(np.abs(np.corrcoef(table.loc[genes])) ** 6, genes, genes)
    overlap = symmetric(naive.overlap(symmetric(adjacency.to_numpy())))

    tree = result.tree.to_numpy(float)
    assert hierarchy.leaves_list(tree).tolist() == list(range(400))
    expected = hierarchy.linkage(1 - overlap[np.triu_indices(400, 1)], "average")
    np.testing.assert_allclose(hierarchy.cophenet(tree), hierarchy.cophenet(expected), atol=1e-6)
    means = overlap.reshape(200, 2, 200, 2).mean(axis=(1, 3)) * (1 + np.eye(200))
    np.testing.assert_allclose(result.overlap_map, means, atol=1e-6)

    links = result.hub_links.query("module == 1")
    hubs = result.modules.query("module == 1")["connectivity"].nlargest(12).index
    strongest = np.sort(adjacency.loc[hubs, hubs].to_numpy()[np.triu_indices(12, 1)])[:-31:-1]
    np.testing.assert_allclose(links["weight"], strongest, atol=1e-6)
    named = [adjacency.at[pair] for pair in zip(links["source"], links["target"], strict=True)]
    np.testing.assert_allclose(named, strongest)


@given(tied_matrices(lowest=0), st.sampled_from([0, 0.25, 0.4, 0.5, 1]))
def test_fixed_cut_against_scipy(matrix, height):
    tree = average_linkage(as_triangle(matrix))
    linkage = np.column_stack([tree.children, tree.heights, np.ones(len(matrix) - 1)])
    branch = hierarchy.fcluster(linkage, height, "distance")
    expected = np.where(np.bincount(branch)[branch] >= 3, branch, 0)
    labels = fixed_cut(tree, CutOptions(cut_height=height, min_module_size=3))
    assert same_partition(labels, expected)


@pytest.mark.parametrize(
    ("options", "reused"),
    [
        ({"merge_height": 0.5, "min_kme_to_stay": 0.6}, True),
        ({"deep_split": 0, "power": 4.0, "measure": "pearson"}, True),
        ({"tree_cut": "fixed", "cut_height": 0.96, "min_module_size": 5}, True),
        ({"min_module_size": 5}, False),
        ({"power": 5}, False),
        ({"most_connected": 200}, False),
    ],
    ids=str,
)
def test_a_recut_equals_a_fresh_run(earlier, options, reused):
    fresh = gw.find_modules(SMALL, **{"power": 4} | options)
    recut = gw.find_modules(SMALL, recut=earlier, **{"power": 4} | options)
    assert decided(recut, "recut") is reused
    assert ("overlap" not in recut.record.seconds) is reused
    for name, table in fresh.tables.items():
        pd.testing.assert_frame_equal(recut.tables[name], table, check_exact=True)


def test_other_values_are_never_given_the_earlier_tree(earlier):
    table = gw.read(SMALL).to_frame()
    table.iloc[0, 0] += 1
    assert decided(gw.find_modules(table, power=4, recut=earlier), "recut") is False


def test_only_modules_can_be_recut(table):
    with pytest.raises(gw.GenewireError, match="needs a result of modules or run"):
        gw.find_modules(table, recut=gw.associate(table))
