import pickle
import threading
from functools import partial
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import genewire as gw
from genewire.association.catalogue import DCOR, PEARSON
from genewire.compute.engine import Engine
from genewire.compute.resources import parse_size
from genewire.compute.stored import Spilled, Triangle
from genewire.compute.tiles import Tile, spans, upper_tiles
from support import as_triangle, correlated, tied_matrices, whole


@given(st.integers(1, 60), st.integers(1, 70))
def test_upper_tiles_hold_each_pair_once(size, step):
    seen = np.zeros((size, size))
    for tile in upper_tiles(size, step):
        seen[tile] += tile.each_pair_once(np.ones(tile.shape))
    np.testing.assert_array_equal(seen, np.triu(np.ones((size, size)), 1))


@given(tied_matrices(), st.data())
def test_any_block_of_a_triangle(matrix, data):
    ends = st.lists(st.integers(0, len(matrix)), min_size=2, max_size=2, unique=True).map(sorted)
    tile = Tile(slice(*data.draw(ends)), slice(*data.draw(ends)))
    np.testing.assert_array_equal(as_triangle(matrix).block(tile), matrix[tile])
    block = np.ones(tile.shape)
    tile.clear_diagonal(block)
    np.testing.assert_array_equal(block, 1 - np.eye(len(matrix))[tile])


@pytest.mark.parametrize("kind", [Triangle, partial(Spilled, folder=None)], ids=["memory", "disk"])
@given(matrix=tied_matrices(), height=st.integers(1, 9), width=st.integers(1, 9))
def test_a_stored_matrix(kind, matrix, height, width):
    triangle, positions = kind(len(matrix)), np.arange(len(matrix))
    junk_below = np.triu(matrix, 1) + np.tril(np.ones_like(matrix))
    for sides in product(spans(len(matrix), height), spans(len(matrix), width)):
        triangle.put(Tile(*sides), np.ascontiguousarray(junk_below[sides]))
    np.testing.assert_array_equal(triangle.block(whole(len(matrix))), matrix)
    np.testing.assert_allclose(triangle.times(1.0 * positions), matrix @ positions)
    groups = positions % 2
    np.testing.assert_allclose(triangle.group_sums(groups), np.eye(2)[groups].T @ matrix)
    np.testing.assert_array_equal(triangle.row(1), matrix[1])
    some = positions[::-2]
    np.testing.assert_array_equal(triangle.between(some, positions), matrix[some])
    np.testing.assert_array_equal(Triangle.of(triangle).values, as_triangle(matrix).values)


def test_values_come_in_order_and_items_are_drawn_lazily():
    drawn = []
    with Engine(threads=3) as engine:
        items = (drawn.append(item) or item for item in range(100))
        for position, (item, value) in enumerate(engine.map(pow, 2, items)):
            assert (item, value) == (position, 2**position)
            assert len(drawn) <= position + 7


def test_an_error_in_a_task_reaches_the_caller_and_ends_the_threads():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError), Engine(threads=2) as engine:
        list(engine.map(divmod, 1, [1, 0, 2]))
    assert threading.active_count() == before


def test_blas_is_limited_until_the_last_engine_closes():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, user_api="blas"):
        before = blas_threads()
        first, second = Engine().__enter__(), Engine().__enter__()
        first.__exit__()
        assert blas_threads() <= {1}
        second.__exit__()
        assert blas_threads() == before


def test_a_costly_matrix_is_cached_only_if_it_fits():
    values = correlated()
    with Engine(memory="100GB") as engine:
        assert isinstance(engine.cache(DCOR.prepare(values), ""), Triangle)
        assert not isinstance(engine.cache(DCOR.prepare(values), "", reserve=10**11), Triangle)
        assert not isinstance(engine.cache(PEARSON.prepare(values), ""), Triangle)


@pytest.mark.parametrize(
    ("text", "size"), [("8GB", 8 * 10**9), ("1.5 g", 15 * 10**8), ("2MiB", 2**21), (1000, 1000)]
)
def test_memory_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("measure", ["pearson", "dcor"])
def test_every_task_can_travel_to_another_process(measure, example, monkeypatch):
    """Tasks work on copies of their input, as on a cluster, and leave them unchanged."""

    def remote_map(self, task, shared, items, *limits, **where):
        task, shared = pickle.loads(pickle.dumps((task, shared)))
        for item in items:
            before = pickle.dumps(shared)
            yield item, pickle.loads(pickle.dumps(task(shared, pickle.loads(pickle.dumps(item)))))
            assert pickle.dumps(shared) == before

    table = example.expression.mask(np.random.default_rng(0).random((600, 80)) < 0.01)
    options = {
        "measure": measure,
        "regulators": example.regulators if measure == "pearson" else None,
    }
    local = gw.run(table, **options)
    monkeypatch.setattr(Engine, "map", remote_map)
    remote = gw.run(table, **options)
    assert remote.edges.equals(local.edges)
    assert remote.modules.equals(local.modules)
