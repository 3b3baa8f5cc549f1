"""The methods that weigh a pair against third genes, and so hold the measure whole.

ARACNE (Margolin et al. 2006): a pair goes if a third gene is more strongly associated with both.

For each gene, third genes are tried from its strongest partner down, and a pair leaves the search
as soon as it is settled. Most are settled by the first few, so the work is close to n², not n³.

MRNET (Meyer et al. 2007): each gene picks partners by relevance less mean redundancy.

A pair scores the larger of its two picks. Picking goes on while scores are positive, which takes
about n/3 picks of n steps for each gene. Under a cut, a gene stops as soon as no later pick can
pass it, and a first round of a few picks finds out how high the cut must be.
"""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.gathering import leading_rows
from genewire.compute.jit import kernel
from genewire.compute.tiles import TiledMatrix, spans
from genewire.inference.edges import Edges, pair_codes
from genewire.inference.problem import Cut, MeasuredPairs, Problem, Scored, select
from genewire.model.arrays import Floats32, Ints
from genewire.model.messages import counted

_SPARE_PICKS = 8
_MARGIN = 1.001
"""Keeps rounding from ending a search too soon."""


def solve_aracne(problem: Problem) -> Edges:
    pairs, cut = (
        MeasuredPairs(problem, regulators_first=True),
        problem.cut(cuts_itself=True),
    )
    panel = source_panel(pairs.matrix, pairs.sources, problem.engine)
    return pairs.edges(*aracne(panel, problem.options.tolerance or 0, cut, problem.engine))


def aracne(panel: Floats32, tolerance: float, cut: Cut, engine: Engine) -> Scored:
    """The pairs that no source exceeds, with both of their genes, by more than `tolerance`."""
    parts = panel_batches(len(panel), panel.shape[1], engine)
    return select(_survivors, (panel, float(tolerance)), parts, cut, engine, "ARACNE")


def _survivors(shared: tuple[Floats32, float], work: tuple[slice, float]) -> Scored:
    (panel, tolerance), (rows, floor) = shared, work
    thirds = np.argsort(-np.abs(panel[rows, : len(panel)]), axis=1)
    kept = np.zeros_like(panel[rows])
    _keep_direct_pairs(panel, rows.start, thirds, tolerance, floor, kept)
    return Scored.within(kept, rows.start, 0, floor)


@kernel
def _keep_direct_pairs(
    panel: Floats32, top: int, thirds: Ints, tolerance: float, floor: float, kept: Floats32
) -> None:
    unsettled = np.empty(panel.shape[1], np.uint32)
    for position in range(len(kept)):
        row, count = panel[top + position], 0
        for other in range(top + position + 1, len(row)):
            unsettled[count] = other
            count += abs(row[other]) >= floor
        # The gene itself is among the thirds with strength 0, which settles all that remain.
        for third in thirds[position]:
            to_gene, to_others, remaining = abs(row[third]), panel[third], 0
            for partner in unsettled[:count]:
                needed = abs(row[partner]) + tolerance
                if to_gene <= needed:
                    kept[position, partner] = row[partner]
                else:
                    unsettled[remaining] = partner
                    remaining += abs(to_others[partner]) <= needed
            count = remaining
            if count == 0:
                break


def source_panel(measure: TiledMatrix, sources: int, engine: Engine) -> Floats32:
    """The first `sources` rows: exactly symmetric where square, with a zero diagonal."""
    purpose = f"Comparing {counted(sources, 'gene')} with {measure.size:,}"
    engine.require(4 * sources * measure.size, purpose)
    return leading_rows(measure, sources, engine, "Measuring pairs")


def panel_batches(genes: int, width: int, engine: Engine) -> list[slice]:
    """Runs of genes whose rows, `width` long, together take about as much memory as a tile."""
    return spans(genes, max(1, engine.tile_size**2 // width))


def solve_mrnet(problem: Problem) -> Edges:
    pairs, cut = MeasuredPairs(problem, regulators_first=True), problem.cut()
    panel = source_panel(pairs.matrix, pairs.sources, problem.engine)
    return pairs.edges(*mrnet(panel, cut, problem.engine)).at_most(cut.most)


def mrnet(panel: Floats32, cut: Cut, engine: Engine) -> Scored:
    """At least the pairs that pass the cut, where only sources can be picked."""
    sources, genes = panel.shape
    parts = panel_batches(genes, sources, engine)

    def search(most_picks: int, floor: float, label: str) -> Scored:
        with_repeats = cut._replace(floor=floor).for_both()
        picks = select(_picks, (panel, most_picks), parts, with_repeats, engine, label)
        return _larger_of_each_pair(picks)

    floor = cut.floor
    if cut.most and (few := 2 * cut.most // genes + _SPARE_PICKS) < sources / 8:
        early = np.abs(search(few, floor, "MRNET: first picks").scores)
        floor = float(np.sort(early)[-cut.most]) if len(early) >= cut.most else floor
    return search(sources, floor, "MRNET")


def _larger_of_each_pair(picks: Scored) -> Scored:
    pairs, pair = np.unique(pair_codes(picks.rows, picks.cols), return_inverse=True)
    larger = np.zeros(len(pairs), np.float32)
    np.maximum.at(larger, pair, np.abs(picks.scores))
    larger[pair] = np.copysign(larger[pair], picks.scores)
    return Scored(pairs >> 32, pairs & 0xFFFFFFFF, larger)


def _picks(shared: tuple[Floats32, int], work: tuple[slice, float]) -> Scored:
    (panel, most_picks), (targets, floor) = shared, work
    signed = np.ascontiguousarray(panel[:, targets].T)
    relevance, scores = np.abs(signed), np.zeros_like(signed)
    order = np.argsort(-relevance, axis=1)
    np.fill_diagonal(relevance[:, targets], -np.inf)
    _pick_for_each(panel, relevance, order, most_picks, floor, scores)
    return Scored.within(np.copysign(scores, signed), targets.start, 0, floor)


@kernel
def _pick_for_each(
    panel: Floats32,
    relevances: Floats32,
    order: Ints,
    most_picks: int,
    floor: float,
    scores: Floats32,
) -> None:
    """Fill `scores`. A source that is picked gets the relevance −∞."""
    redundancy, merits = np.empty(len(panel), np.float32), np.empty(len(panel), np.float32)
    nothing = np.zeros(len(panel), np.float32)
    for target in range(len(scores)):
        relevance, latest, next_check = relevances[target], nothing, 1
        redundancy[:] = 0
        for picked in range(most_picks):
            best = _next_pick(relevance, redundancy, latest, max(1, picked), merits)
            if best < 0:
                break
            score = merits[best] / max(1, picked)
            if picked == next_check:
                if score < floor and _is_hopeless(relevance, order[target], score, picked, floor):
                    break
                next_check += 1 + picked // 8
            scores[target, best], relevance[best], latest = score, -np.inf, panel[best]


@kernel
def _next_pick(
    relevance: Floats32, redundancy: Floats32, latest: Floats32, picks: int, merits: Floats32
) -> int:
    """Add the latest pick's row, and find the first source of the highest merit; −1 if negative.

    A merit is a score times the number of picks, which needs no division. Compared as integers, the
    search vectorises, and hides behind the wait for the row to arrive from memory.
    """
    times, largest = np.float32(picks), np.int32(-1)
    for source in range(len(merits)):
        total = redundancy[source] + abs(latest[source])
        merit = np.float32(times * relevance[source] - total)
        redundancy[source], merits[source] = total, merit
        largest = max(largest, merit.view(np.int32))
    bits, none = merits.view(np.int32), np.int32(len(merits))
    first = none
    for source in range(len(bits)):
        first = min(first, np.int32(source) if bits[source] == largest else none)
    return -1 if largest < 0 else int(first)


@kernel
def _is_hopeless(relevance: Floats32, order: Ints, score: float, picked: int, floor: float) -> bool:
    """Whether no later pick can score `floor`, given that the best score now is `score`.

    Let h sources be more relevant than a level b ≥ `score`, the first with relevance r. Only they
    can score above b, so that happens at most h times in a row. Summed redundancy never falls, so
    over those h picks no score climbs from b to more than b + (r − b) h / (picked + h).
    """
    highest, above = -1.0, 0
    for source in order:
        if relevance[source] >= 0:
            highest, level = max(highest, relevance[source]), max(score, relevance[source])
            if level + (highest - level) * above / (picked + above) < floor / _MARGIN:
                return True
            if level == score:
                break
            above += 1
    return False
