"""The relevance network (Butte and Kohane 2000): the pairs with the largest measure."""

from genewire.compute.engine import Engine
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.inference.edges import Edges
from genewire.inference.pairs import Pairs
from genewire.inference.problem import Problem
from genewire.inference.selection import Cut, Scored, choose_cut, select


def solve(problem: Problem) -> Edges:
    """Under a lag, each order of a pair is an edge of its own, from the gene that leads."""
    pairs, cut = Pairs(problem, regulators_first=True), choose_cut(problem)
    lagged = problem.options.lag > 0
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
