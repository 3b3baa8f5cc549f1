"""Co-expression modules, and their network concepts."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from genewire.api.job import Input, Job, checked, start
from genewire.api.options import (
    AnalysisOptions,
    FindModulesOptions,
    GraphJobOptions,
    NetworkConceptsOptions,
)
from genewire.api.signatures import takes
from genewire.compute.workspace import Cost
from genewire.interpret.interpretation import InterpretationPlan, interpreted, plan_interpretation
from genewire.interpret.options import InterpretOptions
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError
from genewire.model.results.analysis import Concepts, Modules, Study
from genewire.modules.detection import Partition, detect, module_cost, plan_detection
from genewire.modules.tables import (
    describe_given,
    description_cost,
    match_modules,
    module_tables,
    read_modules,
    values_fingerprint,
)
from genewire.store.saving import holds_modules, load, saved_kind
from genewire.topology.concept_tables import concept_tables
from genewire.topology.graph import WeightedGraph, coexpression_network

if TYPE_CHECKING:
    from genewire.keywords import FindModulesKeywords, NetworkConceptsKeywords
    from genewire.topology.given_network import GivenNetwork

_MADE_WITH = {"traits": "--samples", "enrichment": "--gene-sets"}


@takes(FindModulesOptions)
def find_modules(
    expression: Input | None = None, **keywords: Unpack[FindModulesKeywords]
) -> Modules:
    """Find co-expression modules as WGCNA does, and describe and interpret them.

    The genes are clustered by their TOM, the tree is divided by the dynamic tree cut, and its
    branches are refined by module membership (kME). All genes are in one network.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.
        Leave it out if `network` is given.

    Returns
    -------
    Modules
        The modules, their eigengenes, hub genes and network concepts, and their tests against
        traits and gene sets. A recut in the folder of a `run` renews and returns that `Study`.

    Examples
    --------
    >>> result = gw.find_modules(gw.example().expression, power=6)
    >>> int(result.modules["module"].max())
    5

    References
    ----------
    Langfelder P, Horvath S (2008). WGCNA: an R package for weighted correlation network analysis.
    BMC Bioinformatics 9:559.

    Langfelder P, Zhang B, Horvath S (2008). Defining clusters from a hierarchical cluster tree: the
    Dynamic Tree Cut package for R. Bioinformatics 24:719.

    Dong J, Horvath S (2007). Understanding network concepts in modules. BMC Systems Biology 1:24.
    """
    options = checked(FindModulesOptions, keywords, expression)
    if _recuts_a_study_in_place(options):
        return cast(Modules, _recut_study(expression, options))  # it has all the same tables
    with start("modules", Modules, options, expression=expression) as job:
        plan = ModulePlan(_source(expression, options, job), options.analysis, job)
        tests = plan.tests(options.interpretation)
        plan.announce()
        return job.finish(plan.modules(tests))


@takes(NetworkConceptsOptions)
def network_concepts(
    expression: Input | None = None, **keywords: Unpack[NetworkConceptsKeywords]
) -> Concepts:
    """Compute the network concepts of each module, and of the unassigned genes.

    These are density, centralization, heterogeneity, the clustering coefficient, conformity and
    factorizability.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.
        Leave it out if `network` is given.

    Returns
    -------
    Concepts
        The concepts by module and by gene, and how well the paper's four observations hold.

    Examples
    --------
    >>> example = gw.example()
    >>> result = gw.network_concepts(example.expression, modules=example.modules, power=6)
    >>> result.concepts["size"].tolist()
    [160, 150, 110, 80, 60, 40]

    References
    ----------
    Dong J, Horvath S (2007). Understanding network concepts in modules. BMC Systems Biology 1:24.
    """
    options = checked(NetworkConceptsOptions, keywords, expression)
    output = options.output
    if inner := output is not None and holds_modules(Path(output)) and Path(output, "concepts"):
        options = options.updated({"output": inner})
    with start("concepts", Concepts, options, expression=expression) as job:
        if inner:
            message = f"The concepts go to {inner}, so that the result around it stays whole."
            job.journal.decide("output", inner.name, message, "--output")
        if not options.finds_modules:
            return job.finish(_of_given_modules(expression, options, job))
        plan = ModulePlan(_source(expression, options, job), options.analysis, job)
        plan.announce()
        graph = _graph(plan.source, options.analysis, job)
        labels = plan.partition(graph).labels
        return job.finish(concept_tables(labels, graph, options.analysis.concepts, job))


class ModulePlan:
    """The way to the modules of a matrix or a given network, checked before any heavy work."""

    def __init__(self, source: Prepared | GivenNetwork, options: AnalysisOptions, job: Job) -> None:
        self.source, self._options, self._job = source, options, job
        self._data = source if isinstance(source, Prepared) else None
        genes = len(source.analysed.genes if isinstance(source, Prepared) else source.genes)
        kept = options.coexpression.adjacency.count_kept(genes)
        self._keeps_all = kept == genes
        self._earlier = plan_detection(kept, options.detection, job.engine)

    def tests(self, options: InterpretOptions) -> InterpretationPlan:
        return plan_interpretation(self._data, options, self._job.journal, self._keeps_all)

    def announce(self, *other_stages: Cost) -> None:
        """Say what to expect, unless an earlier tree may spare most of the work."""
        if self._data is not None and self._earlier is None:
            self._job.announce(*other_stages, cost_of_modules(self._data, self._options, self._job))

    def partition(self, graph: WeightedGraph) -> Partition:
        return detect(graph, self._options.detection, self._job, self._earlier, for_recuts=True)

    def modules(self, tests: InterpretationPlan) -> Modules:
        graph = _graph(self.source, self._options, self._job, always_scan=True)
        tests = tests.within(graph, self._job.journal)
        found = module_tables(graph, self.partition(graph), self._options.concepts, self._job)
        return interpreted(found, graph, tests, self._job)


def cost_of_modules(data: Prepared, options: AnalysisOptions, job: Job) -> Cost:
    return module_cost(data.analysed.values, options.coexpression, options.detection, job.engine)


def _source(
    expression: Input | None,
    options: GraphJobOptions,
    job: Job,
    known_genes: Collection[str] = (),
) -> Prepared | GivenNetwork:
    if options.given.network is None:
        return job.prepare(expression, options.data, known_genes)
    from genewire.topology.given_network import given_network  # SciPy is slow to import

    if expression is not None:
        raise GenewireError("Give either an expression matrix or --network, not both.")
    rule, tom = options.analysis.coexpression.adjacency, options.analysis.detection.tom
    with job.journal.stage("reading"):
        return given_network(options.given, rule, tom, job.journal, known_genes)


def _graph(
    source: Prepared | GivenNetwork, options: AnalysisOptions, job: Job, always_scan: bool = False
) -> WeightedGraph:
    if not isinstance(source, Prepared):
        return source
    return coexpression_network(source, options.coexpression, job, job.scan, always_scan)


def _of_given_modules(
    expression: Input | None, options: NetworkConceptsOptions, job: Job
) -> Concepts:
    modules = None if options.modules is None else read_modules(options.modules)
    source, analysis = _source(expression, options, job, modules or ()), options.analysis
    if isinstance(source, Prepared):
        matched = match_modules(modules, source.given.genes, source.given.source, job.journal)
        measure = analysis.coexpression.association.chosen()
        job.announce(description_cost(matched, source, measure, job.engine))
    else:
        matched = match_modules(modules, source.given, source.source, job.journal)
    return describe_given(matched, _graph(source, analysis, job), analysis.concepts, job)


def _recuts_a_study_in_place(options: FindModulesOptions) -> bool:
    output, recut = options.output, options.analysis.detection.recut
    if output is None or not isinstance(recut, str | PathLike) or options.given.network is not None:
        return False
    return Path(recut).resolve() == Path(output).resolve() and saved_kind(Path(output)) is Study


def _recut_study(expression: Input | None, options: FindModulesOptions) -> Study:
    """The study with its edges, and with new modules, regulators' modules and report."""
    from genewire.inference.network import study_of, with_edges_of  # only a study has edges

    with start("modules", Study, options, expression=expression) as job:
        study = cast(Study, load(options.analysis.detection.recut))
        data = job.prepare(expression, options.data, study.network.regulator_names)
        if study.coexpression.fingerprints.get("values") != values_fingerprint(data):
            raise GenewireError(
                f"The edges in {options.output} come from other values than these. Give the "
                "same matrix and options of preparation as then, or choose another output."
            )
        plan = ModulePlan(data, options.analysis.updated({"recut": study}), job)
        modules = plan.modules(plan.tests(options.interpretation))
        message = "Kept the earlier result's edges, and renewed its report."
        job.journal.decide("kept_edges", True, message)
        for table, option in _MADE_WITH.items():
            if table in study.tables and table not in modules.tables:
                message = f"{table}.tsv is removed: it described the earlier modules."
                job.journal.warn(f"removed_{table}", True, message, option)
        return job.finish(study_of(study.network, modules), with_edges_of(job.record, study.record))
