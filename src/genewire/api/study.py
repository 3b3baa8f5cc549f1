"""The whole analysis in one call, and a look ahead to it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from genewire.api.job import Input, checked, start
from genewire.api.modules import ModulePlan, cost_of_modules
from genewire.api.options import InspectOptions, RunOptions
from genewire.api.signatures import takes
from genewire.inference.listed import ListedGenes
from genewire.inference.network import edge_cost, infer_network, pose_problem, study_of
from genewire.inference.options import EdgeOptions
from genewire.model.expression import AnyExpression
from genewire.model.messages import GenewireError, Journal
from genewire.model.results.analysis import Inspection, Study
from genewire.reading.expression import read_source
from genewire.reading.options import ReadOptions
from genewire.validation.simulation import planted_modules

if TYPE_CHECKING:
    from genewire.keywords import InspectKeywords, RunKeywords


@takes(RunOptions)
def run(expression: Input | None = None, **keywords: Unpack[RunKeywords]) -> Study:
    """Do the whole analysis: a gene regulatory network, co-expression modules and their topology.

    Saved, the result also has a report.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.
        Leave it out for the `example`.

    Returns
    -------
    Study
        All the tables of `infer` and of `find_modules`, and the leading regulators.

    Examples
    --------
    >>> example = gw.example()
    >>> study = gw.run(example.expression, regulators=example.regulators)
    >>> len(study.regulators), int(study.modules["module"].max())
    (15, 5)

    References
    ----------
    Langfelder P, Horvath S (2008). WGCNA: an R package for weighted correlation network analysis.
    BMC Bioinformatics 9:559.

    Dong J, Horvath S (2007). Understanding network concepts in modules. BMC Systems Biology 1:24.
    """
    if bool(keywords.get("example")) == (expression is not None):
        raise GenewireError("Give either an expression matrix or --example.")
    if expression is None:
        expression, keywords = _example_call(keywords)
    options = checked(RunOptions, keywords, expression)
    listed = ListedGenes(options.inference.edges)
    with start("run", Study, options, expression=expression) as job:
        if options.example:
            message = (
                "The example is simulated, with planted modules and regulators: not real data."
            )
            job.journal.decide("example", options.inference.edges.seed, message, "--seed")
        data = job.prepare(expression, options.data, listed.names)
        plan = ModulePlan(data, options.analysis, job)
        tests = plan.tests(options.interpretation)
        problem = pose_problem(data, listed, options.inference, job)
        threshold = options.analysis.coexpression.adjacency.threshold
        if threshold is not None and "edge_threshold" in problem.options.chosen_method.parameters:
            message = "Here --threshold applies to the modules, and not to the edges."
            job.journal.decide("threshold", threshold, message, "--edge-threshold")
        plan.announce(edge_cost(problem))
        return job.finish(study_of(infer_network(problem, data.analysed, job), plan.modules(tests)))


@takes(InspectOptions)
def inspect(expression: Input, **keywords: Unpack[InspectKeywords]) -> Inspection:
    """Read, prepare and check all that `run` would, and estimate its time and memory.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    Inspection
        The genes and samples that would be analysed. Printed, it shows every decision.

    Examples
    --------
    >>> int(gw.inspect(gw.example().expression, top_genes=400).genes["analysed"].sum())
    400
    """
    options = checked(InspectOptions, keywords, expression)
    listed = ListedGenes(options.inference.edges)
    with start("inspect", Inspection, options, expression=expression) as job:
        data = job.prepare(expression, options.data, listed.names)
        ModulePlan(data, options.analysis, job).tests(options.interpretation)
        edges = edge_cost(pose_problem(data, listed, options.inference, job))
        cost = job.total_cost(edges, cost_of_modules(data, options.analysis, job))
        return job.finish(Inspection.of(data, *cost))


def _example_call(keywords: RunKeywords) -> tuple[AnyExpression, RunKeywords]:
    """The example's matrix and, unless the user lists others, its regulators."""
    simulation = planted_modules(seed=EdgeOptions.of({"seed": keywords.get("seed", 0)}).seed)
    matrix = read_source(simulation.expression, ReadOptions(), Journal())
    if keywords.get("regulators") is None:
        keywords = {**keywords, "regulators": simulation.regulators}
    return replace(matrix, source="the simulated example"), keywords
