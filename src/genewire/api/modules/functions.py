"""The functions behind ``modules`` and ``concepts``."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.cost import announce, module_cost
from genewire.api.data import Data, load_data
from genewire.api.interpretation.steps import interpret_modules, plan_interpretation
from genewire.api.job import Job, start
from genewire.api.keywords import takes
from genewire.api.modules.coexpression import Coexpression
from genewire.api.modules.concept_tables import concept_tables
from genewire.api.modules.given_modules import align_modules, match_modules, read_modules
from genewire.api.modules.graph import Graph
from genewire.api.modules.in_place import concepts_folder, recut_study, recuts_a_study_in_place
from genewire.api.modules.options import ConceptOptions, FindModulesOptions, GivenNetworkOptions
from genewire.api.modules.steps import (
    announce_detection,
    check_detection,
    coexpression_modules,
    module_fields,
    network_modules,
    plan_modules,
)
from genewire.api.networks import network_of
from genewire.model.errors import GenewireError
from genewire.model.results.modules import Concepts, Modules
from genewire.reading.expression import Source


@takes(FindModulesOptions)
def find_modules(expression: Source, options: FindModulesOptions) -> Modules:
    """Find the modules of an expression table or a network, and describe them."""
    if recuts_a_study_in_place(options):
        return recut_study(expression, options)
    with start("modules", Modules, options, expression=expression) as job:
        if options.network is None:
            data = load_data(expression, options, job)
            planned = plan_modules(options, data, job)
            announce_detection(planned.earlier, options, data, job)
            return job.finish(**module_fields(planned, data, job))
        graph = _given_network(expression, options, job)
        earlier = check_detection(len(graph.genes), options, job)
        plan = plan_interpretation(options, graph.genes, job)
        found = network_modules(graph, earlier, options, job)
        return job.finish(**found, **interpret_modules(plan, None, job, found["modules"], None))


@takes(ConceptOptions)
def network_concepts(expression: Source, options: ConceptOptions) -> Concepts:
    """Compute the network concepts of each module, and of the unassigned genes."""
    if inner := concepts_folder(options.output):
        options = replace(options, output=inner)
    with start("concepts", Concepts, options, expression=expression) as job:
        if inner:
            message = f"The concepts go to {inner}, so that the result around it stays whole."
            job.journal.decide("output", inner.name, message, "--output")
        given = options.whole or options.modules is not None
        found = (_of_given_modules if given else _of_found_modules)(expression, options, job)
        return job.finish(**{name: found[name] for name in Concepts.table_names()})


def _of_found_modules(expression: Source, options: ConceptOptions, job: Job[Any]) -> dict[str, Any]:
    if options.network is None:
        data = load_data(expression, options, job)
        earlier = check_detection(len(data.analysed.genes), options, job)
        announce_detection(earlier, options, data, job)
        return coexpression_modules(Coexpression(data, options, job), earlier, options, job)
    graph = _given_network(expression, options, job)
    return network_modules(graph, check_detection(len(graph.genes), options, job), options, job)


def _of_given_modules(expression: Source, options: ConceptOptions, job: Job[Any]) -> dict[str, Any]:
    modules = None if options.modules is None else read_modules(options.modules)
    graph: Graph
    if options.network is None:
        data = load_data(expression, options, job, modules or ())
        matched = match_modules(modules, data.given.genes, data.given.source, job.journal)
        _announce_concepts(matched, options, data, job)
        graph = Coexpression(data, options, job, finds_modules=False)
    else:
        graph = _given_network(expression, options, job, modules or ())
        matched = match_modules(modules, graph.given, graph.source, job.journal)
    labels, names = align_modules(matched, graph.genes)
    return concept_tables(labels, graph, options, job, names)


def _announce_concepts(
    matched: pd.Series, options: ConceptOptions, data: Data, job: Job[Any]
) -> None:
    """Describing a module costs about as much as finding modules among its genes."""
    labels, _ = align_modules(matched, data.analysed.genes)
    largest = data.analysed.values[labels == np.bincount(labels).argmax()]
    announce(job, module_cost(options, largest, job.engine))


def _given_network(
    expression: Source | None,
    options: GivenNetworkOptions,
    job: Job[Any],
    known_genes: Collection[str] = (),
) -> Graph:
    from genewire.api.modules.given_network import GivenNetwork  # SciPy is slow to import

    if expression is not None:
        raise GenewireError("Give either an expression table or --network, not both.")
    with job.journal.stage("reading"):
        table = network_of(options.network, job.journal, known_genes)
        return GivenNetwork(table, options, job.journal)
