"""The choice of measure, and the measures' parameters."""

from dataclasses import dataclass

from genewire.association.catalogue import MEASURES, PEARSON, Measure
from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class MeasureOptions(Options):
    """How the tie between two genes is measured."""

    measure: str | None = option(
        None,
        "How the tie between two genes is measured. Default: pearson, but dcor for dcntc.",
        choices=tuple(MEASURES),
    )

    def chosen_measure(self, usual: Measure = PEARSON) -> Measure:
        return usual if self.measure is None else MEASURES[self.measure]
