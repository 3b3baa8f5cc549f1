"""Keeping the best of a stream of scored pairs, in memory that grows only with what is kept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from genewire.compute.engine import Engine
from genewire.inference.edges import Edges
from genewire.inference.keys import pair_codes
from genewire.inference.problem import Problem
from genewire.model.arrays import Ints, Singles
from genewire.model.wording import counted

Shared = TypeVar("Shared")
Part = TypeVar("Part")

ABOVE_ZERO = np.finfo(np.float32).tiny

_BYTES_PER_EDGE = 160
"""Up to the finished table."""


class Scored(NamedTuple):
    """Entries of a matrix. A score's magnitude ranks it."""

    rows: Ints
    cols: Ints
    scores: Singles

    @classmethod
    def within(cls, block: Singles, top: int, left: int, floor: float) -> "Scored":
        """The entries of a block that reach `floor`."""
        rows, cols = np.divmod(np.flatnonzero(np.abs(block) >= floor), block.shape[1])
        return cls(rows + top, cols + left, block[rows, cols])

    @classmethod
    def joined(cls, parts: Sequence["Scored"]) -> "Scored":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Cut(NamedTuple):
    """Keep the `most` best entries of at least `floor`, and any that tie with the last."""

    most: int | None
    floor: float


def choose_cut(problem: Problem, cuts_itself: bool = False) -> Cut:
    """The user's cut or else, for a method that scores most pairs, one edge per gene."""
    options, most = problem.options, problem.options.top
    if not (most or options.all or options.edge_threshold is not None or cuts_itself):
        most = len(problem.values)
        message = f"Kept the best {counted(most, 'edge')}, as many as there are genes."
        problem.journal.decide("edge_cut", most, message, "--top, --all")
    return Cut(most, float(max(ABOVE_ZERO, np.float32(options.edge_threshold or 0))))


def select(
    task: Callable[[Shared, tuple[Part, float]], Scored],
    shared: Shared,
    parts: Sequence[Part],
    cut: Cut,
    engine: Engine,
    label: str,
) -> Scored:
    """The entries that pass the cut. Each task is told the score that is still worth returning."""
    held: list[Scored] = []
    count, floor = 0, cut.floor
    results = engine.map(task, shared, ((part, floor) for part in parts))
    for _, found in engine.track(results, len(parts), label):
        held.append(found)
        count += len(found.scores)
        if cut.most is not None and count > 2 * cut.most:
            held = [best := _strongest(Scored.joined(held), cut.most)]
            count, floor = len(best.scores), float(np.abs(best.scores).min())
        engine.require(_BYTES_PER_EDGE * count, f"Keeping {counted(count, 'edge')} or more")
    return _strongest(Scored.joined(held), cut.most)


def _strongest(entries: Scored, most: int | None) -> Scored:
    if most is None or len(entries.scores) <= most:
        return entries
    strengths = np.abs(entries.scores)
    kept = strengths >= np.partition(strengths, -most)[-most]
    return Scored(entries.rows[kept], entries.cols[kept], entries.scores[kept])


def candidates(problem: Problem) -> Ints:
    return np.flatnonzero(problem.can_regulate)


def room_for_both(cut: Cut) -> Cut:
    """The cut that holds the best pairs even if each comes in both orientations."""
    return Cut(cut.most and 2 * cut.most, cut.floor)


def finish(edges: Edges, cut: Cut, problem: Problem) -> Edges:
    """The best edges, directed also where a regulator meets a gene that is none.

    A pair keeps its weaker orientation only if both are directed, or under ``--all``.
    """
    listed = problem.is_regulator
    edges = replace(edges, directed=edges.directed | (listed[edges.source] & ~listed[edges.target]))
    if problem.options.all:
        return edges
    pairs = pair_codes(edges.source, edges.target)
    order = np.lexsort((edges.source, -edges.weight, pairs))
    pairs, directed = pairs[order], edges.directed[order]
    is_spare = np.zeros(len(edges), bool)
    is_spare[1:] = (pairs[1:] == pairs[:-1]) & ~(directed[1:] & directed[:-1])
    return edges.take(order[~is_spare]).best(cut.most)
