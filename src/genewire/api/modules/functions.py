"""The functions behind ``modules`` and ``concepts``."""

from genewire.api.data import load_data
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.api.modules.concept_tables import concept_tables
from genewire.api.modules.given_modules import align_modules, read_modules
from genewire.api.modules.module_tables import (
    check_network_type,
    module_tables,
    require_memory_for_modules,
    scan_network,
)
from genewire.api.modules.options import ConceptOptions, FindModulesOptions
from genewire.io.expression import Source
from genewire.model.results.modules import Concepts, Modules


@takes(FindModulesOptions)
def find_modules(expression: Source, options: FindModulesOptions) -> Modules:
    """Find a table's co-expression modules, with their eigengenes and network concepts."""
    with start("modules", Modules, options, expression=expression) as job:
        check_network_type(options)
        data = load_data(expression, options, job)
        require_memory_for_modules(data, job)
        return job.finish(**module_tables(options, data, job))


@takes(ConceptOptions)
def network_concepts(expression: Source, options: ConceptOptions) -> Concepts:
    """Compute the network concepts of each module, and of the unassigned genes."""
    with start("concepts", Concepts, options, expression=expression) as job:
        check_network_type(options)
        if options.modules is None:
            data = load_data(expression, options, job)
            require_memory_for_modules(data, job)
            tables = module_tables(options, data, job)
            return job.finish(**{name: tables[name] for name in Concepts.table_names()})
        modules = read_modules(options.modules)
        data = load_data(expression, options, job, modules)
        labels, names = align_modules(modules, data, job.journal)
        rule: FindModulesOptions = options
        if options.power is None and options.threshold is None:
            rule = scan_network(options, data, job).options
        return job.finish(**concept_tables(labels, rule, data, job, names))
