"""The relevance network (Butte and Kohane 2000), and CLR (Faith et al. 2007), which refines it.

The first keeps the pairs with the largest measure. The second sets each pair's measure against the
background of both of its genes first.
"""

from dataclasses import dataclass

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.tiles import Derived, Margins, Tile, TiledMatrix
from genewire.inference.edges import Edges
from genewire.inference.problem import Cut, MeasuredPairs, Problem, Scored, select
from genewire.model.arrays import Floats, Floats32

_ROUNDING = 1e-14
"""A variance below this share of the mean square is none."""


def relevance_network(problem: Problem) -> Edges:
    """Under a lag, each order of a pair is an edge of its own, from the gene that leads."""
    pairs, cut = MeasuredPairs(problem, regulators_first=True), problem.cut()
    lagged = problem.time_series.lag > 0
    found = strongest_pairs(pairs.matrix, pairs.sources, cut, problem.engine, lagged)
    return pairs.edges(*found, leads=lagged).at_most(cut.most)


def strongest_pairs(
    matrix: TiledMatrix, sources: int, cut: Cut, engine: Engine, ordered: bool = False
) -> Scored:
    """The best entries in the first `sources` rows; unless `ordered`, those above the diagonal."""
    whole = Tile(slice(0, matrix.size), slice(0, matrix.size))
    tiles = whole.split(engine.tile_size) if ordered else engine.tiles(matrix.size)
    tiles = [tile for tile in tiles if tile.rows.start < sources]
    return select(_passing, (matrix, sources, ordered), tiles, cut, engine, "Ranking pairs")


def _passing(shared: tuple[TiledMatrix, int, bool], work: tuple[Tile, float]) -> Scored:
    (matrix, sources, ordered), (tile, floor) = shared, work
    block = matrix.block(tile)
    tile.clear_diagonal(block)
    block = block if ordered else tile.each_pair_once(block)
    return Scored.within(
        block[: sources - tile.rows.start], tile.rows.start, tile.cols.start, floor
    )


def clr(problem: Problem) -> Edges:
    pairs, cut, engine = (
        MeasuredPairs(problem, regulators_first=True),
        problem.cut(),
        problem.engine,
    )
    scores = context_scores(engine.cache(pairs.matrix, "Measuring pairs"), engine)
    return pairs.edges(*strongest_pairs(scores, pairs.sources, cut, engine)).at_most(cut.most)


@dataclass(frozen=True)
class _ContextScores(Derived):
    mean: Floats
    inverse_spread: Floats

    costly = True

    def block(self, tile: Tile) -> Floats32:
        values = self.matrix.block(tile)
        strengths = np.abs(values)
        squares = self._squared_z(strengths, tile.cols) + self._squared_z(strengths.T, tile.rows).T
        scores: Floats32 = np.copysign(np.sqrt(squares, dtype=np.float32), values)
        return scores

    def _squared_z(self, strengths: Floats32, cols: slice) -> Floats:
        z = strengths - self.mean[cols]
        z *= self.inverse_spread[cols]
        return np.square(np.maximum(z, 0, out=z), out=z)


def context_scores(measure: TiledMatrix, engine: Engine) -> TiledMatrix:
    """√(zᵢ² + zⱼ²) with the measure's sign, where z is a positive z-score within a gene's row."""
    moments = engine.row_sums(_moments, measure, measure.size, "CLR: background")
    partners = measure.size - 1
    mean, mean_square = moments / partners
    variance = (mean_square - mean**2) * partners / max(1, partners - 1)
    variance[variance <= _ROUNDING * mean_square] = np.inf
    return _ContextScores(measure, mean, 1 / np.sqrt(variance))


def _moments(measure: TiledMatrix, tile: Tile) -> Margins:
    strengths = np.abs(tile.each_pair_once(measure.block(tile)), dtype=np.float64)
    powers = strengths, strengths**2
    return [power.sum(axis=1) for power in powers], [power.sum(axis=0) for power in powers]
