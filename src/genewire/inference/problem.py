"""All that an edge method is given."""

from dataclasses import dataclass, fields
from pathlib import Path

from genewire.association.catalogue import Measure
from genewire.association.options import MeasureOptions
from genewire.association.timeline import Steps, Timeline
from genewire.compute.checkpoints import digest
from genewire.compute.engine import Engine
from genewire.inference.options import EdgeOptions
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.options import type_of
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
    def can_regulate(self) -> Mask:
        """By gene: those listed or, without a list, all."""
        return self.is_regulator | ~self.is_regulator.any()

    @property
    def sources(self) -> int:
        return int(self.can_regulate.sum())

    @property
    def steps(self) -> Steps:
        """The consecutive time points."""
        return self.timeline.steps()

    def fingerprint(self) -> str:
        """A digest of everything that the edges depend on. The lists count by what they matched."""
        declared = (*fields(EdgeOptions), *fields(MeasureOptions))
        settings = [getattr(self.options, f.name) for f in declared if type_of(f) is not Path]
        lists = self.is_regulator, *self.perturbed, self.neighbourhoods, self.timeline.following
        return digest([*settings, self.values.shape], [self.values, *lists])
