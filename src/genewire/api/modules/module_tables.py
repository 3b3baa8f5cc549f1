"""From prepared data to the labelled tables of modules."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.api.modules.concept_tables import concept_tables
from genewire.api.modules.options import FindModulesOptions
from genewire.compute.tiles import TiledMatrix
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.wording import counted
from genewire.modules.detection import detect_modules, detection_nbytes
from genewire.modules.eigengenes import Eigengenes
from genewire.modules.labels import color_names, members_by_label
from genewire.modules.power import choose_power
from genewire.topology.scale_free import scan_powers


class ScannedNetwork(NamedTuple):
    """The measure, its power scan, and the options with a power or a threshold settled."""

    measure: TiledMatrix
    scan: pd.DataFrame
    options: FindModulesOptions


def check_network_type(options: FindModulesOptions) -> None:
    if not options.chosen_measure().signed and options.network_type != "unsigned":
        raise GenewireError(
            f"--network-type {options.network_type} needs a measure with a sign, and "
            f"{options.chosen_measure().title} has none. Use unsigned, or --measure pearson."
        )


def require_memory_for_modules(data: Data, job: Job[Any]) -> None:
    genes = len(data.analysed.genes)
    purpose = f"Finding modules among {counted(genes, 'gene')}"
    job.engine.require(detection_nbytes(genes, job.engine), purpose)


def scan_network(options: FindModulesOptions, data: Data, job: Job[Any]) -> ScannedNetwork:
    engine, values = job.engine, data.analysed.values
    with job.journal.stage("power_scan"):
        reserve = detection_nbytes(len(values), engine)
        measure = engine.cache(options.chosen_measure().prepare(values), "Measuring pairs", reserve)
        scan = scan_powers(measure, options.network_type, engine)
    if options.power is None and options.threshold is None:
        power = choose_power(scan, values.shape[1], options.network_type, job.journal)
        options = replace(options, power=power)
    return ScannedNetwork(measure, scan, options)


def module_tables(options: FindModulesOptions, data: Data, job: Job[Any]) -> dict[str, Any]:
    """The fields of a `Modules` result."""
    measure, scan, options = scan_network(options, data, job)
    eigengenes = Eigengenes(data.analysed.values, options.chosen_measure(), job.engine)
    samples = len(data.given.samples)
    labels = detect_modules(measure, eigengenes, samples, options, job.engine, job.journal)
    del measure  # the concepts need its memory
    _remark_on_outcome(labels, job)
    concepts = concept_tables(labels, options, data, job)

    with job.journal.stage("eigengenes"):
        modules = members_by_label(labels)
        profiles, kme = eigengenes.of(list(modules.values())), np.empty(len(labels))
        for genes, profile in zip(modules.values(), profiles, strict=True):
            kme[genes] = eigengenes.membership(genes, profile[None])[:, 0]
    by_gene = concepts["gene_concepts"][["module", "connectivity", "conformity"]].copy()
    by_gene.insert(1, "color", np.array(color_names(labels.max()))[by_gene["module"]])
    by_gene.insert(2, "kme", pd.Series(kme, data.analysed.genes))
    by_sample = pd.DataFrame(profiles.T, data.analysed.samples, [f"ME{m}" for m in modules])
    return {
        "modules": by_gene,
        "eigengenes": by_sample.reindex(data.given.samples.rename("sample")),
        "soft_threshold": scan,
        "power": options.power,
        **concepts,
    }


def _remark_on_outcome(labels: Ints, job: Job[Any]) -> None:
    if not labels.any():
        message = (
            "No modules were found: no group of genes is both large enough and closely enough "
            "correlated. The table may hold little shared signal, or too few genes."
        )
        job.journal.decide("no_modules", True, message, "--power, --min-module-size")
