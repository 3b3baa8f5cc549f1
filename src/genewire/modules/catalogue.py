"""Every module method, declared once. Its code is imported only when it runs."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from genewire.association.catalogue import Measure
    from genewire.compute.engine import Engine
    from genewire.compute.workspace import Cost
    from genewire.model.arrays import Floats
    from genewire.modules.detection import Detection, Partition


class Implementation(Protocol):
    """The three functions in the file of a method."""

    def require_room(self, genes: int, engine: Engine) -> None:
        """Refuse, before any work, so many genes as neither memory nor disk can hold."""

    def cost(self, measure: Measure, values: Floats, genes: int, engine: Engine) -> Cost:
        """Of scanning these values, and of finding and describing modules among `genes` of them."""

    def partition(self, detection: Detection) -> Partition:
        """The modules, before any is judged against chance."""


@dataclass(frozen=True)
class ModuleMethod:
    """A way to find modules. `source` is the Python module that has its `Implementation`."""

    name: str
    title: str
    source: str

    @property
    def implementation(self) -> Implementation:
        return cast(Implementation, import_module(self.source))


_WGCNA = ModuleMethod("wgcna", "WGCNA", "genewire.modules.wgcna")

MODULE_METHODS = {method.name: method for method in (_WGCNA,)}
