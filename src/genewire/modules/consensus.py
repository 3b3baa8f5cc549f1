"""The modules that several expression matrices share (Langfelder and Horvath 2007)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.gathering import pair_quantile
from genewire.compute.stored import Spilled, Stored, Triangle
from genewire.compute.tiles import Tile
from genewire.compute.workspace import UNSAVED, Cost, Parts, Workspace, digest
from genewire.model.arrays import Floats32, Ints
from genewire.model.expression import Prepared
from genewire.model.labels import colors_of, members_by_module
from genewire.model.messages import NumberedJournal
from genewire.model.results.checks import Consensus
from genewire.modules.detection import detect, module_cost, plan_detection
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.options import AgreementOptions, ModuleOptions
from genewire.preparation.identifiers import shared_genes
from genewire.topology.graph import Coexpression, Graph, Tom, coexpression_network
from genewire.topology.options import CoexpressionOptions, TomOptions
from genewire.topology.tom import panel_nbytes

_CALIBRATION_QUANTILE = 0.95
_CACHED_MEASURES = 2
"""From their scan to their TOM. More would raise the peak, at which two TOMs are held anyway."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ConsensusGraph(Graph):
    """What the co-expression networks of the same genes agree on."""

    networks: Sequence[Coexpression]
    calibrate: bool

    @property
    def coexpression(self) -> Sequence[Coexpression]:
        return self.networks

    def tom(self, options: TomOptions, engine: Engine, parts: Parts = UNSAVED) -> Tom:
        toms = (network.tom(options, engine).matrix for network in self.networks)
        return consensus_tom(toms, self.agreement, self.calibrate, engine)

    def fingerprint(self, options: TomOptions) -> str:
        own = (network.fingerprint(options) for network in self.networks)
        return digest([self.agreement, self.calibrate, *own])


def consensus_modules(
    matrices: Sequence[Prepared],
    network: CoexpressionOptions,
    agreement: AgreementOptions,
    options: ModuleOptions,
    work: Workspace,
) -> Consensus:
    """For the genes that all the matrices can analyse, which go by their names in the first."""
    positions = shared_genes([data.analysed for data in matrices], work.journal)
    matrices = [
        replace(data, analysed=data.analysed.take_genes(genes))
        for data, genes in zip(matrices, positions, strict=True)
    ]
    beside = _plan_room(matrices, network, agreement, options, work)
    networks = []
    for number, data in enumerate(matrices, 1):
        own = work.aside(NumberedJournal(number, work.journal))
        networks.append(coexpression_network(data, network, own, reserve=beside))
        if number > _CACHED_MEASURES:
            networks[-1].pairs.release()
    graph = ConsensusGraph(
        given=networks[0].given,
        genes=networks[0].genes,
        agreement=agreement.consensus_quantile,
        networks=networks,
        calibrate=agreement.calibrate,
    )
    found = detect(graph, options, work)
    if not found.labels.any():
        message = "No group of genes is large enough and closely enough correlated in all matrices."
        work.journal.warn("no_modules", True, message, "--consensus-quantile, --min-module-size")
    assert found.eigengenes is not None
    return Consensus(
        consensus_modules=_by_gene(found.labels, graph, found.eigengenes.matrices),
        consensus_eigengenes=_by_sample(found.labels, matrices, found.eigengenes.matrices),
        consensus_tables=_by_matrix(networks, found.exponents),
    )


def consensus_tom(toms: Iterable[Stored], quantile: float, calibrate: bool, engine: Engine) -> Tom:
    """The `quantile` of each entry after calibration. The first TOM is overwritten."""
    held: list[tuple[Stored, float]] = []
    levels, exponents = [], []
    for tom in toms:
        levels.append(
            pair_quantile(tom, _CALIBRATION_QUANTILE, engine, "Calibrating") if calibrate else 0.0
        )
        exponents.append(_exponent(levels[-1], levels[0]))
        held.append((tom, exponents[-1]))
        del tom  # or it would live on while the next one is computed
        if quantile == 0:
            _fold(held, quantile, engine)
    _fold(held, quantile, engine)
    return Tom(held[0][0], exponents)


def _fold(held: list[tuple[Stored, float]], quantile: float, engine: Engine) -> None:
    """Leave only the first of `held`, with the consensus of them all in it."""
    if len(held) > 1:
        first, shared = held[0][0], (held, quantile)
        for tile, block in engine.sweep(_agreed, shared, first.size, "Consensus", local=True):
            first.put(tile, block)
        del held[1:]


def _agreed(shared: tuple[list[tuple[Stored, float]], float], tile: Tile) -> Floats32:
    """Entry by entry, a quantile of TOMs that are each raised to an exponent."""
    toms, quantile = shared
    blocks = [tom.block(tile) ** exponent for tom, exponent in toms]
    if quantile == 0:
        agreed: Floats32 = np.minimum.reduce(blocks)
    else:  # np.quantile is several times slower on so short an axis
        ordered, at = np.sort(np.stack(blocks, axis=-1)), quantile * (len(blocks) - 1)
        low, high = ordered[..., math.floor(at)], ordered[..., math.ceil(at)]
        agreed = low + (high - low) * np.float32(at % 1)
    return agreed


def _exponent(level: float, target: float) -> float:
    """The power that takes `level` to `target`; 1 if there is none."""
    return math.log(target) / math.log(level) if 0 < level < 1 and 0 < target < 1 else 1.0


def _plan_room(
    matrices: Sequence[Prepared],
    network: CoexpressionOptions,
    agreement: AgreementOptions,
    options: ModuleOptions,
    work: Workspace,
) -> int:
    """Require and announce the memory. Returns the bytes of the TOMs that wait beside the last.

    The weakest TOM can be kept as they go by; any other quantile needs them all. Those that memory
    cannot take go to scratch files.
    """
    engine, size = work.engine, len(matrices[0].analysed.genes)
    held = 2 if agreement.consensus_quantile == 0 else len(matrices)
    plan_detection(size, options, engine)
    in_memory = max(0, engine.spare() - panel_nbytes(size, engine)) // Triangle.nbytes(size)
    if in_memory < held and size > engine.tile_size:
        engine.require_disk((held - in_memory) * Spilled.nbytes(size))
    beside = (held - 1) * Triangle.nbytes(size)
    costs = (module_cost(data.analysed.values, network, options, engine) for data in matrices)
    work.announce(*(Cost(seconds, nbytes + beside) for seconds, nbytes in costs))
    return beside


def _by_gene(labels: Ints, graph: Graph, eigengenes: Sequence[Eigengenes]) -> pd.DataFrame:
    kme = np.full((len(labels), len(eigengenes)), np.nan)
    for genes in members_by_module(labels).values():
        kme[genes] = np.hstack([own.membership(genes, own.of([genes])) for own in eigengenes])
    columns = [f"kme_{number}" for number in range(1, len(eigengenes) + 1)]
    by_gene = pd.DataFrame(kme, graph.genes, columns).reindex(graph.given.rename("gene"))
    by_gene.insert(0, "module", graph.for_given_genes(labels))
    by_gene.insert(1, "color", colors_of(by_gene["module"]))
    return by_gene


def _by_sample(
    labels: Ints, matrices: Sequence[Prepared], eigengenes: Sequence[Eigengenes]
) -> pd.DataFrame:
    modules = {f"ME{label}": genes for label, genes in members_by_module(labels).items()}
    parts = [
        pd.DataFrame(
            {"table": number, "sample": data.analysed.samples}
            | dict(zip(modules, own.of(list(modules.values())), strict=True))
        )
        for number, (data, own) in enumerate(zip(matrices, eigengenes, strict=True), 1)
    ]
    return pd.concat(parts, ignore_index=True)


def _by_matrix(networks: Sequence[Coexpression], exponents: Sequence[float]) -> pd.DataFrame:
    columns = {
        "source": [network.analysed.source for network in networks],
        "samples": [len(network.analysed.samples) for network in networks],
        "power": np.array([network.rule.power for network in networks], float),
        "exponent": exponents or np.nan,
    }
    return pd.DataFrame(columns, pd.Index(np.arange(len(networks)) + 1, name="table"))
