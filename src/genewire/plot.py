"""Every figure, as a function of a result and optional Matplotlib axes that returns the figure.

gw.plot.dendrogram(study).savefig("tree.pdf")
"""

from genewire.report.figures.concepts import (
    clustering,
    concepts,
    conformity,
    factorizability,
    hub_overlap,
    module_overlap,
)
from genewire.report.figures.evaluation import comparison, precision_recall, roc
from genewire.report.figures.modules import (
    dendrogram,
    eigengenes,
    mean_connectivity,
    module_network,
    overlap,
    power,
)
from genewire.report.figures.networks import degrees, histogram, network
from genewire.report.figures.samples import outliers, samples, traits

__all__ = [
    "clustering",
    "comparison",
    "concepts",
    "conformity",
    "degrees",
    "dendrogram",
    "eigengenes",
    "factorizability",
    "histogram",
    "hub_overlap",
    "mean_connectivity",
    "module_network",
    "module_overlap",
    "network",
    "outliers",
    "overlap",
    "power",
    "precision_recall",
    "roc",
    "samples",
    "traits",
]
