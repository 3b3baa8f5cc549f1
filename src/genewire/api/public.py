"""Everything that ``import genewire`` offers."""

from genewire.api.functions import (
    associate,
    example,
    find_modules,
    infer,
    network_concepts,
    read,
    run,
)
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Decision, Observer, Record
from genewire.model.results import Association, Concepts, Modules, Network, Study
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
    "Study",
    "associate",
    "example",
    "find_modules",
    "infer",
    "network_concepts",
    "read",
    "run",
]
