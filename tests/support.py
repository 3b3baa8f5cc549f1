"""Test data, and conversions between dense and tiled matrices."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genewire.compute.stored import Triangle
from genewire.compute.tiles import Tile
from genewire.modules.tree_cut import dynamic_cuts
from genewire.validation.metrics import Ranking

FIXTURES = Path(__file__).parent / "fixtures"


def whole(size):
    return Tile(slice(0, size), slice(0, size))


def as_triangle(matrix):
    triangle = Triangle(len(matrix))
    triangle.put(whole(len(matrix)), np.asarray(matrix, np.float32))
    return triangle


def as_dense(matrix, engine):
    return engine.store(matrix, "").block(whole(matrix.size))


def symmetric(matrix):
    return np.triu(matrix, 1) + np.triu(matrix, 1).T


def correlated(genes=40, samples=25, gaps=0.0, seed=0):
    random = np.random.default_rng(seed)
    values = random.normal(size=(genes, 3)) @ random.normal(size=(3, samples))
    values += random.normal(size=values.shape) + random.uniform(0, 20, (genes, 1))
    values[random.random(values.shape) < gaps] = np.nan
    return values


@st.composite
def tied_matrices(draw, lowest=-8):
    """Symmetric float32 matrices in eighths, so full of exact ties and zeros."""
    size = draw(st.integers(2, 24))
    eighths = draw(
        arrays(np.int8, (size, size), elements=st.integers(lowest, 8), fill=st.nothing())
    )
    return symmetric(eighths / np.float32(8))


def read_tsv(path, **options):
    return pd.read_csv(path, sep="\t", **({"index_col": 0} | options))


def same_partition(first, second):
    """Whether two labellings differ at most in how their modules are numbered."""
    pairs = set(zip(first, second, strict=True))
    one_to_one = len(pairs) == len(set(first)) == len(set(second))
    return one_to_one and all((a == 0) == (b == 0) for a, b in pairs)


def decided(result, topic):
    return next(d.value for d in result.record.decisions if d.topic == topic)


def score_pairs(weights, is_true):
    """The metrics when every scored pair is given. Those of weight 0 count as not listed."""
    listed = weights != 0
    return Ranking.of(weights[listed], is_true[listed], int(is_true.sum()), is_true.size).metrics()


def assert_same_result(loaded, result):
    assert type(loaded) is type(result)
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(getattr(loaded, name), table, check_exact=True)
    for name in result.value_names():
        np.testing.assert_equal(getattr(loaded, name), getattr(result, name))
    assert loaded.record.seconds.keys() == {*result.record.seconds, "writing"}
    assert replace(loaded.record, seconds={}) == replace(result.record, seconds={})


def assert_concepts_match(ours, theirs, columns):
    """Compare every column that both have; `columns` is how many that must be."""
    theirs.columns = (
        theirs.columns.str.lower().str.replace(".", "_").str.replace("meanconf", "mean_conf")
    ).str.replace("(mean)?clustercoef", "clustering", regex=True)
    shared = theirs.columns.intersection(ours.columns)
    assert len(shared) == columns
    np.testing.assert_allclose(ours.loc[theirs.index, shared], theirs[shared], rtol=0, atol=1e-4)


def dynamic_cut(tree, similarity, options):
    return dynamic_cuts(tree, similarity, options, [options.deep_split])[0]


def with_tables(result, **tables):
    """The result with other tables, in whichever part holds each."""
    own, _, parts = result.layout()
    changed = {name: with_tables(getattr(result, name), **tables) for name in parts}
    return replace(result, **changed, **{name: tables[name] for name in own if name in tables})
