"""From prepared data to the labelled gene × gene matrix."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.job import Job
from genewire.association.catalogue import Measure
from genewire.model.wording import counted


def matrix_table(chosen: Measure, data: Data, job: Job[Any]) -> pd.DataFrame:
    """The measure in input order, exactly symmetric. Genes set aside keep their place, as NaN."""
    genes = data.given.genes
    job.engine.require(4 * len(genes) ** 2, f"The matrix of {counted(len(genes), 'gene')}")
    position = data.analysed.genes.get_indexer(genes)
    aside = position < 0
    with job.journal.stage("association"):
        measure = chosen.prepare(np.where(aside[:, None], 0, data.analysed.values[position]))
        matrix = np.empty((len(genes), len(genes)), np.float32)
        for tile, block in job.engine.blocks(measure, "Measuring pairs"):
            if tile.rows == tile.cols:
                block = np.triu(block, 1) + np.triu(block, 1).T
            matrix[tile.rows, tile.cols], matrix[tile.cols, tile.rows] = block, block.T
        np.fill_diagonal(matrix, 0 if chosen.in_nats else 1)
        matrix[aside] = matrix[:, aside] = np.nan
    return pd.DataFrame(matrix, genes.rename("gene"), genes, copy=False)
