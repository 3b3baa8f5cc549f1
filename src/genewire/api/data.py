"""Reading and preparing a job's expression table."""

from collections.abc import Collection
from typing import Any

import numpy as np

from genewire.api.job import Job
from genewire.api.options import DataOptions
from genewire.association.missing import MIN_SHARED_SAMPLES
from genewire.model.wording import counted
from genewire.preparation.pipeline import Data, prepare
from genewire.preparation.sample_table import traits_of
from genewire.reading.expression import Source, read_source
from genewire.reading.samples import read_sample_table

__all__ = ["Data", "load_data"]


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
        data = prepare(given, traits, options, job.engine, job.journal)
    if gaps := int(np.count_nonzero(np.isnan(data.analysed.values))):
        message = (
            f"{counted(gaps, 'value')} missing: a measure compares two genes on the samples "
            f"that both have, and scores 0 if those are fewer than {MIN_SHARED_SAMPLES}."
        )
        job.journal.decide("missing_values", gaps, message)
    return data
