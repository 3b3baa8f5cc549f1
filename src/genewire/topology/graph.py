"""A weighted network of named genes, and the co-expression network of prepared values."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from genewire.association.catalogue import Measure
from genewire.association.measuring import settle_measure
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import TiledMatrix
from genewire.compute.workspace import UNSAVED, Arrays, Parts, Workspace, digest
from genewire.model.arrays import Floats, Ints
from genewire.model.expression import Expression, Prepared
from genewire.model.messages import Journal, counted
from genewire.topology.adjacency import Adjacency, connectivity
from genewire.topology.options import AdjacencyOptions, CoexpressionOptions, TomOptions
from genewire.topology.scale_free import choose_power, scan_powers
from genewire.topology.tom import square_nbytes, tom_of


class Tom(NamedTuple):
    """A TOM, and the exponent that calibrated each of the TOMs that went into it."""

    matrix: Stored
    exponents: Sequence[float] = (1.0,)


@dataclass(frozen=True, eq=False, kw_only=True)
class Graph(ABC):
    """A network over `genes`: the analysed part of the `given` ones, sorted by identifier.

    Attributes
    ----------
    agreement
        The quantile of its `coexpression` networks that counts; at 0 the weakest decides.
    """

    given: pd.Index[str]
    genes: pd.Index[str]
    agreement: float = 0

    @property
    def coexpression(self) -> Sequence[Coexpression]:
        """The network of each expression matrix that it rests on; none if it was given."""
        return ()

    @abstractmethod
    def tom(self, options: TomOptions, engine: Engine, parts: Parts = UNSAVED) -> Tom:
        """The similarity that all genes are clustered by. `parts` may save the work as it goes."""

    @abstractmethod
    def fingerprint(self, options: TomOptions) -> str:
        """A digest of everything that the TOM depends on."""

    @property
    def largest_tile(self) -> int:
        return min((each.largest_tile for each in self.coexpression), default=sys.maxsize)

    def for_given_genes(self, labels: Ints) -> Ints:
        """The labels of the given genes: those that were set aside are unassigned."""
        return pd.Series(labels, self.genes).reindex(self.given, fill_value=0).to_numpy()


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedGraph(Graph):
    """One whose links have weights of their own, by the threshold in `rule`."""

    rule: AdjacencyOptions

    @abstractmethod
    def adjacency(self, genes: Ints) -> TiledMatrix:
        """The links among the genes at these positions."""

    def described(self, genes: Ints) -> TiledMatrix:
        """The matrix that network concepts are computed on."""
        return self.adjacency(genes)


def most_connected(degree: Floats, count: int, journal: Journal) -> Ints:
    """The positions of the `count` highest connectivities, rising."""
    message = f"Kept the {count:,} most connected of {counted(len(degree), 'gene')}."
    journal.decide("most_connected", count, message, "--most-connected")
    return np.sort(np.argsort(-degree, kind="stable")[:count])


class PairCache:
    """The measure between all genes. A costly one is kept for the next pass, if memory allows."""

    def __init__(self, values: Floats, measure: Measure, reserve: int = 0) -> None:
        self._values, self._measure, self._reserve = values, measure, reserve
        self._matrix: TiledMatrix | None = None

    def matrix(self, engine: Engine) -> TiledMatrix:
        if self._matrix is None:
            reserve = self._reserve + square_nbytes(len(self._values), engine)
            measured = self._measure.prepare(self._values)
            self._matrix = engine.cache(measured, "Measuring pairs", reserve)
        return self._matrix

    def release(self) -> None:
        self._matrix = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Coexpression(WeightedGraph):
    """The co-expression network of one expression matrix, with all that is automatic settled.

    Attributes
    ----------
    data
        The prepared matrix, of which `analysed` has the network's genes.
    scan
        The scale-free fit of each candidate power, if they were scanned.
    chose_power
        Whether the power is genewire's choice.
    """

    data: Prepared
    analysed: Expression
    measure: Measure
    scan: pd.DataFrame | None
    chose_power: bool
    pairs: PairCache

    @property
    def coexpression(self) -> Sequence[Coexpression]:
        return (self,)

    @property
    def largest_tile(self) -> int:
        return self.measure.largest_tile(len(self.analysed.samples))

    def adjacency(self, genes: Ints) -> TiledMatrix:
        return Adjacency(self.measure.prepare(self.analysed.values[genes]), self.rule)

    def tom(self, options: TomOptions, engine: Engine, parts: Parts = UNSAVED) -> Tom:
        matrix = tom_of(self.pairs.matrix(engine), self.rule, options, engine, parts)
        self.pairs.release()
        return Tom(matrix)

    def fingerprint(self, options: TomOptions) -> str:
        rule = self.rule.power, self.rule.threshold, self.rule.network_type
        settings = [*self.measure.settings, *rule, *options.values(), self.genes.tolist()]
        return digest(settings, [self.analysed.values])

    def among_genes(self, genes: Ints) -> Self:
        return self._over(self.analysed.take_genes(genes))

    def among_samples(self, samples: Ints) -> Self:
        """As if only these samples had been given."""
        subset = self.analysed.take(np.arange(len(self.genes)), samples)
        return replace(self._over(subset), data=replace(self.data, given=subset, analysed=subset))

    def _over(self, analysed: Expression) -> Self:
        pairs = PairCache(analysed.values, self.measure)
        return replace(self, genes=analysed.genes, analysed=analysed, pairs=pairs)


def coexpression_network(
    data: Prepared,
    options: CoexpressionOptions,
    work: Workspace,
    scan: pd.DataFrame | None = None,
    always_scan: bool = False,
    reserve: int = 0,
) -> Coexpression:
    """Settle the measure, then the power, then the genes. `scan` is an earlier step's.

    The powers are scanned only to choose one, unless `always_scan`. A cached measure leaves
    `reserve` bytes beside those of the TOM.
    """
    analysed, rule, journal = data.analysed, options.adjacency, work.journal
    measure = settle_measure(options.association, analysed.values, journal).bounded()
    engine = work.engine.with_tiles_up_to(measure.largest_tile(len(analysed.samples)))
    pairs = PairCache(analysed.values, measure, reserve)

    def fits() -> Arrays:
        return {"fits": scan_powers(pairs.matrix(engine), rule.network_type, engine).to_records()}

    if scan is None and (always_scan or rule.is_automatic):
        settings = [*measure.settings, rule.network_type, analysed.values.shape]
        with journal.stage("power_scan"):
            saved = work.checkpoints.once(
                "power_scan", lambda: digest(settings, [analysed.values]), fits
            )
        scan = pd.DataFrame(saved["fits"]).set_index("power")
    if scan is not None and rule.is_automatic:
        power = choose_power(scan, len(analysed.samples), rule.network_type, journal)
        rule = replace(rule, power=power)
    network = Coexpression(
        given=data.given.genes,
        genes=analysed.genes,
        rule=rule,
        data=data,
        analysed=analysed,
        measure=measure,
        scan=scan,
        chose_power=options.adjacency.is_automatic,
        pairs=pairs,
    )
    if (count := rule.count_kept(len(analysed.genes))) == len(analysed.genes):
        return network
    with journal.stage("selection"):
        degree = connectivity(Adjacency(pairs.matrix(engine), rule), engine)
    return network.among_genes(most_connected(degree, count, journal))
