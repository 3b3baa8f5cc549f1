"""What an edge method is given, and the steps that the methods share: measuring and selecting.

The best of a stream of scored pairs are kept in memory that grows only with what is kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genewire.association.catalogue import Measure
from genewire.association.options import TimeOptions
from genewire.association.ranks import spearman_signs
from genewire.association.timeline import Lagged, Profiles, Steps, Timeline
from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix
from genewire.compute.workspace import digest
from genewire.inference.edges import Edges, pair_codes
from genewire.inference.options import EdgeOptions
from genewire.model.arrays import Floats, Floats32, Ints, Mask
from genewire.model.messages import Journal, counted

ABOVE_ZERO = np.finfo(np.float32).tiny

_BYTES_PER_EDGE = 160
"""Up to the finished table."""


class Cut(NamedTuple):
    """Keep the `most` best entries of at least `floor`, and any that tie with the last."""

    most: int | None
    floor: float

    def for_both(self) -> Cut:
        """The cut that holds the best pairs even if each comes in both orientations."""
        return Cut(self.most and 2 * self.most, self.floor)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The prepared data, with genes and samples as positions.

    Attributes
    ----------
    values
        Genes × samples; NaN where missing.
    is_regulator
        By gene; all False without a list.
    perturbed
        Genes, and for each a sample in which it was knocked out or down; empty without a list.
    neighbourhoods
        By gene, how many partners the user wants it to keep; 0 where that was not said.
    timeline
        Has no steps if the order of the samples is not known.
    measure
        For the methods that take one.
    """

    values: Floats
    is_regulator: Mask
    perturbed: tuple[Ints, Ints]
    neighbourhoods: Ints
    timeline: Timeline
    measure: Measure
    options: EdgeOptions
    time_series: TimeOptions
    engine: Engine
    journal: Journal

    @property
    def can_regulate(self) -> Mask:
        """By gene: those listed or, without a list, all."""
        return self.is_regulator | ~self.is_regulator.any()

    @property
    def sources(self) -> int:
        return int(self.can_regulate.sum())

    @property
    def steps(self) -> Steps:
        """The consecutive time points."""
        return self.timeline.steps()

    def cut(self, cuts_itself: bool = False) -> Cut:
        """The user's cut or else, for a method that scores most pairs, one edge per gene."""
        options, most = self.options, self.options.top
        if not (most or options.all or options.edge_threshold is not None or cuts_itself):
            most = len(self.values)
            message = f"Kept the best {counted(most, 'edge')}, as many as there are genes."
            self.journal.decide("edge_cut", most, message, "--top, --all")
        return Cut(most, float(max(ABOVE_ZERO, np.float32(options.edge_threshold or 0))))

    def finish(self, edges: Edges, cut: Cut) -> Edges:
        """The best edges, directed also where a regulator meets a gene that is none.

        A pair keeps its weaker orientation only if both are directed, or under ``--all``.
        """
        listed = self.is_regulator
        edges = replace(
            edges, directed=edges.directed | (listed[edges.source] & ~listed[edges.target])
        )
        if self.options.all:
            return edges
        pairs = pair_codes(edges.source, edges.target)
        order = np.lexsort((edges.source, -edges.weight, pairs))
        pairs, directed = pairs[order], edges.directed[order]
        is_spare = np.zeros(len(edges), bool)
        is_spare[1:] = (pairs[1:] == pairs[:-1]) & ~(directed[1:] & directed[:-1])
        return edges.take(order[~is_spare]).best(cut.most)

    def fingerprint(self) -> str:
        """A digest of everything that the edges depend on. The lists count by what they matched."""
        options = self.options.by_name().values()
        settings = [each.value for each in options if each.types[0] is not Path]
        settings += [*self.time_series.values(), *self.measure.settings]
        lists = self.is_regulator, *self.perturbed, self.neighbourhoods, self.timeline.following
        return digest([*settings, self.values.shape], [self.values, *lists])


class MeasuredPairs:
    """The measure between all genes.

    With `regulators_first`, the listed regulators are moved to the front of `matrix`, where they
    are its first `sources` genes. Without a list, every gene is a source.
    """

    def __init__(self, problem: Problem, regulators_first: bool = False) -> None:
        self._problem, options, values = problem, problem.time_series, problem.values
        self._genes, self.sources = np.arange(len(values)), len(values)
        if regulators_first and problem.sources < len(values):
            self._genes = np.argsort(~problem.can_regulate, kind="stable")
            self.sources, values = problem.sources, values[self._genes]
        self._profiles = Profiles.of(values, problem.timeline, options.segments, options.lag)
        matrix = problem.measure.prepare(self._profiles.values)
        self.matrix: TiledMatrix = Lagged(matrix) if options.lag else matrix

    def edges(self, rows: Ints, cols: Ints, scores: Floats32, leads: Mask | bool = False) -> Edges:
        """The edges for these entries, whose `scores` carry the measure's sign if it has one.

        An edge between a regulator and another gene points away from the regulator. Any other
        points from its row to its column where `leads`, else it is undirected, lower gene first.
        """
        if self._problem.measure.signed:
            signs = np.sign(scores).astype(np.int64)
        else:
            signs = spearman_signs(self._profiles.values, rows, cols + self._profiles.offset)
        first, second = self._genes[rows], self._genes[cols]
        is_regulator = self._problem.is_regulator
        by_list = is_regulator[first] != is_regulator[second]
        turn = np.where(by_list, is_regulator[second], np.logical_not(leads) & (first > second))
        source, target = np.where(turn, second, first), np.where(turn, first, second)
        return Edges(source, target, np.abs(scores), signs, by_list | leads)


class Scored(NamedTuple):
    """Entries of a matrix. A score's magnitude ranks it."""

    rows: Ints
    cols: Ints
    scores: Floats32

    @classmethod
    def within(cls, block: Floats32, top: int, left: int, floor: float) -> Scored:
        """The entries of a block that reach `floor`."""
        rows, cols = np.divmod(np.flatnonzero(np.abs(block) >= floor), block.shape[1])
        return cls(rows + top, cols + left, block[rows, cols])

    @classmethod
    def joined(cls, parts: Sequence[Scored]) -> Scored:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def select[Shared, Part](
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
