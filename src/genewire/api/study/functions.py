"""The function behind ``run``."""

from dataclasses import replace

from genewire.api.cost import announce, edge_cost, module_cost
from genewire.api.data import load_data
from genewire.api.edges.edge_table import network_fields, pose_problem
from genewire.api.edges.listed_genes import ListedGenes
from genewire.api.figures.functions import write_report
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.api.modules.steps import module_fields, plan_modules
from genewire.api.reading import read
from genewire.api.study.options import RunOptions
from genewire.api.study.regulator_table import regulator_table
from genewire.model.errors import GenewireError
from genewire.model.results.study import Study
from genewire.reading.expression import Source
from genewire.validation.simulation import Simulation, planted_modules


def example(seed: int = 0) -> Simulation:
    """Simulated data with a known answer: 600 genes × 80 samples, 5 modules, 15 regulators."""
    return planted_modules(seed=seed)


@takes(RunOptions)
def run(expression: "Source | None", options: RunOptions) -> Study:
    """Do the whole analysis of a table: edges, modules and network concepts."""
    if options.example == (expression is not None):
        raise GenewireError("Give either an expression table or --example.")
    if expression is None:
        simulation = example(options.seed)
        expression = replace(read(simulation.expression), source="the simulated example")
        if options.regulators is None:
            options = replace(options, regulators=simulation.regulators)
    listed = ListedGenes(options)
    with start("run", Study, options, {"report.html": write_report}, expression=expression) as job:
        if options.example:
            message = (
                "The example is simulated, with planted modules and regulators: not real data."
            )
            job.journal.decide("example", options.seed, message, "--seed")
        data = load_data(expression, options, job, listed.names)
        plan = plan_modules(options, data, job)
        problem = pose_problem(options, listed, data, job)
        if options.threshold is not None and "edge_threshold" in options.chosen_method.parameters:
            message = "Here --threshold applies to the modules, and not to the edges."
            job.journal.decide("threshold", options.threshold, message, "--edge-threshold")
        if options.recut is None:
            announce(job, edge_cost(problem), module_cost(options, problem.values, job.engine))
        network, tables = network_fields(problem, data, job), module_fields(plan, data, job)
        hubs = regulator_table(
            network["edges"], network["regulator_names"], tables["modules"]["module"]
        )
        return job.finish(regulators=hubs, **network, **tables)
