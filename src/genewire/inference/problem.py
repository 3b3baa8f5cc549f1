"""All that an edge method is given."""

from dataclasses import dataclass

from genewire.association.catalogue import Measure
from genewire.association.timeline import Steps, Timeline
from genewire.compute.engine import Engine
from genewire.inference.options import EdgeOptions
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.record import Journal


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The prepared data, with genes and samples as positions.

    Attributes
    ----------
    values
        Genes × samples; NaN where missing.
    is_regulator
        By gene; all False without a list.
    perturbed
        Genes, and for each a sample in which it was knocked out or down; empty without a list.
    neighbourhoods
        By gene, how many partners the user wants it to keep; 0 where that was not said.
    timeline
        Has no steps if the order of the samples is not known.
    measure
        For the methods that take one.
    """

    values: Floats
    is_regulator: Mask
    perturbed: tuple[Ints, Ints]
    neighbourhoods: Ints
    timeline: Timeline
    measure: Measure
    options: EdgeOptions
    engine: Engine
    journal: Journal

    @property
    def steps(self) -> Steps:
        """The consecutive time points."""
        return self.timeline.steps()
