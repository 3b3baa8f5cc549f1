"""Everything that ``import genewire`` offers."""

from genewire.api.comparison.functions import compare, consensus, stability
from genewire.api.edges.functions import associate, infer
from genewire.api.exporting.functions import export, to_anndata, to_networkx, to_pandas, to_scipy
from genewire.api.figures.functions import save_figure
from genewire.api.modules.functions import find_modules, network_concepts
from genewire.api.reading import read
from genewire.api.study.functions import example, run
from genewire.api.validation.evaluation import evaluate
from genewire.api.validation.simulation import simulate
from genewire.io.loading import load
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression, SparseExpression
from genewire.model.record import Decision, Observer, Record
from genewire.model.results.comparison import Consensus, Preservation, Stability
from genewire.model.results.edges import Association, Network
from genewire.model.results.modules import Concepts, Modules
from genewire.model.results.study import Study
from genewire.model.results.validation import Evaluation, SimulatedData
from genewire.validation.planted import Simulation

__all__ = [
    "Association",
    "Concepts",
    "Consensus",
    "Decision",
    "Evaluation",
    "Expression",
    "GenewireError",
    "Modules",
    "Network",
    "Observer",
    "Preservation",
    "Record",
    "SimulatedData",
    "Simulation",
    "SparseExpression",
    "Stability",
    "Study",
    "associate",
    "compare",
    "consensus",
    "evaluate",
    "example",
    "export",
    "find_modules",
    "infer",
    "load",
    "network_concepts",
    "read",
    "run",
    "save_figure",
    "simulate",
    "stability",
    "to_anndata",
    "to_networkx",
    "to_pandas",
    "to_scipy",
]
