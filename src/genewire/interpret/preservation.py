"""Module preservation: each module's statistics, set against those of random genes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from genewire.association.catalogue import Measure
from genewire.association.gaps import unit_rows
from genewire.compute.dense import leading_rows
from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import Tile
from genewire.interpret.preservation_eigengenes import leading_direction
from genewire.interpret.preservation_statistics import (
    CONNECTIVITY,
    DENSITY,
    STATISTICS,
    Pattern,
    pattern_of,
    statistics,
)
from genewire.model.arrays import Floats, Ints, Singles
from genewire.modules.imputation import impute
from genewire.topology.options import AdjacencyOptions

_REUSE = 4
"""Storing the measure pays once the permutations use each pair about this often."""

_ROUNDING = 1e-6
"""A statistic that varies by less than this share of its size cannot tell genes apart."""


@dataclass(frozen=True)
class Network:
    """A table of genes × samples, and how its network is built.

    `filled` has the unit rows that eigengenes are made of, and `stored` may cache the measure.
    """

    values: Floats
    filled: Floats
    measure: Measure
    rule: AdjacencyOptions
    stored: Singles | None = None

    @classmethod
    def of(
        cls,
        values: Floats,
        modules: list[Ints],
        measure: Measure,
        rule: AdjacencyOptions,
        engine: Engine,
    ) -> Self:
        """Gaps are filled once: from the gene's module, or else with the gene's mean."""
        filled = values.copy()
        for genes in modules:
            filled[genes] = impute(values[genes], engine)
        return cls(values, unit_rows(filled), measure, rule)

    def cached(self, engine: Engine) -> Self:
        """The same network, with its measure stored if that is costly."""
        matrix = self.measure.prepare(self.values)
        if not matrix.costly:
            return self
        return replace(self, stored=leading_rows(matrix, matrix.size, engine, "Measuring pairs"))

    def patterns(self, groups: list[Ints]) -> Iterator[Pattern]:
        eigengenes = [leading_direction(self.filled[genes]) for genes in groups]
        matrix = self.measure.prepare(np.vstack([self.values[np.concatenate(groups)], eigengenes]))
        bounds = np.cumsum([0, *map(len, groups)]).tolist()
        for at, (genes, span) in enumerate(zip(groups, pairwise(bounds), strict=True), bounds[-1]):
            own = slice(*span)
            if self.stored is None:
                pairs = matrix.block(Tile(own, own))
            else:
                pairs = _among(self.stored, genes)
            kme = matrix.block(Tile(own, slice(at, at + 1)))[:, 0].astype(float)
            yield pattern_of(pairs, kme, self.rule)


def preservation_nbytes(modules: list[Ints], samples: int, engine: Engine) -> int:
    """The reference's patterns, and each thread's copies of the values and of one module."""
    sizes = [len(genes) for genes in modules]
    per_thread = 20 * max(sizes) ** 2 + 40 * sum(sizes) * samples
    return 4 * sum(size**2 for size in sizes) + engine.threads * per_thread


def preservation(
    reference: Network,
    test: Network,
    modules: list[Ints],
    permutations: int,
    random: np.random.Generator,
    engine: Engine,
) -> pd.DataFrame:
    """A row of statistics for each module. Both tables have the same genes in the same order."""
    size, pairs = len(test.values), sum(len(genes) ** 2 for genes in modules)
    needed = 4 * size**2 + preservation_nbytes(modules, test.values.shape[1], engine)
    if permutations * pairs > _REUSE * size**2 and engine.fits(needed):
        test = test.cached(engine)
    shared = list(reference.patterns(modules)), test
    orders = (random.permutation(size) for _ in range(permutations))
    shuffled = engine.map(_statistics_of, shared, ([o[genes] for genes in modules] for o in orders))
    by_chance = [found for _, found in engine.track(shuffled, permutations, "Permutations")]
    return summarise(_statistics_of(shared, modules), np.array(by_chance))


def summarise(observed: Floats, by_chance: Floats) -> pd.DataFrame:
    """Z scores and ranks, from modules × statistics and permutations × modules × statistics."""
    mean, spread = by_chance.mean(axis=0), by_chance.std(axis=0, ddof=1)
    spread[spread <= _ROUNDING * np.abs(mean)] = np.nan
    values = pd.DataFrame(observed, columns=list(STATISTICS))
    z, ranks = (values - mean) / spread, values.rank(ascending=False)
    density, connectivity = list(DENSITY), list(CONNECTIVITY)
    composite = pd.DataFrame(
        {
            "z_density": z[density].median(axis=1),
            "z_connectivity": z[connectivity].median(axis=1),
            "rank_density": ranks[density].median(axis=1),
            "rank_connectivity": ranks[connectivity].median(axis=1),
        }
    )
    composite.insert(0, "z_summary", (composite["z_density"] + composite["z_connectivity"]) / 2)
    composite.insert(1, "median_rank", ranks.median(axis=1))
    return pd.concat([composite, values, z.add_prefix("z_")], axis=1)


def _statistics_of(shared: tuple[list[Pattern], Network], groups: list[Ints]) -> Floats:
    """Modules × statistics, with each group standing for its module in the test table."""
    references, test = shared
    return np.array(list(map(statistics, references, test.patterns(groups))))


@kernel
def _among(matrix: Singles, genes: Ints) -> Singles:
    """``matrix[np.ix_(genes, genes)]``, several times faster."""
    block = np.empty((len(genes), len(genes)), np.float32)
    for i in range(len(genes)):
        row = matrix[genes[i]]
        for j in range(len(genes)):
            block[i, j] = row[genes[j]]
    return block
