"""The association of all pairs of genes, and the gene regulatory network."""

from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

from genewire.api.job import Input, checked, start
from genewire.api.options import AssociateOptions, InferOptions
from genewire.api.signatures import takes
from genewire.association.measuring import association_matrix
from genewire.inference.listed import ListedGenes
from genewire.inference.network import edge_cost, infer_network, pose_problem
from genewire.model.results.analysis import Association, Network

if TYPE_CHECKING:
    from genewire.keywords import AssociateKeywords, InferKeywords


@takes(AssociateOptions)
def associate(expression: Input, **keywords: Unpack[AssociateKeywords]) -> Association:
    """Measure the association of every pair of genes: a correlation, or mutual information.

    Two genes are compared on the samples in which neither has a missing value.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    Association
        Its `matrix` has every gene on both axes, in input order.

    Examples
    --------
    >>> gw.associate(gw.example().expression, measure="dcor").matrix.shape
    (600, 600)

    References
    ----------
    Langfelder P, Horvath S (2012). Fast R functions for robust correlations and hierarchical
    clustering. Journal of Statistical Software 46(11).

    Székely GJ, Rizzo ML, Bakirov NK (2007). Measuring and testing dependence by correlation of
    distances. Annals of Statistics 35:2769.
    """
    options = checked(AssociateOptions, keywords, expression)
    with start("associate", Association, options, expression=expression) as job:
        data = job.prepare(expression, options.data)
        return job.finish(association_matrix(data, options.association, options.time_series, job))


@takes(InferOptions)
def infer(expression: Input, **keywords: Unpack[InferKeywords]) -> Network:
    """Infer a gene regulatory network. An edge shows association, and is no proof of regulation.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    Network
        Its `edges` have a source, a target, a weight and a sign, and the best is first.

    Examples
    --------
    >>> example = gw.example()
    >>> edges = gw.infer(example.expression, regulators=example.regulators, top=100).edges
    >>> len(edges), bool(edges["source"].isin(example.regulators).all())
    (100, True)

    References
    ----------
    Chen G, Larsen P, Almasri E, Dai Y (2008). Rank-based edge reconstruction for scale-free genetic
    regulatory networks. BMC Bioinformatics 9:75.

    Network inference from gene expression data with distance correlation and network topology
    centrality (2021). Algorithms 14(2):61.
    """
    options = checked(InferOptions, keywords, expression)
    listed = ListedGenes(options.inference.edges)
    with start(
        "infer", Network, replace(options, inference=options.settled), expression=expression
    ) as job:
        data = job.prepare(expression, options.data, listed.names)
        problem = pose_problem(data, listed, options.settled, job)
        job.announce(edge_cost(problem))
        return job.finish(infer_network(problem, data.analysed, job))
