"""Reading and preparing a job's expression table."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from genewire.api.interpretation.sample_table import traits_of
from genewire.api.job import Job
from genewire.api.options import DataOptions
from genewire.association.gaps import MIN_SHARED_SAMPLES
from genewire.io.expression import Source, read_source
from genewire.io.samples import read_sample_table
from genewire.model.expression import Expression, SparseExpression
from genewire.model.wording import counted
from genewire.prepare.preparation import prepare


@dataclass(frozen=True)
class Data:
    """The table as it was read, and the part that is analysed, with genes sorted by identifier.

    `traits` has a row for each given sample, and columns of floats or text, NaN where missing.
    """

    given: Expression | SparseExpression
    analysed: Expression
    traits: pd.DataFrame


def load_data(
    source: Source, options: DataOptions, job: Job[Any], known_genes: Collection[str] = ()
) -> Data:
    """`known_genes`, such as regulators, help to tell genes from samples."""
    with job.journal.stage("reading"):
        table = None if options.samples is None else read_sample_table(options.samples)
        known_samples = () if table is None else table.names()
        given = read_source(source, options, job.journal, known_genes, known_samples)
        traits = traits_of(given, table, options.sample_column, job.journal)
    with job.journal.stage("preparing"):
        analysed = prepare(
            given if isinstance(given, Expression) else given.to_dense(), options, job.journal
        )
    if gaps := int(np.isnan(analysed.values).sum()):
        message = (
            f"{counted(gaps, 'value')} missing: each pair of genes is measured on the samples "
            f"that both have, and scores 0 if those are fewer than {MIN_SHARED_SAMPLES}."
        )
        job.journal.decide("missing_values", gaps, message)
    return Data(given, analysed, traits)
