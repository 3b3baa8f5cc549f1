"""Module preservation, consensus modules and module stability."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from genewire.api.job import Input, Job, checked, matrix_in, start
from genewire.api.options import CompareOptions, ConsensusOptions, StabilityOptions
from genewire.api.signatures import takes
from genewire.interpret.preservation import module_preservation
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError, NumberedJournal
from genewire.model.results.checks import Consensus, Preservation, Stability
from genewire.modules.consensus import consensus_modules
from genewire.modules.options import ReferenceOptions
from genewire.modules.reference import Reference, modules_in, rebuild_reference
from genewire.modules.stability import module_stability
from genewire.preparation.pipeline import prepare_source
from genewire.reading.expression import Source
from genewire.store.saving import Saved

if TYPE_CHECKING:
    from genewire.keywords import CompareKeywords, ConsensusKeywords, StabilityKeywords


@takes(CompareOptions)
def compare(modules: Saved, expression: Input, **keywords: Unpack[CompareKeywords]) -> Preservation:
    """Test whether modules are preserved in another expression matrix.

    Parameters
    ----------
    modules : Modules, Study or path
        A result of `find_modules` or `run`, or its folder. Its expression matrix is read again,
        unless it is given as `reference`.
    expression : path, DataFrame, array, AnnData, or the value of an earlier step
        The expression matrix: counts, TPM or logarithms, with the genes in rows or in columns.
        It may be what `read`, `prepare` or `pick_soft_threshold` returned.

    Returns
    -------
    Preservation
        By module, Zsummary, the median rank and the statistics behind them.

    Examples
    --------
    >>> matrix = gw.example().expression
    >>> first, second = matrix.iloc[:, :40], matrix.iloc[:, 40:]
    >>> result = gw.compare(gw.find_modules(first), second, reference=first, permutations=20)
    >>> result.preservation["evidence"][1]
    'strong'

    References
    ----------
    Langfelder P, Luo R, Oldham MC, Horvath S (2011). Is my network module preserved and
    reproducible? PLoS Computational Biology 7:e1001057.
    """
    options = checked(CompareOptions, keywords, expression)
    with start("compare", Preservation, options, modules=modules, expression=expression) as job:
        reference = _reference(modules, options.origin, job)
        test = job.prepare(expression, options.data, reference.network.given)
        return job.finish(module_preservation(reference, test, options.preservation, job))


@takes(ConsensusOptions)
def consensus(
    expressions: Sequence[Source | Prepared], **keywords: Unpack[ConsensusKeywords]
) -> Consensus:
    """Find the modules that several expression matrices have in common.

    Parameters
    ----------
    expressions : list
        Two or more expression matrices, each in any form or as `prepare` returned it.

    Returns
    -------
    Consensus
        The modules, and their eigengenes and module membership in each matrix.

    Examples
    --------
    >>> matrix = gw.example().expression
    >>> result = gw.consensus([matrix.iloc[:, :40], matrix.iloc[:, 40:]])
    >>> int(result.consensus_modules["module"].max())
    5

    References
    ----------
    Langfelder P, Horvath S (2007). Eigengene networks for studying the relationships between
    co-expression modules. BMC Systems Biology 1:54.
    """
    if not isinstance(expressions, list | tuple) or len(expressions) < 2:
        raise GenewireError("A consensus needs a list of two or more expression matrices.")
    options = checked(ConsensusOptions, keywords, *expressions)
    inputs = {f"expression_{number}": source for number, source in enumerate(expressions, 1)}
    with start("consensus", Consensus, options, **inputs) as job:
        matrices: list[Prepared] = []
        for number, source in enumerate(expressions, 1):
            own, known = (
                job.aside(NumberedJournal(number, job.journal)),
                matrices[0].given.genes if matrices else (),
            )
            matrices.append(prepare_source(matrix_in(source), options.data, own, known))
        return job.finish(
            consensus_modules(
                matrices, options.coexpression, options.agreement, options.detection, job
            )
        )


@takes(StabilityOptions)
def stability(modules: Saved, **keywords: Unpack[StabilityKeywords]) -> Stability:
    """Test whether modules are found again in subsets of the samples.

    Parameters
    ----------
    modules : Modules, Study or path
        A result of `find_modules` or `run`, or its folder. Its expression matrix is read again,
        unless it is given as `reference`.

    Returns
    -------
    Stability
        By module and by gene, how often and how closely they were found again.

    Examples
    --------
    >>> matrix = gw.example().expression
    >>> result = gw.stability(gw.find_modules(matrix), reference=matrix, resamples=3)
    >>> float(result.stability["recovered"].min())
    1.0

    References
    ----------
    Hennig C (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data
    Analysis 52:258.
    """
    options = StabilityOptions.of(keywords)
    with start("stability", Stability, options, modules=modules) as job:
        return job.finish(
            module_stability(_reference(modules, options.origin, job), options.resampling, job)
        )


def _reference(modules: Saved, options: ReferenceOptions, job: Job) -> Reference:
    if options.reference is not None:
        options = replace(options, reference=matrix_in(options.reference))
    folder = Path(modules) if isinstance(modules, str | PathLike) else None
    return rebuild_reference(modules_in(modules), folder, options, job)
