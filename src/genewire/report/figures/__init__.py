"""Every figure. Take `FIGURES` from here: importing the modules is what fills it."""

from genewire.report.canvas import FIGURES
from genewire.report.figures import concepts, evaluation, modules, networks, samples

__all__ = ["FIGURES", "concepts", "evaluation", "modules", "networks", "samples"]
