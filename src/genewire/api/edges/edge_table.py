"""From prepared data to the labelled table of edges."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.edges.listed_genes import ListedGenes
from genewire.api.edges.options import NetworkOptions
from genewire.api.edges.time_order import find_timeline
from genewire.api.interpretation.steps import gene_symbols
from genewire.api.job import Job
from genewire.association.catalogue import PEARSON
from genewire.association.timeline import END, Timeline
from genewire.compute.checkpoints import Arrays
from genewire.inference.edges import Edges
from genewire.inference.problem import Problem
from genewire.model.errors import GenewireError


def pose_problem(
    options: NetworkOptions, listed: ListedGenes, data: Data, job: Job[Any]
) -> Problem:
    """Align all that the user gave with the data. This is quick, and finds their mistakes."""
    method, journal = options.chosen_method, job.journal
    if method.needs_regulators and options.regulators is None:
        raise GenewireError(
            f"--method {method.name} needs --regulators. Without a list, use symmetric-n."
        )
    measure = options.chosen_measure(usual=method.measure or PEARSON)
    if options.uses_time_order:
        timeline = find_timeline(options, data, journal)
    else:
        timeline = Timeline(np.full(len(data.analysed.samples), END))
    problem = Problem(
        values=data.analysed.values,
        is_regulator=listed.is_regulator(data, journal),
        perturbed=listed.perturbed(data, journal),
        neighbourhoods=listed.neighbourhoods(data, journal),
        timeline=timeline,
        measure=measure,
        options=options,
        engine=job.engine,
        journal=journal,
    )
    if method.measure is None:
        journal.decide("method", [method.name], f"Edges by {method.title}.", "--method")
    else:
        message = f"Edges by {method.title} on {measure.title}."
        journal.decide("method", [method.name, measure.name], message, "--method, --measure")
    return problem


def network_fields(problem: Problem, data: Data, job: Job[Any]) -> dict[str, Any]:
    """The fields of a `Network`."""

    def solve() -> Arrays:
        job.engine.limit_tiles(problem.measure.largest_tile(problem.values.shape[1]))
        found = problem.options.chosen_method.solve(problem).best(problem.options.top)
        return {name: column for name, column in vars(found).items() if column is not None}

    with problem.journal.stage("edges"):
        edges = Edges(**job.checkpoints.once("edges", problem.fingerprint, solve))
    table = pd.DataFrame(
        {
            "source": data.analysed.genes[edges.source],
            "target": data.analysed.genes[edges.target],
            "weight": edges.weight,
            "sign": edges.sign,
            "directed": edges.directed,
        }
    )
    if edges.confidence is not None:
        table["confidence"] = edges.confidence
    if (symbols := gene_symbols(data)) is not None:
        table["source_symbol"] = symbols.to_numpy()[edges.source]
        table["target_symbol"] = symbols.to_numpy()[edges.target]
    return {"edges": table, "regulator_names": tuple(data.analysed.genes[problem.is_regulator])}
