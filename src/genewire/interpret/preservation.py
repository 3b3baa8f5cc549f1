"""Module preservation: the statistics of Langfelder et al. (2011), and their null.

The permutations need thousands of eigengenes, which restarted Lanczos iteration finds here.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from genewire.association.catalogue import Measure
from genewire.association.measuring import settle_measure
from genewire.compute.engine import Engine
from genewire.compute.gathering import Dense, leading_rows
from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.rows import CONSTANT_SHARE, unit_rows
from genewire.compute.tiles import Tile
from genewire.compute.workspace import Workspace
from genewire.interpret.options import FEWEST_GENES, PreservationOptions
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.expression import Prepared
from genewire.model.labels import members_by_module
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.model.results.checks import Preservation
from genewire.modules.eigengenes import impute
from genewire.modules.reference import Reference
from genewire.preparation.identifiers import shared_genes
from genewire.topology.adjacency import Adjacency
from genewire.topology.options import AdjacencyOptions

_EVIDENCE_ABOVE_Z = {"strong": 10, "moderate": 2, "none": -np.inf}
_DOMINANT_SHARE = 0.5

DENSITY = ("mean_cor", "mean_adj", "var_explained", "mean_kme")
CONNECTIVITY = ("cor_kim", "cor_kme", "cor_cor")
STATISTICS = DENSITY + CONNECTIVITY

_REUSE = 4
"""Storing the measure pays once the permutations use each pair about this often."""

_ROUNDING = 1e-6
"""A statistic that varies by less than this share of its size cannot tell genes apart."""

_STEPS = 12
_MOST_RESTARTS = 100
_TOLERANCE = 1e-7


def module_preservation(
    reference: Reference, test: Prepared, options: PreservationOptions, work: Workspace
) -> Preservation:
    """Set each module's statistics in the new matrix against those of random genes."""
    network, engine, journal = reference.network, work.engine, work.journal
    positions = shared_genes([network.analysed, test.analysed], journal)
    labels, table = reference.labels[positions[0]], reference.by_module()
    random = np.random.default_rng(options.seed)
    modules = _tested_genes(labels, table.index.tolist(), options, random, journal)
    _remark_on_background(labels, journal)

    rule, groups, measure = network.rule, list(modules.values()), network.measure
    if options.power is not None:
        rule = replace(rule, power=options.power, threshold=None)
    if measure.name == reference.coexpression.association.measure:  # it has not fallen back
        measure = settle_measure(
            reference.coexpression.association, test.analysed.values, journal
        ).bounded()
    old = Side.of(network.analysed.values[positions[0]], groups, network.measure, rule, engine)
    new = Side.of(test.analysed.values[positions[1]], groups, measure, rule, engine)
    needed = preservation_nbytes(groups, max(old.values.shape[1], new.values.shape[1]), engine)
    engine.require(needed, f"Testing modules of {counted(max(map(len, groups)), 'gene')}")
    with journal.stage("permutations"):
        found = preservation(old, new, groups, options.permutations, random, engine)

    found = found.set_axis(list(modules)).reindex(table.index)
    table["shared"] = np.bincount(labels, minlength=table.index.max() + 1)[table.index]
    table["tested"] = [len(modules.get(label, ())) for label in table.index]
    above = [found["z_summary"] > limit for limit in _EVIDENCE_ABOVE_Z.values()]
    table["evidence"] = np.select(above, list(_EVIDENCE_ABOVE_Z), "untested")
    return Preservation(preservation=table.join(found))


def _tested_genes(
    labels: Ints,
    known: list[int],
    options: PreservationOptions,
    random: np.random.Generator,
    journal: Journal,
) -> dict[int, Ints]:
    """By module, its shared genes: none if they are too few, and a draw if they are too many."""
    modules = {
        label: genes
        for label, genes in members_by_module(labels).items()
        if len(genes) >= FEWEST_GENES
    }
    if not modules:
        raise GenewireError(
            f"No module has {FEWEST_GENES} or more genes in both matrices. Check that the new one "
            "is complete, and that it uses the same kind of identifier."
        )
    if small := [label for label in known if label not in modules]:
        message = f"Not tested, with fewer than {FEWEST_GENES} shared genes: module {a_few(small)}."
        journal.warn("untested_modules", small, message)
    most = options.max_module_size
    if large := [label for label, genes in modules.items() if len(genes) > most]:
        message = f"Tested on {most:,} genes drawn at random: module {a_few(large)}."
        journal.decide("sampled_modules", large, message, "--max-module-size")
    return modules | {label: random.choice(modules[label], most, replace=False) for label in large}


def _remark_on_background(labels: Ints, journal: Journal) -> None:
    sizes = np.bincount(labels)[1:]
    if (share := sizes.max() / len(labels)) > _DOMINANT_SHARE:
        label = int(sizes.argmax()) + 1
        message = (
            f"Module {label} holds {share:.0%} of the shared genes, so random genes resemble it "
            "and density Z scores are low for that reason alone. Compare matrices of all genes."
        )
        journal.warn("dominant_module", label, message)


class Pattern(NamedTuple):
    """How a list of genes hangs together in one table.

    `pairs` is the measure between them; its diagonal is not used.
    """

    pairs: Floats32
    connectivity: Floats
    kme: Floats


def pattern_of(pairs: Floats32, kme: Floats, rule: AdjacencyOptions) -> Pattern:
    whole = slice(0, len(pairs))
    links = Adjacency(Dense(pairs), rule).block(Tile(whole, whole))
    return Pattern(pairs, links.sum(axis=1, dtype=np.float64), kme)


def statistics(reference: Pattern, test: Pattern) -> Floats:
    """The `STATISTICS` of two lists of genes that correspond by position."""
    size = len(test.kme)
    mean_cor, cor_cor = _agreement_of_pairs(reference.pairs, test.pairs)
    # An eigengene's sign is arbitrary, so the two statistics that depend on it drop theirs.
    return np.array(
        [
            mean_cor,
            test.connectivity.mean() / (size - 1),
            test.kme @ test.kme / size,
            abs(np.sign(reference.kme) @ test.kme) / size,
            _correlation(reference.connectivity, test.connectivity),
            abs(_correlation(reference.kme, test.kme)),
            cor_cor,
        ]
    )


@summing_kernel
def _agreement_of_pairs(reference: Floats32, test: Floats32) -> tuple[float, float]:
    """Over all pairs, the mean of `test` in the sign of `reference`, and their correlation."""
    signed = sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
    for i in range(len(test)):
        left, right = reference[i, i + 1 :], test[i, i + 1 :]
        for j in range(len(left)):
            x, y = np.float64(left[j]), np.float64(right[j])
            signed += y if x > 0 else -y if x < 0 else 0.0
            sum_x += x
            sum_y += y
            sum_xx += x * x
            sum_yy += y * y
            sum_xy += x * y
    count = len(test) * (len(test) - 1) / 2
    return signed / count, _from_sums(count, sum_x, sum_y, sum_xx, sum_yy, sum_xy)


@summing_kernel
def _correlation(x: Floats, y: Floats) -> float:
    return _from_sums(len(x), x.sum(), y.sum(), (x * x).sum(), (y * y).sum(), (x * y).sum())


@summing_kernel
def _from_sums(count: float, x: float, y: float, xx: float, yy: float, xy: float) -> float:
    """Pearson's correlation; 0 if either side is constant."""
    spread_x, spread_y = xx - x * x / count, yy - y * y / count
    if spread_x <= CONSTANT_SHARE * xx or spread_y <= CONSTANT_SHARE * yy:
        return 0.0
    return (xy - x * y / count) / math.sqrt(spread_x * spread_y)


@dataclass(frozen=True)
class Side:
    """A table of genes × samples, and how its network is built.

    `filled` has the unit rows that eigengenes are made of, and `stored` may cache the measure.
    """

    values: Floats
    filled: Floats
    measure: Measure
    rule: AdjacencyOptions
    stored: Floats32 | None = None

    @classmethod
    def of(
        cls,
        values: Floats,
        modules: list[Ints],
        measure: Measure,
        rule: AdjacencyOptions,
        engine: Engine,
    ) -> Self:
        """Missing values are filled once: from the gene's module, or else with its mean."""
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
    reference: Side,
    test: Side,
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
    z, ranks = values.sub(mean).div(spread), values.rank(ascending=False)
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


def _statistics_of(shared: tuple[list[Pattern], Side], groups: list[Ints]) -> Floats:
    """Modules × statistics, with each group standing for its module in the test table."""
    references, test = shared
    return np.array(list(map(statistics, references, test.patterns(groups), strict=True)))


@kernel
def _among(matrix: Floats32, genes: Ints) -> Floats32:
    """``matrix[np.ix_(genes, genes)]``, several times faster."""
    block = np.empty((len(genes), len(genes)), np.float32)
    for i in range(len(genes)):
        row = matrix[genes[i]]
        for j in range(len(genes)):
            block[i, j] = row[genes[j]]
    return block


def leading_direction(rows: Floats) -> Floats:
    """The leading right singular vector of `rows`, of either sign."""
    # Any start will do that has no symmetry in common with the data.
    vector: Floats = np.cos(np.arange(rows.shape[1]) ** 2.0)
    for _ in range(_MOST_RESTARTS):
        basis, images = _krylov_space(rows, vector, min(_STEPS, len(vector)))
        values, vectors = np.linalg.eigh(basis @ images.T)
        vector, image = vectors[:, -1] @ basis, vectors[:, -1] @ images
        if np.linalg.norm(image - values[-1] * vector) <= _TOLERANCE * values[-1]:
            break
    return vector


@summing_kernel
def _krylov_space(rows: Floats, start: Floats, steps: int) -> tuple[Floats, Floats]:
    """An orthonormal basis of v, Gv, G²v, … for G = rowsᵀrows, and its image under G."""
    basis, images = np.zeros((steps, len(start))), np.zeros((steps, len(start)))
    for step in range(steps):
        vector = basis[step]
        _add(vector, 1.0, images[step - 1] if step else start)
        before = _dot(vector, vector)
        for earlier in range(2 * step):  # twice over, against rounding
            _add(vector, -_dot(vector, basis[earlier % step]), basis[earlier % step])
        left = _dot(vector, vector)
        if left <= 1e-24 * before:
            return basis[:step], images[:step]
        vector /= np.sqrt(left)
        for gene in range(len(rows)):
            _add(images[step], _dot(rows[gene], vector), rows[gene])
    return basis, images


@summing_kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@summing_kernel
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]
