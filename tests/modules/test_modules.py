import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import genewire as gw
from genewire.association.catalogue import MEASURES
from genewire.model.labels import color_names, number_by_size
from genewire.model.messages import Journal
from genewire.modules.eigengenes import eigengene, impute, prune, reassign
from genewire.modules.linkage import average_linkage
from genewire.modules.options import CutOptions, RefineOptions
from genewire.topology.scale_free import choose_power
from genewire.validation.simulation import planted_modules
from support import as_triangle, correlated, decided, dynamic_cut, symmetric, tied_matrices


def one_long_chain(size):
    """Each gene's nearest neighbour is the next, so the chain holds every gene at once."""
    noise = np.random.default_rng(0).random((size, size)) / 10
    return noise + np.diag(np.linspace(0.2, 0.8, size - 1), 1)


def only_pairs_at_first(size):
    """Half as many clusters as genes exist at once."""
    noise = np.random.default_rng(0).random((size, size)) / 10
    return noise + np.kron(np.eye(size // 2), np.full((2, 2), 0.8))


@pytest.mark.parametrize(
    "similarity",
    [
        np.random.default_rng(1).random((2, 2)),
        np.random.default_rng(2).random((150, 150)),
        np.corrcoef(correlated(genes=200)) ** 2,
        one_long_chain(200),
        only_pairs_at_first(200),
    ],
)
def test_linkage_against_scipy(similarity):
    similarity = symmetric(similarity.astype(np.float32))
    stored = as_triangle(similarity)
    tree = average_linkage(stored)
    expected = linkage(1 - squareform(similarity.astype(float)), "average")
    np.testing.assert_array_equal(tree.children, expected[:, :2])
    np.testing.assert_allclose(tree.heights, expected[:, 2], atol=1e-6)
    np.testing.assert_array_equal(stored.values, squareform(similarity))


@given(tied_matrices(lowest=0))
def test_under_ties_each_merge_still_joins_a_closest_pair(matrix):
    clusters = {gene: [gene] for gene in range(len(matrix))}
    tree = average_linkage(as_triangle(matrix))
    for node, ((first, second), height) in enumerate(zip(*tree, strict=True), len(matrix)):
        means = {
            (a, b): matrix[np.ix_(clusters[a], clusters[b])].mean()
            for a in clusters
            for b in clusters
            if a < b
        }
        assert means[first, second] == pytest.approx(1 - height, abs=1e-6)
        assert means[first, second] >= max(means.values()) - 1e-6
        clusters[node] = clusters.pop(first) + clusters.pop(second)


def test_tree_cut_finds_blocks_and_leaves_strays():
    planted = np.repeat([2, 1, 0], [12, 20, 6])
    within = (planted[:, None] == planted) & (planted > 0)
    similarity = as_triangle(within * np.random.default_rng(0).uniform(0.5, 0.6, within.shape))
    labels = dynamic_cut(average_linkage(similarity), similarity, CutOptions(min_module_size=10))
    np.testing.assert_array_equal(labels, planted)


@given(tied_matrices(lowest=0))
def test_any_cut_is_numbered_by_size_and_keeps_the_minimum(matrix):
    similarity = as_triangle(matrix)
    tree = average_linkage(similarity)
    cores = dynamic_cut(tree, similarity, CutOptions(min_module_size=3, deep_split=4, pam=False))
    labels = dynamic_cut(tree, similarity, CutOptions(min_module_size=3, deep_split=4))
    sizes = np.bincount(labels)[1:]
    assert sizes.tolist() == sorted(sizes, reverse=True)
    assert (sizes >= 3).all()
    assert labels[cores > 0].all()
    assert labels.max() == cores.max()


def test_imputation_against_the_definition(engine):
    values = correlated(genes=45, gaps=0.1)
    expected = values.copy()
    for gene, sample in np.argwhere(np.isnan(values)):
        distances = np.nanmean((values - values[gene]) ** 2, axis=1)
        distances[gene] = np.inf
        expected[gene, sample] = np.nanmean(values[np.argsort(distances)[:10], sample])
    np.testing.assert_allclose(impute(values, engine), expected)


def test_a_sample_that_a_module_lacks_gets_each_gene_s_mean(engine):
    values = correlated(genes=12)
    values[1:, 3] = np.nan
    np.testing.assert_allclose(impute(values, engine)[1:, 3], np.nanmean(values[1:], axis=1))


@pytest.mark.parametrize("genes", [1, 10, 60])
def test_eigengene_is_the_leading_singular_vector(genes):
    values = correlated(genes=genes)
    standard = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, keepdims=True)
    expected = np.linalg.svd(standard)[2][0]
    expected *= np.sign(expected @ standard.mean(axis=0))
    np.testing.assert_allclose(eigengene(values), expected, atol=1e-10)


def test_pruning():
    labels = np.repeat([1, 2, 3], 4)
    own = np.array([0.9, 0.4, 0.3, 0.29, 0.5, 0.5, 0.5, 0.5, 0.9, 0.9, 0.1, 0.1])
    pruned = prune(labels, np.tile(own[:, None], 3), 3, RefineOptions())
    assert pruned.tolist() == [1, 1, 1, 0] + [0] * 8


def test_a_gene_moves_to_its_best_module_even_if_a_lower_label_was_dissolved():
    labels = np.array([0, 2, 2, 2, 2, 3, 3, 3])
    kme = np.full((8, 3), 0.1)
    kme[np.arange(8), labels - 1] = 0.8
    kme[1] = [0.99, 0.4, 0.95]
    assert reassign(labels, [kme], [100], 1e-6, min_size=3).tolist() == [0, 3, 2, 2, 2, 3, 3, 3]
    assert reassign(labels, [kme], [100], 1e-6, min_size=4).tolist() == [0] * 8
    assert reassign(labels, [kme], [100], 0, min_size=3).tolist() == labels.tolist()


def test_numbering_and_colors():
    assert number_by_size(np.array([5, 0, 0, 0, 9, 9, 2])).tolist() == [3, 0, 0, 0, 1, 1, 2]
    names = color_names(437)
    assert names[:3] + names[-2:] == ["grey", "turquoise", "blue", "turquoise.1", "blue.1"]


@pytest.mark.parametrize(
    ("fit", "samples", "network_type", "power"),
    [
        ({}, 100, "unsigned", 3),
        ({"slope": 1}, 100, "unsigned", 6),
        ({"r_squared": 0.85}, 10, "signed", 18),
        ({"mean_k": [50, 2.9, 1, 1, 1], "heterogeneity": 0.1}, 25, "unsigned", 8),
        ({"mean_k": [50, 10, 2, 1, 1], "r_squared": 0.5}, 25, "unsigned", 3),
    ],
)
def test_power_choice(fit, samples, network_type, power):
    usual = {"r_squared": [0.5, *[0.9] * 4], "slope": -1, "mean_k": 9, "heterogeneity": 1}
    scan = pd.DataFrame(usual | fit, [2, 3, 6, 8, 18])
    assert choose_power(scan, samples, network_type, Journal()) == power


@pytest.mark.parametrize(
    "options", [{"threshold": 0.5}, *({"measure": m} for m in MEASURES)], ids=str
)
def test_planted_modules_are_recovered(example, options):
    found = gw.find_modules(example.expression, **options).modules["module"]
    agrees = found == example.modules
    assert agrees[example.modules > 0].mean() > 0.9
    if options != {"measure": "mi-binned"}:  # which is so high for noise that noise joins modules
        assert agrees.mean() > 0.9


@pytest.mark.parametrize("loadings", [(0.4, 0.8), (0.5, 0.7), (0.6, 0.95)])
def test_defaults_recover_five_modules_among_noise(loadings):
    random = np.random.default_rng(7)
    planted = np.repeat([1, 2, 3, 4, 5, 0], [350, 260, 180, 130, 80, 500])
    r = (random.uniform(*loadings, 1500) * random.choice([-1, 1], 1500) * (planted > 0))[:, None]
    values = r * random.normal(size=(6, 100))[planted]
    values += np.sqrt(1 - r**2) * random.normal(size=values.shape)
    found = gw.find_modules(values, genes_in="rows").modules["module"]
    assert adjusted_rand_score(planted, found) >= 0.9


@pytest.mark.parametrize(
    ("samples", "distribution"),
    [(4, "normal"), (8, "normal"), (12, "normal"), (100, "normal"), (20, "lognormal")],
)
def test_noise_has_no_modules_and_says_so(samples, distribution):
    noise = getattr(np.random.default_rng(samples), distribution)(size=(1000, samples))
    result = gw.find_modules(noise, genes_in="rows", transform="none")
    assert not result.modules["module"].any()
    assert decided(result, "no_modules")


def test_a_given_power_keeps_chance_modules_and_warns():
    noise = np.random.default_rng(0).normal(size=(400, 8))
    kept = gw.find_modules(noise, genes_in="rows", power=6)
    assert decided(kept, "chance_modules") == [*range(1, kept.modules["module"].max() + 1)] != []
    dropped = gw.find_modules(noise, genes_in="rows", power=6, drop_chance=True)
    assert not dropped.modules["module"].any()


def test_real_modules_survive_few_samples():
    planted = planted_modules((150, 100), noise_genes=250, samples=14)
    found = gw.find_modules(planted.expression).modules["module"]
    assert (found[planted.modules > 0] > 0).mean() > 0.8
