import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import genewire as gw
from support import decided


@pytest.fixture(scope="module")
def gappy(example):
    return example.expression.mask(np.random.default_rng(0).random((600, 80)) < 0.01)


@pytest.fixture(scope="module")
def study(gappy):
    return gw.run(gappy, threads=1)


def test_threads_and_gene_order_change_not_one_bit(gappy, study):
    other = gw.run(gappy.sample(frac=1, random_state=0), threads=3)
    for table in study.tables:
        found, expected = getattr(other, table), getattr(study, table)
        pd.testing.assert_frame_equal(found.loc[expected.index], expected, check_exact=True)


@pytest.mark.parametrize("function", [gw.run, gw.find_modules, gw.associate])
def test_work_beyond_the_budget_is_refused(gappy, function):
    with pytest.raises(gw.GenewireError, match=r"600 genes needs up to .* Raise `memory`"):
        function(gappy, memory="1MB")


def test_associate_keeps_input_order_and_the_place_of_constant_genes(table):
    table = table.iloc[::-1].copy()
    table.iloc[4] = 2.5
    table.iloc[0, :2] = np.nan
    result = gw.associate(table)
    pd.testing.assert_frame_equal(
        result.matrix, table.T.corr(), check_dtype=False, check_names=False, atol=1e-6
    )
    np.testing.assert_array_equal(result.matrix, result.matrix.T)
    assert decided(result, "constant_genes") == [table.index[4]]


def test_genes_and_samples_set_aside_are_reported_and_keep_their_rows(example):
    table = example.expression.copy()
    table.iloc[0], table.iloc[1, :45], table.iloc[2:400, 70] = 0, np.nan, np.nan
    result = gw.run(table)
    assert decided(result, "constant_genes") == [table.index[0]]
    assert decided(result, "incomplete_genes") == [table.index[1]]
    assert decided(result, "incomplete_samples") == ["sample71"]
    assert result.modules["module"].head(2).tolist() == [0, 0]
    assert result.modules["kme"].isna().tolist() == [True] * 2 + [False] * 598
    assert result.eigengenes.isna().all(axis=1).tolist() == list(table.columns == "sample71")
    assert not result.edges.isin(table.index[:2].tolist()).any(axis=None)


def test_transform_follows_the_scale_of_the_values(table):
    unlogged = 3**table
    counts = unlogged.round()
    logged = {
        "none": (table, table),
        "log2": (unlogged, np.log2(unlogged + 1)),
        "counts": (counts, np.log2(counts / counts.sum() * counts.sum().mean() + 1)),
    }
    for name, (values, expected) in logged.items():
        result = gw.associate(values)
        assert decided(result, "transform") == name
        np.testing.assert_allclose(result.matrix, np.corrcoef(expected), atol=1e-6)
    untouched = gw.associate(counts, transform="none").matrix
    np.testing.assert_allclose(untouched, np.corrcoef(counts), atol=1e-6)


def test_genes_with_hardly_any_reads_make_no_edges(table):
    counts = (3**table).round()
    counts.iloc[:2] = 0
    counts.iloc[:2, 5] = 1
    result = gw.infer(counts, method="dcntc")
    assert decided(result, "undetected_genes") == counts.index[:2].tolist()
    assert result.edges["weight"].max() < 1


def test_concepts_of_given_modules_equal_those_of_found_ones(gappy, study):
    pd.testing.assert_frame_equal(gw.network_concepts(gappy).concepts, study.concepts)
    colors = study.modules["color"].sample(frac=1, random_state=0)
    given = gw.network_concepts(gappy, modules=colors[colors != "grey"]).concepts
    np.testing.assert_array_equal(given.loc[[0, "turquoise", "blue"]], study.concepts.head(3))


@settings(max_examples=100)
@given(
    values=arrays(
        float,
        st.tuples(st.integers(1, 12), st.integers(3, 9)),
        elements=st.sampled_from([0, 1, 1, 2, -3, 0.5, np.nan]),
    ),
    options=st.sampled_from([{}, {"measure": "dcor"}, {"threshold": 0.9}, {"regulators": ["G1"]}]),
)
def test_any_small_table_gives_a_result_or_a_clear_refusal(values, options):
    try:
        result = gw.run(values, genes_in="rows", **options)
    except gw.GenewireError as error:
        assert any(cause in str(error) for cause in ("too few", "no values", "no regulator"))  # noqa: PT017
        return
    assert len(result.modules) == len(values)
    assert result.edges["weight"].gt(0).all()
    assert "Modules: " in repr(result)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"power": 0}, "`power` must be a number from 1 to 30"),
        ({"power": float("nan")}, "`power` must be"),
        ({"deep_split": 1.5}, "`deep_split` must be a whole number"),
        ({"measure": "kendall"}, "`measure` must be one of 'pearson', 'spearman'"),
        ({"bins": 4}, "`bins` needs `measure=.mi-binned.`"),
        ({"memory": "lots"}, "`memory` must be a size"),
        ({"power": 6, "threshold": 0.5}, "exclude each other"),
        ({"top": 5, "all": True}, "exclude each other"),
        ({"measure": "dcor", "network_type": "signed"}, "needs a measure with a sign"),
        ({"method": "asymmetric-n"}, "needs `regulators`"),
        ({"neighbours": 3}, "`neighbours` has no meaning for auto"),
        ({"regulators": []}, "no regulator"),
        ({"example": True}, "either an expression matrix or `example=True`"),
    ],
)
def test_options_that_make_no_sense_are_refused(table, options, message):
    with pytest.raises(gw.GenewireError, match=message):
        gw.run(table, **options)


def test_options_are_visible_keywords(table):
    assert inspect.signature(gw.find_modules).parameters["deep_split"].default == 2
    assert "deep_split : a whole number, default 2\n    How readily" in gw.find_modules.__doc__
    with pytest.raises(TypeError, match="Did you mean 'neighbours'"):
        gw.infer(table, neighbors=3)


def test_the_caller_s_table_is_left_alone(table):
    values = table.to_numpy(copy=True)
    gw.run(values, genes_in="rows")
    np.testing.assert_array_equal(values, table)
    assert values.flags.writeable


def test_the_example_is_seeded():
    assert gw.example(1).expression.equals(gw.example(1).expression)
    assert not gw.example(1).expression.equals(gw.example(2).expression)


def test_help_loads_no_heavy_library():
    code = "import sys, genewire.cli.app; print({'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
