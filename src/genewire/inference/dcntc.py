"""DCNTC (Algorithms 14(2):61, 2021): each gene links to its best more central partner.

LDCNET is the same rule on mutual information. The steps follow the paper's text, in five
passes over the tiles and with memory linear in genes.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.gathering import high_digit_counts, magnitudes, values_at_ranks
from genewire.compute.tiles import Margins, Tile, TiledMatrix
from genewire.inference.edges import Edges, key_of, partner_of, strength_of, value_of
from genewire.inference.problem import MeasuredPairs, Problem, Scored
from genewire.model.arrays import Floats, Floats32, Ints, Mask

_ALPHA = 0.2
_BIN_EDGES = np.arange(10, dtype=np.float32) / np.float32(10)


class Cuts(NamedTuple):
    """Pairs below `theta` are ignored; pairs of at least `neighbour_cut` (d_c) are neighbours."""

    theta: float
    neighbour_cut: float


def solve(problem: Problem) -> Edges:
    pairs, options, engine = MeasuredPairs(problem), problem.options, problem.engine
    alpha = _ALPHA if options.alpha is None else options.alpha
    measure = engine.cache(pairs.matrix, "Measuring pairs")
    links, cuts = dcntc(measure, options.edge_threshold, alpha, problem.can_regulate, engine)
    theta, cut = (round(value, 6) for value in cuts)
    problem.journal.decide(
        "theta", theta, f"Pairs below {theta:g} are ignored.", "--edge-threshold"
    )
    message = f"Pairs of {cut:.3g} or more, the top {alpha:.0%} of the rest, decide centrality."
    problem.journal.decide("neighbour_cut", cut, message, "--alpha")
    return pairs.edges(*links)


def dcntc(
    measure: TiledMatrix, theta: float | None, alpha: float, can_regulate: Mask, engine: Engine
) -> tuple[Scored, Cuts]:
    """A forest of at most n − 1 edges, and the cuts that gave it."""
    cuts = _find_cuts(measure, theta, alpha, engine)
    # The other genes share the last place, so that none of them comes before another.
    place = np.where(can_regulate, _places_by_centrality(measure, cuts, engine), measure.size)
    best = np.zeros(measure.size, np.int64)
    for tile, (for_rows, for_cols) in engine.sweep(
        _best_earlier_partners, (measure, place), measure.size, "DCNTC: linking"
    ):
        best[tile.rows] = np.maximum(best[tile.rows], for_rows)
        best[tile.cols] = np.maximum(best[tile.cols], for_cols)
    strength = strength_of(best)
    linked = np.flatnonzero((strength > 0) & (strength >= cuts.theta))
    return Scored(partner_of(best[linked]), linked, value_of(best[linked])), cuts


def _find_cuts(measure: TiledMatrix, theta: float | None, alpha: float, engine: Engine) -> Cuts:
    """θ is the lower edge of the fullest bin; d_c leaves a share α of the rest above it."""
    edges = _BIN_EDGES if theta is None else np.array([theta], np.float32)
    sweep = engine.sweep(_histograms, (measure, edges), measure.size, "DCNTC: histogram")
    counts: Ints = reduce(np.add, (found for _, found in sweep))
    at_least, by_digit = np.split(counts, [len(edges)])
    fullest = int(np.argmax(-np.diff(at_least, append=0)))
    theta, surviving = float(edges[fullest]), min(at_least[fullest], by_digit.sum())
    if surviving == 0:
        return Cuts(theta, 1.0)
    rank = max(1, round(alpha * surviving))
    return Cuts(theta, *values_at_ranks(measure, by_digit, [rank], engine, "DCNTC: quantile"))


def _places_by_centrality(measure: TiledMatrix, cuts: Cuts, engine: Engine) -> Ints:
    """Each gene's place by falling degree, neighbours' degree and strength, then by position."""
    ones = np.ones(measure.size)
    degree, strength = _sum_over_neighbours(measure, cuts, ones, engine, "DCNTC: degrees")
    second_degree, _ = _sum_over_neighbours(measure, cuts, degree, engine, "DCNTC: centrality")
    return np.argsort(np.lexsort((-strength, -second_degree, -degree)))


def _sum_over_neighbours(
    measure: TiledMatrix, cuts: Cuts, weights: Floats, engine: Engine, label: str
) -> Floats:
    """Two rows: each gene's neighbours' summed weights, and its own summed strength."""
    return engine.row_sums(_neighbour_margins, (measure, cuts, weights), measure.size, label)


def _histograms(shared: tuple[TiledMatrix, Floats32], tile: Tile) -> Ints:
    """How many pairs reach each edge, followed by their `high_digit_counts`."""
    measure, edges = shared
    pairs = magnitudes(measure, tile)
    return np.append([np.count_nonzero(pairs >= edge) for edge in edges], high_digit_counts(pairs))


def _neighbour_margins(shared: tuple[TiledMatrix, Cuts, Floats], tile: Tile) -> Margins:
    measure, cuts, weights = shared
    strengths = tile.each_pair_once(np.abs(measure.block(tile)))
    # These sums are exact in float64, so that genes which tie in theory tie in fact.
    neighbours = (strengths >= cuts.neighbour_cut).astype(np.float64)
    surviving = (strengths * (strengths >= cuts.theta)).astype(np.float64)
    return (
        [neighbours @ weights[tile.cols], surviving.sum(axis=1)],
        [weights[tile.rows] @ neighbours, surviving.sum(axis=0)],
    )


def _best_earlier_partners(shared: tuple[TiledMatrix, Ints], tile: Tile) -> tuple[Ints, Ints]:
    """For the rows and for the columns, the key of the best partner with an earlier place."""
    measure, place = shared
    block = tile.each_pair_once(measure.block(tile))
    rows, cols = place[tile.rows, None], place[tile.cols]
    return (
        _best_of_each_row(block * (cols < rows), tile.cols.start),
        _best_of_each_row((block * (rows < cols)).T, tile.rows.start),
    )


def _best_of_each_row(block: Floats32, first_partner: int) -> Ints:
    best = np.abs(block).argmax(axis=1)
    return key_of(block[np.arange(len(block)), best], first_partner + best)
