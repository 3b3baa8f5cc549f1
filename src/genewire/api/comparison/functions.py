"""The functions behind ``compare``, ``consensus`` and ``stability``."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from genewire.api.comparison.consensus_tables import consensus_tables
from genewire.api.comparison.options import CompareOptions, ConsensusOptions, StabilityOptions
from genewire.api.comparison.preservation_table import preservation_table
from genewire.api.comparison.reference import Found, load_reference
from genewire.api.comparison.stability_tables import stability_tables
from genewire.api.data import load_data
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.model.errors import GenewireError
from genewire.model.results.comparison import Consensus, Preservation, Stability
from genewire.model.results.modules import Modules
from genewire.reading.expression import Source
from genewire.store.manifest import MANIFEST_NAME, read_manifest


@takes(CompareOptions)
def compare(modules: Found, expression: Source, options: CompareOptions) -> Preservation:
    """Test whether the modules of a result, or of its folder, are preserved in another table."""
    _refuse_results(expression)
    with start("compare", Preservation, options, modules=modules, expression=expression) as job:
        reference = load_reference(modules, options, job)
        test = load_data(expression, options, job, reference.data.given.genes)
        return job.finish(preservation=preservation_table(reference, test, options, job))


@takes(ConsensusOptions)
def consensus(expressions: Sequence[Source], options: ConsensusOptions) -> Consensus:
    """Find the modules that a list of two or more expression tables have in common."""
    if not isinstance(expressions, list | tuple) or len(expressions) < 2:
        raise GenewireError("A consensus needs two or more expression tables (in Python, a list).")
    _refuse_results(*expressions)
    inputs: dict[str, Any] = {f"expression_{n}": table for n, table in enumerate(expressions, 1)}
    with start("consensus", Consensus, options, **inputs) as job:
        return job.finish(**consensus_tables(expressions, options, job))


@takes(StabilityOptions)
def stability(modules: Found, options: StabilityOptions) -> Stability:
    """Find the modules of a result, or of its folder, again in subsets of the samples."""
    with start("stability", Stability, options, modules=modules) as job:
        return job.finish(**stability_tables(load_reference(modules, options, job), options, job))


def _refuse_results(*tables: object) -> None:
    """Comparing two results is a natural thing to try, but they hold no expression values."""
    for table in tables:
        saved = isinstance(table, str | PathLike) and read_manifest(Path(table, MANIFEST_NAME))
        if saved or isinstance(table, Modules):
            raise GenewireError(
                f"{table if saved else 'One input'} is a result, where an expression table is "
                "needed. Give the table that it was made from."
            )
