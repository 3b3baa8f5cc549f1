"""A problem's measure as a matrix, tiled or held whole, and the way from its entries to edges."""

import numpy as np

from genewire.association.ranks import spearman_signs
from genewire.association.timeline import Lagged, Profiles
from genewire.compute.dense import leading_rows
from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix, spans
from genewire.inference.edges import Edges
from genewire.inference.problem import Problem
from genewire.model.arrays import Ints, Mask, Singles
from genewire.model.wording import counted


class MeasuredPairs:
    """The measure between all genes.

    With `regulators_first`, the listed regulators are moved to the front of `matrix`, where they
    are its first `sources` genes. Without a list, every gene is a source.
    """

    def __init__(self, problem: Problem, regulators_first: bool = False) -> None:
        self._problem, options, values = problem, problem.options, problem.values
        self._genes, self.sources = np.arange(len(values)), len(values)
        if regulators_first and problem.sources < len(values):
            self._genes = np.argsort(~problem.can_regulate, kind="stable")
            self.sources, values = problem.sources, values[self._genes]
        self._profiles = Profiles.of(values, problem.timeline, options.segments, options.lag)
        matrix = problem.measure.prepare(self._profiles.values)
        self.matrix: TiledMatrix = Lagged(matrix) if options.lag else matrix

    def edges(self, rows: Ints, cols: Ints, scores: Singles, leads: Mask | bool = False) -> Edges:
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


def source_panel(measure: TiledMatrix, sources: int, engine: Engine) -> Singles:
    """The first `sources` rows: exactly symmetric where square, with a zero diagonal."""
    purpose = f"Comparing {counted(sources, 'gene')} with {measure.size:,}"
    engine.require(4 * sources * measure.size, purpose)
    return leading_rows(measure, sources, engine, "Measuring pairs")


def panel_batches(genes: int, width: int, engine: Engine) -> list[slice]:
    """Runs of genes whose rows, `width` long, together take about as much memory as a tile."""
    return spans(genes, max(1, engine.tile_size**2 // width))
