"""The single steps from a file to its TOM. Each takes the value of an earlier one, too."""

from typing import TYPE_CHECKING, Unpack

import pandas as pd

from genewire.api.job import Input, Job, checked, start
from genewire.api.options import (
    AdjacencyFrameOptions,
    PreparingOptions,
    ReadingOptions,
    ScanningOptions,
    TomFrameOptions,
)
from genewire.api.signatures import takes
from genewire.compute.gathering import require_whole
from genewire.console import observer_for
from genewire.model.expression import AnyExpression, Prepared, is_gene_matrix
from genewire.model.messages import Journal
from genewire.model.options import Idle
from genewire.model.results.analysis import PowerScan
from genewire.preparation.options import DataOptions
from genewire.reading.expression import Source, read_source, unread_options
from genewire.topology.graph import Coexpression, coexpression_network
from genewire.topology.options import CoexpressionOptions
from genewire.topology.steps import adjacency_frame, power_scan, tom_frame, tom_of_adjacency

if TYPE_CHECKING:
    from genewire.keywords import (
        AdjacencyKeywords,
        PickSoftThresholdKeywords,
        PrepareKeywords,
        ReadKeywords,
        TomKeywords,
    )


@takes(ReadingOptions)
def read(expression: Source, **keywords: Unpack[ReadKeywords]) -> AnyExpression:
    """Read an expression matrix, without filtering or transforming it.

    Parameters
    ----------
    expression : path, DataFrame, array or AnnData
        Text, Excel, Parquet, GEO, GCT, 10x or h5ad, or a folder with a file for each sample.

    Returns
    -------
    Expression or SparseExpression
        The values, with their genes, samples and annotation.

    Examples
    --------
    >>> gw.read(gw.example().expression)
    Expression: 600 genes × 80 samples from the DataFrame
    """
    options = ReadingOptions.of(keywords, [unread_options(expression, keywords.get("genes_in"))])
    with observer_for(options.messages) as observer:
        return read_source(expression, options.reading, Journal(observer))


@takes(PreparingOptions)
def prepare(expression: Input, **keywords: Unpack[PrepareKeywords]) -> Prepared:
    """Filter, normalise and adjust an expression matrix, as every analysis does first.

    Counts are normalised for library size and logged, rarely seen and constant genes are set aside,
    and batch effects are removed on request. Missing values stay missing.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    Prepared
        Any function takes it in place of the matrix. ``to_frame()`` gives its values.

    Examples
    --------
    >>> prepared = gw.prepare(gw.example().expression, top_genes=400)
    >>> prepared.to_frame().shape
    (400, 80)

    References
    ----------
    Anders S, Huber W (2010). Differential expression analysis for sequence count data. Genome
    Biology 11:R106.
    """
    options = checked(PreparingOptions, keywords, expression)
    with start("prepare", None, options, expression=expression) as job:
        return job.prepare(expression, options.data)


@takes(ScanningOptions)
def pick_soft_threshold(
    expression: Input, **keywords: Unpack[PickSoftThresholdKeywords]
) -> PowerScan:
    """Scan the candidate powers, and pick the lowest that gives a scale-free network.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    PowerScan
        The fit of each power, and the `power` that `find_modules` would use. A later step takes it
        in place of the matrix, and keeps to its measure and network type.

    Examples
    --------
    >>> scan = gw.pick_soft_threshold(gw.example().expression)
    >>> gw.find_modules(scan).power == scan.power
    True

    References
    ----------
    Zhang B, Horvath S (2005). A general framework for weighted gene co-expression network analysis.
    Statistical Applications in Genetics and Molecular Biology 4:17.
    """
    options = checked(ScanningOptions, keywords, expression)
    with start("pick_soft_threshold", PowerScan, options, expression=expression) as job:
        return job.finish(
            power_scan(job.prepare(expression, options.data), options.coexpression, job)
        )


@takes(AdjacencyFrameOptions)
def adjacency(expression: Input, **keywords: Unpack[AdjacencyKeywords]) -> pd.DataFrame:
    """Compute the adjacency matrix of the co-expression network.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    DataFrame
        The analysed genes on both axes, in input order: float32 from 0 to 1, with ones on the
        diagonal.

    Examples
    --------
    >>> gw.adjacency(gw.example().expression, power=6).shape
    (600, 600)

    References
    ----------
    Zhang B, Horvath S (2005). A general framework for weighted gene co-expression network analysis.
    Statistical Applications in Genetics and Molecular Biology 4:17.
    """
    options = checked(AdjacencyFrameOptions, keywords, expression)
    with start("adjacency", None, options, expression=expression) as job:
        return adjacency_frame(_whole_network(expression, options, job), job.engine)


@takes(TomFrameOptions)
def tom(expression: Input, **keywords: Unpack[TomKeywords]) -> pd.DataFrame:
    """Compute the topological overlap matrix (TOM), by which modules are found.

    Parameters
    ----------
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.
        It may also be an adjacency matrix, which has no signs and so gives the unsigned TOM.

    Returns
    -------
    DataFrame
        The analysed genes on both axes, in input order: float32 from 0 to 1, with ones on the
        diagonal.

    Examples
    --------
    >>> matrix = gw.tom(gw.example().expression, power=6, overlap_type="unsigned")
    >>> float(matrix.loc["G0001", "G0001"])
    1.0

    References
    ----------
    Zhang B, Horvath S (2005). A general framework for weighted gene co-expression network analysis.
    Statistical Applications in Genetics and Molecular Biology 4:17.
    """
    if isinstance(expression, pd.DataFrame) and is_gene_matrix(expression):
        settled = [*DataOptions.names(), *CoexpressionOptions.names()]
        options = TomFrameOptions.of(keywords, [Idle(settled, "has no effect on an adjacency")])
        with start("tom", None, options) as job:
            return tom_of_adjacency(expression, options.tom, job.engine)
    options = checked(TomFrameOptions, keywords, expression)
    with start("tom", None, options, expression=expression) as job:
        return tom_frame(_whole_network(expression, options, job), options.tom, job.engine)


def _whole_network(expression: Input, options: AdjacencyFrameOptions, job: Job) -> Coexpression:
    data = job.prepare(expression, options.data)
    require_whole(options.coexpression.adjacency.count_kept(len(data.analysed.genes)), job.engine)
    return coexpression_network(data, options.coexpression, job, job.scan)
