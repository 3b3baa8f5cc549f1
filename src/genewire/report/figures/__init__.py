"""Every figure. Take `FIGURES` from here: importing the modules is what fills it."""

from genewire.report.canvas import FIGURES
from genewire.report.figures import concepts, modules, networks, samples

__all__ = ["FIGURES", "concepts", "modules", "networks", "samples"]
