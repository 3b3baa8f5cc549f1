"""From several expression tables to the labelled tables of their consensus modules."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.comparison.options import ConsensusOptions
from genewire.api.comparison.shared_genes import shared_genes
from genewire.api.cost import Cost, announce, module_cost
from genewire.api.data import Data, load_data
from genewire.api.job import Job
from genewire.api.modules.options import DetectionOptions
from genewire.association.options import MeasureOptions
from genewire.compute.engine import Engine
from genewire.compute.stored import Spilled, Stored, Triangle
from genewire.model.arrays import Floats, Ints
from genewire.model.labels import color_names, members_by_module
from genewire.model.record import Decision, Journal, Observer
from genewire.modules.chance import weed_out
from genewire.modules.consensus import ConsensusEigengenes, refine_consensus
from genewire.modules.consensus_overlap import consensus_overlap, overlaps_held
from genewire.modules.detection import (
    labels_from_overlap,
    measure_overlap,
    measure_pairs,
    require_for_modules,
)
from genewire.modules.eigengenes import Eigengenes
from genewire.reading.expression import Source
from genewire.topology.matrix_square import panel_nbytes
from genewire.topology.soft_threshold import choose_power, scan_powers


class _OfTable(Observer):
    """Passes decisions on to a journal, under the number of the table they are about."""

    def __init__(self, number: int, journal: Journal) -> None:
        self._number, self._journal = number, journal

    def decided(self, decision: Decision) -> None:
        topic, message = f"{decision.topic}_{self._number}", decision.message
        self._journal.note(
            replace(decision, topic=topic, message=f"Table {self._number}: {message}")
        )


def consensus_tables(
    sources: Sequence[Source], options: ConsensusOptions, job: Job[Any]
) -> dict[str, pd.DataFrame]:
    """The fields of a `Consensus` result."""
    jobs = [
        replace(job, journal=Journal(_OfTable(number, job.journal)))
        for number in range(1, len(sources) + 1)
    ]
    with job.journal.stage("reading"):
        tables = [load_data(sources[0], options, jobs[0])]
        for source, own in zip(sources[1:], jobs[1:], strict=True):
            tables.append(load_data(source, options, own, tables[0].given.genes))
    positions = shared_genes(tables, job.journal)
    values = [data.analysed.values[genes] for data, genes in zip(tables, positions, strict=True)]
    labels, networks = _branches(values, options, jobs, job)
    measure = options.chosen_measure().bounded()
    eigengenes = [Eigengenes(own, measure, job.engine) for own in values]
    with job.journal.stage("refinement"):
        agreed = ConsensusEigengenes(eigengenes, options.consensus_quantile)
        labels = refine_consensus(labels, agreed, options)
        labels = weed_out(labels, eigengenes, options.drops_chance, job.journal)
    if not labels.any():
        message = "No group of genes is large enough and closely enough correlated in all tables."
        job.journal.warn("no_modules", True, message, "--consensus-quantile, --min-module-size")
    networks.insert(0, "source", [data.given.source for data in tables])
    networks.insert(1, "samples", [len(data.analysed.samples) for data in tables])
    return {
        "consensus_modules": _by_gene(labels, tables[0], positions[0], eigengenes),
        "consensus_eigengenes": _by_sample(labels, tables, eigengenes),
        "consensus_tables": networks,
    }


def _branches(
    values: list[Floats], options: ConsensusOptions, jobs: list[Job[Any]], job: Job[Any]
) -> tuple[Ints, pd.DataFrame]:
    """The labels before refinement, and each table's power and exponent."""
    engine, size, quantile = job.engine, len(values[0]), options.consensus_quantile
    held = overlaps_held(len(values), quantile)
    _require_room(size, held, engine)
    others = (held - 1) * Triangle.nbytes(size)
    _announce(values, others, options, job)
    measure, powers = options.chosen_measure().bounded(), []

    def overlaps() -> Iterator[Stored]:
        for table, own in zip(values, jobs, strict=True):
            pairs, rule = measure_pairs(table, measure, engine, others), options
            if options.power is None and options.threshold is None:
                scan = scan_powers(pairs, options.network_type, engine)
                power = choose_power(scan, table.shape[1], options.network_type, own.journal)
                rule = replace(options, power=power)
            powers.append(rule.power)
            yield measure_overlap(pairs, rule, engine)
            del pairs

    with job.journal.stage("overlap"):
        overlap, exponents = consensus_overlap(overlaps(), quantile, options.calibrate, engine)
    with job.journal.stage("tree"):
        labels = labels_from_overlap(overlap, options, engine)
    numbers = pd.Index(np.arange(len(values)) + 1, name="table")
    return labels, pd.DataFrame({"power": powers, "exponent": exponents}, numbers, dtype=float)


def _require_room(size: int, held: int, engine: Engine) -> None:
    """Of the overlaps that are held at once, those that memory cannot take go to scratch files."""
    require_for_modules(size, engine)
    in_memory = max(0, engine.spare() - panel_nbytes(size, engine)) // Triangle.nbytes(size)
    if in_memory < held and size > engine.tile_size:
        engine.require_disk((held - in_memory) * Spilled.nbytes(size))


def _announce(values: list[Floats], others: int, options: ConsensusOptions, job: Job[Any]) -> None:
    """Each table costs about one run of ``modules``, with `others` bytes held beside it."""
    alone = DetectionOptions(**{f.name: getattr(options, f.name) for f in fields(MeasureOptions)})
    costs = (module_cost(alone, table, job.engine) for table in values)
    announce(job, *(Cost(seconds, nbytes + others) for seconds, nbytes in costs))


def _by_gene(labels: Ints, first: Data, shared: Ints, tables: list[Eigengenes]) -> pd.DataFrame:
    """For the genes of the first table, in its order."""
    kme = np.full((len(labels), len(tables)), np.nan)
    for genes in members_by_module(labels).values():
        kme[genes] = np.hstack([table.membership(genes, table.of([genes])) for table in tables])
    analysed, given = first.analysed.genes[shared], first.given.genes.rename("gene")
    columns = [f"kme_{number}" for number in range(1, len(tables) + 1)]
    by_gene = pd.DataFrame(kme, analysed, columns).reindex(given)
    by_gene.insert(0, "module", pd.Series(labels, analysed).reindex(given, fill_value=0))
    by_gene.insert(1, "color", np.array(color_names(labels.max()))[by_gene["module"]])
    return by_gene


def _by_sample(labels: Ints, tables: list[Data], eigengenes: list[Eigengenes]) -> pd.DataFrame:
    modules = {f"ME{label}": genes for label, genes in members_by_module(labels).items()}
    parts = [
        pd.DataFrame(
            {"table": number, "sample": data.analysed.samples}
            | dict(zip(modules, own.of(list(modules.values())), strict=True))
        )
        for number, (data, own) in enumerate(zip(tables, eigengenes, strict=True), 1)
    ]
    return pd.concat(parts, ignore_index=True)
