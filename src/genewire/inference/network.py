"""From prepared values to the labelled gene regulatory network, and its leading regulators."""

from dataclasses import replace

import numpy as np
import pandas as pd

from genewire.association.catalogue import PEARSON
from genewire.association.measuring import settle_measure, time_a_pair
from genewire.association.options import TimeOptions
from genewire.association.timeline import END, Profiles, Timeline, find_timeline
from genewire.compute.stored import Triangle
from genewire.compute.workspace import Arrays, Cost, Workspace, product_rate
from genewire.inference.edges import Edges
from genewire.inference.listed import ListedGenes
from genewire.inference.options import EdgeOptions, InferenceOptions
from genewire.inference.problem import Problem
from genewire.model.expression import Expression, Prepared
from genewire.model.messages import Record
from genewire.model.results.analysis import Modules, Network, Study
from genewire.reading.gene_names import symbols_in

_MODULES_LISTED = 5

_OPTIONS = {*EdgeOptions.names(), *TimeOptions.names()}
_TOPICS = {
    *_OPTIONS,
    *("perturbed_genes_absent", "perturbed_samples_absent", "time_order"),
    *("evidence", "edge_cut", "theta", "neighbour_cut"),
}
"""Of every decision that this package takes."""


def pose_problem(
    data: Prepared, listed: ListedGenes, options: InferenceOptions, work: Workspace
) -> Problem:
    """Align all that the user gave with the data. This is quick, and finds their mistakes."""
    method, time_series, journal = options.edges.chosen_method, options.time_series, work.journal
    values, measure = data.analysed.values, PEARSON
    if options.uses_time_order:
        timeline = find_timeline(time_series, data, journal)
    else:
        timeline = Timeline(np.full(values.shape[1], END))
    if method.measure is not None:
        compared = Profiles.of(values, timeline, time_series.segments, time_series.lag).values
        measure = settle_measure(options.association, compared, journal, method.measure)
    problem = Problem(
        values=values,
        is_regulator=listed.is_regulator(data, journal),
        perturbed=listed.perturbed(data, journal),
        neighbourhoods=listed.neighbourhoods(data, journal),
        timeline=timeline,
        measure=measure,
        options=options.edges,
        time_series=time_series,
        engine=work.engine.with_tiles_up_to(measure.largest_tile(values.shape[1])),
        journal=journal,
    )
    if method.measure is None:
        journal.decide("method", [method.name], f"Edges by {method.title}.", "--method")
    else:
        message = f"Edges by {method.title} on {measure.title}."
        journal.decide("method", [method.name, measure.name], message, "--method, --measure")
    return problem


def edge_cost(problem: Problem) -> Cost:
    method, (genes, samples) = problem.options.chosen_method, problem.values.shape
    sources = problem.sources
    seconds = method.work(problem) / product_rate()
    nbytes = 4 * sources * genes if method.holds_panel else 6 * 4 * sources * samples
    if method.measure is not None:
        each, costly = time_a_pair(problem.measure, problem.values)
        if method.passes:
            cached = costly and method.passes > 1 and problem.engine.fits(Triangle.nbytes(genes))
            seconds += each * genes**2 / 2 * (1 if cached else method.passes)
            nbytes += cached * Triangle.nbytes(genes)
        else:
            seconds += each * sources * (genes - sources / 2)
    return Cost(seconds / problem.engine.threads, nbytes)


def infer_network(problem: Problem, analysed: Expression, work: Workspace) -> Network:
    def solve() -> Arrays:
        found = problem.options.chosen_method.solve(problem).best(problem.options.top)
        return {name: column for name, column in vars(found).items() if column is not None}

    with work.journal.stage("edges"):
        edges = Edges(**work.checkpoints.once("edges", problem.fingerprint, solve))
    table = pd.DataFrame(
        {
            "source": analysed.genes[edges.source],
            "target": analysed.genes[edges.target],
            "weight": edges.weight,
            "sign": edges.sign,
            "directed": edges.directed,
        }
    )
    if edges.confidence is not None:
        table["confidence"] = edges.confidence
    if (symbols := symbols_in(analysed.gene_annotation)) is not None:
        table["source_symbol"] = symbols.to_numpy()[edges.source]
        table["target_symbol"] = symbols.to_numpy()[edges.target]
    return Network(edges=table, regulator_names=tuple(analysed.genes[problem.is_regulator]))


def study_of(network: Network, found: Modules) -> Study:
    return Study(network=network, coexpression=found, regulators=_regulator_table(network, found))


def _regulator_table(network: Network, found: Modules) -> pd.DataFrame | None:
    """Without a list, the regulators are the sources of directed edges; None if there are none.

    An undirected edge counts for each of its genes.
    """
    edges, modules = network.edges, found.modules["module"]
    regulators = pd.Index(network.regulator_names or edges.query("directed")["source"].unique())
    if len(regulators) == 0:
        return None
    turned = edges.query("~directed").rename(columns={"source": "target", "target": "source"})
    links = pd.concat([part[part["source"].isin(regulators)] for part in (edges, turned)])
    links = links.assign(module=links["target"].map(modules), repressed=links["sign"] < 0)
    table = links.groupby("source").agg(
        targets=("target", "size"), weight=("weight", "sum"), repressed=("repressed", "sum")
    )
    table = table.reindex(regulators.sort_values().rename("regulator"), fill_value=0)
    table["module"] = modules.reindex(table.index)

    counts = links.query("module > 0").groupby(["source", "module"], as_index=False).size()
    counts = counts.sort_values("size", ascending=False, kind="stable")
    counts = counts.groupby("source").head(_MODULES_LISTED)
    texts = counts["module"].astype(str) + " (" + counts["size"].astype(str) + ")"
    table["target_modules"] = texts.groupby(counts["source"]).agg(", ".join)
    table["target_modules"] = table["target_modules"].fillna("none").astype(str)
    return table.sort_values("weight", ascending=False, kind="stable")


def with_edges_of(record: Record, earlier: Record) -> Record:
    """`record`, and all that `earlier` says of how the edges were made."""
    inputs = {role: file for role, file in earlier.inputs.items() if role in _OPTIONS}
    parameters = {name: earlier.parameters.get(name) for name in sorted(_OPTIONS)}
    decisions = (decision for decision in earlier.decisions if decision.topic in _TOPICS)
    return replace(
        record,
        inputs={**record.inputs, **inputs},
        parameters={**record.parameters, **parameters},
        decisions=(*record.decisions, *decisions),
    )
