"""From prepared data to the labelled table of edges."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.edges.options import InferOptions
from genewire.api.job import Job
from genewire.association.ranks import spearman_signs
from genewire.inference.catalogue import Method, Problem, choose_method
from genewire.inference.edges import orient
from genewire.io.gene_lists import read_gene_list
from genewire.model.arrays import Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.prepare.matching import match_genes


class EdgePlan(NamedTuple):
    """What can be settled before the table is read."""

    method: Method
    options: InferOptions
    regulators: list[str]


def plan_edges(options: InferOptions) -> EdgePlan:
    given = options.regulators
    method = choose_method(options, has_regulators=given is not None)
    if isinstance(given, str | PathLike):
        given = read_gene_list(Path(given))
    names = [] if given is None else list(dict.fromkeys(map(str, given)))
    return EdgePlan(method, options, names)


def edge_table(plan: EdgePlan, data: Data, job: Job[Any]) -> pd.DataFrame:
    method, options, _ = plan
    values, genes = data.analysed.values, data.analysed.genes
    is_regulator = _find_regulators(plan, data, job.journal)
    measure = options.chosen_measure(usual=method.measure)
    message = f"Edges by {method.title} on {measure.title}."
    job.journal.decide("method", [method.name, measure.name], message, "--method, --measure")
    with job.journal.stage("edges"):
        problem = Problem(measure.prepare(values), is_regulator, options, job.engine, job.journal)
        edges, directed = orient(method.solve(problem), is_regulator)
        best = slice(options.top)
        sources, targets, strengths = edges.first[best], edges.second[best], edges.values[best]
        signs = np.sign(strengths) if measure.signed else spearman_signs(values, sources, targets)
    return pd.DataFrame(
        {
            "source": genes[sources],
            "target": genes[targets],
            "weight": np.abs(strengths),
            "sign": signs.astype(int),
            "directed": directed[best],
        }
    )


def _find_regulators(plan: EdgePlan, data: Data, journal: Journal) -> Mask:
    given, names = plan.options.regulators, plan.regulators
    positions = match_genes(names, data.given.genes.tolist()) if names else np.empty(0, int)
    is_regulator: Mask = data.analysed.genes.isin(data.given.genes[positions[positions >= 0]])
    if given is None:
        return is_regulator
    if not is_regulator.any():
        source = given if isinstance(given, str | PathLike) else "regulators"
        raise GenewireError(
            f"{source}: no regulator is among the usable genes of {data.given.source}. The list "
            f"has {a_few(names) or 'no names'}; the table has {a_few(data.analysed.genes)}. "
            "Use the same identifiers in both."
        )
    absent = [name for name, position in zip(names, positions, strict=True) if position < 0]
    message = f"Found {is_regulator.sum():,} of {counted(len(names), 'regulator')}"
    message += f"; not in the table: {a_few(absent)}." if absent else "."
    journal.decide("regulators", {"found": int(is_regulator.sum()), "absent": absent}, message)
    return is_regulator
