import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import genewire as gw
from genewire.compute.engine import Engine
from genewire.model.expression import Expression, SparseExpression
from genewire.model.messages import Journal
from genewire.preparation.options import PrepareOptions
from genewire.preparation.pipeline import prepare
from genewire.preparation.pooling import split_evenly
from genewire.preparation.structure import OUTLIER_SCORE, outlier_scores, principal_components


def labelled(values, kind=Expression):
    genes = pd.Index([f"g{n:05}" for n in range(values.shape[0])])
    samples = pd.Index([f"s{n:05}" for n in range(values.shape[1])])
    values = sparse.csr_array(values) if kind is SparseExpression else np.array(values, float)
    about = pd.DataFrame(index=genes), pd.DataFrame(index=samples)
    return kind(values, genes, samples, *about, "the table")


def prepared(table, traits=None, memory=None, **options):
    table = labelled(table) if isinstance(table, np.ndarray) else table
    journal = Journal()
    traits, engine = pd.DataFrame(traits, table.samples), Engine(1, memory)
    data = prepare(table, traits, PrepareOptions(**options), engine, journal)
    return data, {decision.topic: decision.value for decision in journal.decisions}


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def counts(random):
    means = random.lognormal(3, 2.5, (600, 1)) * random.uniform(0.4, 2.5, 24)
    return random.poisson(means * random.gamma(10, 0.1, means.shape)).astype(float)


@pytest.fixture
def cells(random):
    """Counts of 600 cells of three types, and the cells' traits."""
    kind = np.arange(600) % 3
    means = random.lognormal(-2, 1.5, (200, 3))[:, kind] * random.uniform(0.5, 2, 600)
    traits = {
        "type": np.array(["B", "NK", "T"], object)[kind],
        "donor": np.arange(600) // 150 + 1.0,
        "cycle": random.random(600),
    }
    return random.poisson(means).astype(float), traits


def test_counts_are_filtered_and_normalised_by_the_median_of_ratios(counts):
    data, said = prepared(counts)
    logs = np.log(counts[(counts > 0).all(axis=1)])
    factors = np.exp(np.median(logs - logs.mean(axis=1, keepdims=True), axis=0))
    kept = (counts >= 10).sum(axis=1) >= 4
    assert said["size_factors"] == "median_of_ratios"
    assert said["undetected_genes"] == data.given.genes[~kept].tolist() != []
    np.testing.assert_allclose(data.analysed.values, np.log2(counts[kept] / factors + 1))


def test_min_count_overrides_the_filter(counts):
    assert len(prepared(counts, min_count=0)[0].analysed.genes) == counts.any(axis=1).sum()
    kept = ((counts >= 200).sum(axis=1) >= 4).sum()
    assert len(prepared(counts, min_count=200)[0].analysed.genes) == kept


@pytest.mark.parametrize(
    ("expected", "change"),
    [
        ("counts", lambda x: x + 0.37 * (x % 2)),
        ("counts", lambda x: x * np.linspace(0.9, 1.1, len(x))[:, None]),
        ("counts", lambda x: np.minimum(x // 30, 60)),
        ("log2", lambda x: x / x.sum(axis=0) * 1e6),
        ("log2", lambda x: (x / x.sum(axis=0) * 1e6).round(1)),
        ("none", lambda x: np.log2(x + 1)),
        ("none", lambda x: np.log2((x + 1) / (x + 1).mean(axis=1, keepdims=True))),
        ("none", lambda x: x / (x.max(axis=1, keepdims=True) + 1)),
        ("none", lambda x: 1 + x % 3),
    ],
    ids=["estimates", "scaled", "shallow", "TPM", "rounded", "logs", "ratios", "shares", "codes"],
)
def test_the_scale_is_recognised(counts, expected, change):
    values = change(counts)
    data, said = prepared(values)
    assert said["transform"] == expected
    if expected == "none":
        np.testing.assert_array_equal(data.analysed.values, values[np.ptp(values, axis=1) > 0])


def test_an_empty_library_is_set_aside_and_changes_nothing(counts):
    data, said = prepared(np.column_stack([counts, np.zeros(len(counts))]))
    assert said["empty_samples"] == ["s00024"]
    np.testing.assert_allclose(data.analysed.values, prepared(counts)[0].analysed.values)


def test_a_log_transform_of_negative_values_is_refused(counts):
    logs = np.log2(counts + 1)
    counts[3, 2] = logs[3, 2] = -1
    for kind in (Expression, SparseExpression):
        for values, transform in ((logs, "log2"), (counts, "counts")):
            with pytest.raises(gw.GenewireError, match="'g00003' is negative in sample 's00002'"):
                prepared(labelled(values, kind), transform=transform)


def test_intensities_with_the_background_subtracted_are_logged(counts, random):
    values = counts + random.normal(20, 25, counts.shape)
    data, said = prepared(values)
    assert said["negative_values"] == values.min()
    np.testing.assert_allclose(data.analysed.values, np.log2(values.clip(0) + 1))
    assert prepared(values - values.mean(axis=1, keepdims=True))[1]["transform"] == "none"


@pytest.mark.parametrize("kind", [Expression, SparseExpression])
@pytest.mark.parametrize("stray", [8123, -999])
def test_a_stray_value_among_logarithms_is_placed(counts, kind, stray):
    logs = np.log2(counts + 1)
    logs[3, 2] = stray
    with pytest.raises(gw.GenewireError, match=f"'g00003' is {stray} in sample 's00002'"):
        prepared(labelled(logs, kind))
    assert prepared(labelled(logs, kind), transform="none")[1]["transform"] == "none"


def test_top_genes_are_the_most_variable_after_the_transform(counts):
    whole = prepared(counts)[0].analysed.to_frame()
    top = prepared(counts, top_genes=50)[0].analysed.to_frame()
    pd.testing.assert_frame_equal(
        top, whole.loc[whole.var(axis=1).nlargest(50).index.sort_values()]
    )


def test_adjusting_leaves_least_squares_residuals_despite_gaps(random):
    traits = {"batch": np.arange(30) % 3 + 1.0, "age": random.normal(size=30)}
    design = np.column_stack([np.eye(3)[np.arange(30) % 3], traits["age"]])
    values = random.normal(size=(20, 4)) @ design.T + random.normal(size=(20, 30))
    values[random.random(values.shape) < 0.03] = np.nan
    values[0, ::3], values[-1] = np.nan, design[:, 0]
    data, said = prepared(values, traits, adjust="Batch, age")
    assert said["constant_genes"] == ["g00019"]
    for gene, result in zip(values[:-1], data.analysed.values, strict=True):
        seen = ~np.isnan(gene)
        fitted = design @ np.linalg.lstsq(design[seen], gene[seen])[0]
        np.testing.assert_allclose(result, gene - fitted + np.nanmean(gene), atol=1e-9)


def test_covariates_are_checked(counts):
    traits = {"name": [f"n{n}" for n in range(24)], "age": [np.nan, *range(23)]}
    assert prepared(counts, traits, adjust="age")[1]["unadjusted"] == ["s00000"]
    with pytest.raises(gw.GenewireError, match=r"names sex, but .* columns name, age"):
        prepared(counts, traits, adjust="age,sex")
    with pytest.raises(gw.GenewireError, match=r"name \(24 levels\) leaves too little"):
        prepared(counts, traits, adjust="name")


def test_a_stray_sample_is_an_outlier_but_a_small_group_is_not(random):
    values = random.normal(size=(300, 40))
    values[:, :5] += random.normal(0, 4, (300, 1))
    values[:, 20] += random.normal(0, 3, 300)
    assert np.flatnonzero(outlier_scores(labelled(values)) > OUTLIER_SCORE).tolist() == [20]
    assert prepared(values)[0].analysed.values.shape == (300, 40)
    data, said = prepared(values, drop_outliers=True)
    assert said["outliers"] == ["s00020"]
    np.testing.assert_array_equal(data.analysed.values, np.delete(values, 20, axis=1))


@pytest.mark.parametrize("shape", [(40, 12), (12, 40)])
def test_components_are_those_of_the_standardised_genes(random, shape):
    values = random.normal(size=shape)
    rows = (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, ddof=1, keepdims=True)
    _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
    scores, shares, _ = principal_components(labelled(values))
    np.testing.assert_allclose(shares, lengths[:5] ** 2 / (lengths**2).sum())
    np.testing.assert_allclose(np.abs(scores), np.abs(axes.T * lengths)[:, :5], atol=1e-9)


@pytest.mark.parametrize(
    "options",
    [{}, {"pool_by": "donor,type"}, {"metacells": 20}, {"adjust": "donor", "top_genes": 30}],
    ids=str,
)
@pytest.mark.parametrize("change", [np.array, np.log1p])
def test_storage_and_order_change_nothing(cells, random, options, change):
    values, traits = change(cells[0]), cells[1]
    dense = prepared(values, traits, **options)[0].analysed.to_frame()
    order = random.permutation(600)
    shuffled = labelled(values, SparseExpression).take(random.permutation(200), order)
    other = prepared(shuffled, {n: t[order] for n, t in traits.items()}, **options)[0]
    pd.testing.assert_frame_equal(other.analysed.to_frame().loc[:, dense.columns], dense)


def test_pseudobulk_sums_counts_and_keeps_shared_traits(cells):
    values, traits = cells
    data, _ = prepared(labelled(values, SparseExpression), traits, pool_by=["donor", "type"])
    own = (traits["donor"] == 2) & (traits["type"] == "NK")
    np.testing.assert_array_equal(data.given.to_frame()["2_NK"], values[:, own].sum(axis=1))
    assert data.traits.loc["2_NK"].tolist() == ["NK", 2, pytest.approx(traits["cycle"][own].mean())]
    assert "type" not in prepared(values, traits, pool_by="donor")[0].traits
    with pytest.raises(gw.GenewireError, match="makes 3 pools of 600 cells"):
        prepared(values, traits, pool_by="type")


def test_metacells_gather_similar_cells_and_lose_no_read(cells):
    values, traits = cells
    data, said = prepared(labelled(values, SparseExpression), traits, metacells=20)
    assert list(said["pools"].values()) == [20] * 30
    assert data.traits["type"].value_counts().tolist() == [10, 10, 10]
    np.testing.assert_array_equal(data.given.values.sum(axis=1), values.sum(axis=1))
    within, _ = prepared(values, traits, metacells=25, pool_by="donor")
    assert within.traits["donor"].value_counts().tolist() == [6] * 4


@given(st.integers(1, 80), st.integers(2, 12), st.integers(0, 2))
def test_metacells_are_a_partition_into_even_groups(count, size, spread):
    points = np.random.default_rng(count).integers(0, spread + 1, (count, 3)).astype(float)
    groups = split_evenly(points, size)
    assert sorted(np.concatenate(groups)) == list(range(count))
    assert np.ptp(list(map(len, groups))) <= 1


@pytest.mark.parametrize(("options", "copies"), [({}, 1.3), ({"pool_by": "donor"}, 0.2)])
def test_a_sparse_table_is_written_out_at_most_once(random, options, copies):
    values = sparse.random_array((2000, 4000), density=0.03, rng=random)
    values.data = np.ceil(5 * values.data)
    table = labelled(values, SparseExpression)
    tracemalloc.start()
    _, said = prepared(table, {"donor": np.arange(4000.0) % 8}, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert said["transform"] == "counts"
    assert peak < copies * 8 * 2000 * 4000


def test_a_table_too_large_to_write_out_is_refused_with_a_remedy(random):
    table = labelled(sparse.random_array((2000, 4000), density=0.03, rng=random), SparseExpression)
    with pytest.raises(gw.GenewireError, match=r"2,000 genes × 4,000 samples need .* `metacells`"):
        prepared(table, memory="50MB")
