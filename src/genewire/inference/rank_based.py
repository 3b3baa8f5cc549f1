"""Symmetric-N and Asymmetric-N (Chen, Larsen, Almasri and Dai 2008).

Each gene keeps its N strongest partners, and two genes are linked when each keeps the other. One
pass over the upper tiles fills a heap of partners per gene.
"""

from typing import NamedTuple

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.inference.edges import Edges, key_of, pair_codes, partner_of, strength_of, value_of
from genewire.inference.problem import ABOVE_ZERO, MeasuredPairs, Problem
from genewire.model.arrays import Floats32, Ints

_NEIGHBOURS = 5
_REGULATOR_FACTOR = 2
"""Both were chosen by measurement: see docs/methods.md."""

_BYTES_PER_PARTNER = 80


def symmetric_n(problem: Problem) -> Edges:
    return _link(problem, _usual_sizes(problem))


def asymmetric_n(problem: Problem) -> Edges:
    options, sizes = problem.options, _usual_sizes(problem)
    kept = options.regulator_neighbours or _REGULATOR_FACTOR * (options.neighbours or _NEIGHBOURS)
    sizes[problem.is_regulator] = kept = min(kept, len(sizes) - 1)
    message = f"A regulator keeps {kept:,}."
    problem.journal.decide("regulator_neighbours", kept, message, "--regulator-neighbours")
    return _link(problem, sizes)


def _usual_sizes(problem: Problem) -> Ints:
    kept = min(problem.options.neighbours or _NEIGHBOURS, len(problem.values) - 1)
    message = f"Each gene keeps its {kept:,} strongest partners."
    problem.journal.decide("neighbours", kept, message, "--neighbours")
    return np.full(len(problem.values), kept)


def _link(problem: Problem, sizes: Ints) -> Edges:
    pairs, lagged = MeasuredPairs(problem), problem.time_series.lag > 0
    sizes = np.where(problem.neighbourhoods > 0, problem.neighbourhoods, sizes)
    genes, values, ranks = mutual_rank(pairs.matrix, sizes, problem.engine, lagged)
    rule = problem.options.direction or ("lag" if lagged else "regulators")
    # A source has the larger lagged value, or ranks its target lower than the target ranks it.
    claims = ranks if rule == "ranks" else np.abs(values)
    source = claims.argmax(axis=0), np.arange(genes.shape[1])
    target = 1 - source[0], source[1]
    leads = (claims[source] > claims[target]) & (rule != "regulators")
    return pairs.edges(genes[source], genes[target], values[source], leads)


class MutualPairs(NamedTuple):
    """Each array is 2 × pairs: both genes, and the entry that each has for the other.

    A rank is the number of the gene's partners that are strictly stronger.
    """

    genes: Ints
    values: Floats32
    ranks: Ints


def mutual_rank(
    matrix: TiledMatrix, neighbours: Ints, engine: Engine, lagged: bool = False
) -> MutualPairs:
    """Gene i keeps the ``neighbours[i]`` strongest entries of its row."""
    sizes = np.minimum(neighbours, matrix.size - 1)
    starts = np.concatenate([[0], np.cumsum(sizes)])
    engine.require(_BYTES_PER_PARTNER * int(starts[-1]), f"Keeping {starts[-1]:,} neighbours")
    heaps = np.zeros(starts[-1], np.int64)

    def floors(genes: slice) -> Floats32:
        return np.maximum(strength_of(heaps[starts[genes]]), ABOVE_ZERO)

    # Each task is told the weakest partner kept so far, and returns only those that may beat it.
    work = ((tile, floors(tile.rows), floors(tile.cols)) for tile in engine.tiles(matrix.size))
    results = engine.map(_candidates, (matrix, lagged), work)
    for _, (genes, offers) in engine.track(results, engine.count_tiles(matrix.size), "Ranking"):
        _offer(heaps, starts, genes, offers)
    return _mutual(np.repeat(np.arange(matrix.size), sizes)[heaps > 0], heaps[heaps > 0])


def _mutual(genes: Ints, kept: Ints) -> MutualPairs:
    partners = partner_of(kept)
    pairs = pair_codes(genes, partners)
    order = np.argsort(pairs)
    twice = np.flatnonzero(np.diff(pairs[order]) == 0)
    both = np.sort([order[twice], order[twice + 1]], axis=0)
    by_strength = (genes + 1 << 32) - (kept >> 32)
    stronger = np.searchsorted(np.sort(by_strength), by_strength[both])
    ranks = stronger - np.searchsorted(genes, genes[both])
    return MutualPairs(genes[both], value_of(kept[both]), ranks)


def _candidates(
    shared: tuple[TiledMatrix, bool], work: tuple[Tile, Floats32, Floats32]
) -> tuple[Ints, Ints]:
    """Genes, and the key of a partner that each might keep."""
    (matrix, lagged), (tile, row_floors, col_floors) = shared, work
    for_rows = for_cols = tile.each_pair_once(matrix.block(tile))
    if lagged:
        for_cols = tile.each_pair_once(matrix.block(Tile(tile.cols, tile.rows)).T)
    rows, cols = _places_reaching(for_rows, row_floors, np.zeros_like(col_floors))
    offers = key_of(for_rows[rows, cols], cols + tile.cols.start)
    more_rows, more_cols = _places_reaching(for_cols, np.zeros_like(row_floors), col_floors)
    more_offers = key_of(for_cols[more_rows, more_cols], more_rows + tile.rows.start)
    genes = rows + tile.rows.start, more_cols + tile.cols.start
    return np.concatenate(genes), np.concatenate([offers, more_offers])


@kernel
def _places_reaching(
    block: Floats32, row_floors: Floats32, col_floors: Floats32
) -> tuple[Ints, Ints]:
    """The entries that reach both of their floors. Most rows have none, which is quick to see."""
    counts = np.zeros(len(block), np.int32)
    for i in range(len(block)):
        row, floor, count = block[i], row_floors[i], np.int32(0)
        for j in range(len(row)):
            count += np.int32(abs(row[j]) >= max(floor, col_floors[j]))
        counts[i] = count
    cols, filled = np.empty(counts.sum() + 1, np.int64), 0
    for i in range(len(block)):
        for j in range(len(col_floors) if counts[i] else 0):
            cols[filled] = j
            filled += abs(block[i, j]) >= max(row_floors[i], col_floors[j])
    return np.repeat(np.arange(len(block)), counts), cols[:filled]


@kernel
def _offer(heaps: Ints, starts: Ints, genes: Ints, offers: Ints) -> None:
    """Let each offered key replace the smallest in its gene's min-heap, if it is larger."""
    for offer in range(len(genes)):
        key, root = offers[offer], starts[genes[offer]]
        if key <= heaps[root]:
            continue
        size, hole = starts[genes[offer] + 1] - root, 0
        while 2 * hole + 1 < size:
            child = 2 * hole + 1
            if child + 1 < size and heaps[root + child + 1] < heaps[root + child]:
                child += 1
            if heaps[root + child] >= key:
                break
            heaps[root + hole] = heaps[root + child]
            hole = child
        heaps[root + hole] = key
