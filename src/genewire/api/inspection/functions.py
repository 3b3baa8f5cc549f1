"""The function behind ``inspect``."""

import pandas as pd

from genewire.api.cost import edge_cost, module_cost, total
from genewire.api.data import load_data
from genewire.api.edges.edge_table import pose_problem
from genewire.api.edges.listed_genes import ListedGenes
from genewire.api.inspection.options import InspectOptions
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.api.modules.steps import plan_modules
from genewire.model.results.inspection import Inspection
from genewire.reading.expression import Source

_PREVIEW = 4


@takes(InspectOptions)
def inspect(expression: Source, options: InspectOptions) -> Inspection:
    """Read, prepare and check all that a run would, and estimate its time and memory."""
    listed = ListedGenes(options)
    with start("inspect", Inspection, options, expression=expression) as job:
        data = load_data(expression, options, job, listed.names)
        plan_modules(options, data, job)
        edges = edge_cost(pose_problem(options, listed, data, job))
        seconds, memory = total(job, edges, module_cost(options, data.analysed.values, job.engine))
        given, analysed = data.given, data.analysed
        corner = analysed.values[:_PREVIEW, :_PREVIEW].copy()
        genes, samples = analysed.genes[:_PREVIEW].rename("gene"), analysed.samples[:_PREVIEW]
        return job.finish(
            genes=_marked(given.gene_annotation, analysed.genes, "gene"),
            samples=_marked(data.traits, analysed.samples, "sample"),
            preview=pd.DataFrame(corner, genes, samples),
            seconds=seconds,
            memory=memory,
        )


def _marked(about: pd.DataFrame, analysed: pd.Index, noun: str) -> pd.DataFrame:
    table = about.rename(columns={name: f"{name} (given)" for name in ("analysed", noun)})
    table.insert(0, "analysed", table.index.isin(analysed))
    return table.rename_axis(noun)
