"""From prepared data to the labelled gene × gene matrix."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.edges.options import AssociateOptions
from genewire.api.edges.time_order import find_timeline
from genewire.api.job import Job
from genewire.association.timeline import Lagged, Profiles
from genewire.compute.dense import leading_rows, whole_rows
from genewire.model.wording import counted


def matrix_table(options: AssociateOptions, data: Data, job: Job[Any]) -> pd.DataFrame:
    """The measure in input order. Genes set aside keep their place, as NaN."""
    genes, measure = data.given.genes, options.chosen_measure()
    job.engine.require(4 * len(genes) ** 2, f"The matrix of {counted(len(genes), 'gene')}")
    job.engine.limit_tiles(measure.largest_tile(len(data.analysed.samples)))
    position = data.analysed.genes.get_indexer(genes)
    aside = position < 0
    values = np.where(aside[:, None], 0, data.analysed.values[position])
    if options.uses_time_order:
        timeline = find_timeline(options, data, job.journal)
        values = Profiles.of(values, timeline, options.segments, options.lag).values
    with job.journal.stage("association"):
        if options.lag:
            matrix = whole_rows(
                Lagged(measure.prepare(values)), slice(0, len(genes)), job.engine, "Measuring pairs"
            )
        else:
            matrix = leading_rows(
                measure.prepare(values), len(genes), job.engine, "Measuring pairs"
            )
            np.fill_diagonal(matrix, 0 if measure.in_nats else 1)
        matrix[aside] = matrix[:, aside] = np.nan
    return pd.DataFrame(matrix, genes.rename("gene"), genes, copy=False)
