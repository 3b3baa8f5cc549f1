"""The functions behind ``associate`` and ``infer``."""

from genewire.api.cost import announce, edge_cost, matrix_cost
from genewire.api.data import load_data
from genewire.api.edges.edge_table import network_fields, pose_problem
from genewire.api.edges.listed_genes import ListedGenes
from genewire.api.edges.matrix_table import matrix_table
from genewire.api.edges.options import AssociateOptions, InferOptions
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.model.results.edges import Association, Network
from genewire.reading.expression import Source


@takes(AssociateOptions)
def associate(expression: Source, options: AssociateOptions) -> Association:
    """Measure the association of every pair of genes in a table."""
    with start("associate", Association, options, expression=expression) as job:
        data = load_data(expression, options, job)
        announce(job, matrix_cost(options.chosen_measure(), data.analysed.values, job.engine))
        return job.finish(matrix=matrix_table(options, data, job))


@takes(InferOptions)
def infer(expression: Source, options: InferOptions) -> Network:
    """Infer a network's edges from a table."""
    listed = ListedGenes(options)
    with start("infer", Network, options, expression=expression) as job:
        data = load_data(expression, options, job, listed.names)
        problem = pose_problem(options, listed, data, job)
        announce(job, edge_cost(problem))
        return job.finish(**network_fields(problem, data, job))
