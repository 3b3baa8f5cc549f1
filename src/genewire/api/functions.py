"""The public functions. Each command is a thin layer over one of them."""

from dataclasses import replace

from genewire.api.concept_tables import concept_tables
from genewire.api.edge_table import edge_table, plan_edges
from genewire.api.given_modules import align_modules, read_modules
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.api.matrix_table import matrix_table
from genewire.api.module_tables import (
    check_network_type,
    module_tables,
    require_memory_for_modules,
    scan_network,
)
from genewire.api.options import (
    CommonOptions,
    ConceptOptions,
    FindModulesOptions,
    InferOptions,
    RunOptions,
)
from genewire.io.expression import Source, read_expression
from genewire.io.options import ReadOptions
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.model.results import Association, Concepts, Modules, Network, Study
from genewire.modules.options import ModuleOptions
from genewire.validation.planted import Simulation, planted_modules


def example(seed: int = 0) -> Simulation:
    """Simulated data with a known answer: 600 genes × 80 samples, 5 modules, 15 regulators."""
    return planted_modules(seed=seed)


@takes(ReadOptions)
def read(expression: Source, options: ReadOptions) -> Expression:
    """Read an expression table, without filtering or transforming it."""
    return read_expression(expression, options, Journal())


@takes(CommonOptions)
def associate(expression: Source, options: CommonOptions) -> Association:
    """Measure the association of every pair of genes."""
    with start("associate", Association, expression, options) as job:
        return job.finish(matrix=matrix_table(job.load(), job))


@takes(InferOptions)
def infer(expression: Source, options: InferOptions) -> Network:
    """Infer a network's edges."""
    plan = plan_edges(options)
    with start("infer", Network, expression, options) as job:
        return job.finish(edges=edge_table(plan, job.load(plan.regulators), job))


@takes(FindModulesOptions)
def find_modules(expression: Source, options: FindModulesOptions) -> Modules:
    """Find co-expression modules, with their eigengenes and network concepts."""
    with start("modules", Modules, expression, options) as job:
        check_network_type(options, job)
        data = job.load()
        require_memory_for_modules(data, job)
        return job.finish(**module_tables(options, data, job))


@takes(ConceptOptions)
def network_concepts(expression: Source, options: ConceptOptions) -> Concepts:
    """Compute the network concepts of each module, and of the unassigned genes."""
    with start("concepts", Concepts, expression, options) as job:
        check_network_type(options, job)
        if options.modules is None:
            data = job.load()
            require_memory_for_modules(data, job)
            tables = module_tables(options, data, job)
            return job.finish(**{name: tables[name] for name in Concepts.TABLES})
        modules = read_modules(options.modules)
        data = job.load(modules)
        labels, names = align_modules(modules, data, job.journal)
        rule: ModuleOptions = options
        if options.power is None and options.threshold is None:
            rule = scan_network(options, data, job).options
        return job.finish(**concept_tables(labels, rule, data, job, names))


@takes(RunOptions)
def run(expression: "Source | None", options: RunOptions) -> Study:
    """Do the whole analysis: edges, modules and network concepts."""
    if options.example == (expression is not None):
        raise GenewireError("Give either an expression table or --example.")
    if expression is None:
        simulation = example(options.seed)
        expression = replace(read(simulation.expression), source="the simulated example")
        if options.regulators is None:
            options = replace(options, regulators=simulation.regulators)
    plan = plan_edges(options)
    with start("run", Study, expression, options) as job:
        if options.example:
            message = (
                "The example is simulated, with planted modules and regulators: not real data."
            )
            job.journal.decide("example", options.seed, message, "--seed")
        check_network_type(options, job)
        data = job.load(plan.regulators)
        require_memory_for_modules(data, job)
        return job.finish(edges=edge_table(plan, data, job), **module_tables(options, data, job))
