"""Every figure, as a function of a result and optional Matplotlib axes that returns the figure.

Examples
--------
>>> gw.plot.dendrogram(gw.run(example=True)).savefig("tree.pdf")
"""

from genewire.report.figures import FIGURES
from genewire.report.figures.concepts import clustering as clustering
from genewire.report.figures.concepts import concepts as concepts
from genewire.report.figures.concepts import conformity as conformity
from genewire.report.figures.concepts import factorizability as factorizability
from genewire.report.figures.concepts import hub_overlap as hub_overlap
from genewire.report.figures.concepts import module_overlap as module_overlap
from genewire.report.figures.modules import dendrogram as dendrogram
from genewire.report.figures.modules import eigengenes as eigengenes
from genewire.report.figures.modules import mean_connectivity as mean_connectivity
from genewire.report.figures.modules import module_network as module_network
from genewire.report.figures.modules import overlap as overlap
from genewire.report.figures.modules import power as power
from genewire.report.figures.networks import comparison as comparison
from genewire.report.figures.networks import degrees as degrees
from genewire.report.figures.networks import histogram as histogram
from genewire.report.figures.networks import network as network
from genewire.report.figures.networks import precision_recall as precision_recall
from genewire.report.figures.networks import roc as roc
from genewire.report.figures.samples import outliers as outliers
from genewire.report.figures.samples import samples as samples
from genewire.report.figures.samples import traits as traits

__all__ = sorted(FIGURES)
