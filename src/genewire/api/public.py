"""Everything that ``import genewire`` offers."""

from genewire.api.edges.functions import associate, infer
from genewire.api.modules.functions import find_modules, network_concepts
from genewire.api.reading import read
from genewire.api.study.functions import example, run
from genewire.io.loading import load
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression, SparseExpression
from genewire.model.record import Decision, Observer, Record
from genewire.model.results.edges import Association, Network
from genewire.model.results.modules import Concepts, Modules
from genewire.model.results.study import Study
from genewire.validation.planted import Simulation

__all__ = [
    "Association",
    "Concepts",
    "Decision",
    "Expression",
    "GenewireError",
    "Modules",
    "Network",
    "Observer",
    "Record",
    "Simulation",
    "SparseExpression",
    "Study",
    "associate",
    "example",
    "find_modules",
    "infer",
    "load",
    "network_concepts",
    "read",
    "run",
]
