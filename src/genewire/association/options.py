"""The choice of measure, and the measures' parameters."""

import math
from dataclasses import dataclass, replace
from functools import partial

from genewire.association.catalogue import MEASURES, PEARSON, Measure
from genewire.model.errors import GenewireError
from genewire.model.options import Options, flag, option


@dataclass(frozen=True, kw_only=True)
class MeasureOptions(Options):
    """How the tie between two genes is measured."""

    measure: str | None = option(
        None,
        "How the tie between two genes is measured. Default: pearson, or an edge method's own.",
        choices=tuple(MEASURES),
    )
    max_p_outliers: float | None = option(
        None,
        "In bicor, the largest share of samples on each side that count as outliers. Default: 1.",
        within=(0, 1),
    )
    pearson_fallback: str | None = option(
        None,
        "In bicor, if a gene's median absolute deviation is 0: use Pearson for that gene "
        "(individual, the default), for all genes, or score it 0 (none).",
        choices=("individual", "all", "none"),
    )
    bins: int | None = option(
        None,
        "In mi-binned, the number of bins. Default: the root of the number of samples.",
        within=(2, 256),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for measure in MEASURES.values():
            for name in measure.parameters:
                if getattr(self, name) is not None and self.measure != measure.name:
                    raise GenewireError(f"{flag(name)} needs --measure {measure.name}.")

    def chosen_measure(self, usual: Measure = PEARSON) -> Measure:
        """The measure asked for, else `usual`, with its parameters filled in."""
        measure = usual if self.measure is None else MEASURES[self.measure]
        values = {name: getattr(self, name) for name in measure.parameters}
        given = {name: value for name, value in values.items() if value is not None}
        return replace(measure, prepare=partial(measure.prepare, **given))


@dataclass(frozen=True, kw_only=True)
class TimeOptions(Options):
    """How the samples follow one another, and what a measure makes of that."""

    segments: bool = option(
        False, "Measure the signs of the changes between time points, in place of the values."
    )
    lag: int = option(
        0, "Compare each gene with the others this many time points later.", within=(0, math.inf)
    )
    time: str | None = option(
        None,
        "The sample column with each sample's time, or 'none'. Default: one called time; else "
        "--segments and --lag take the samples in the table's order.",
    )
    series: str | None = option(
        None,
        "The sample column that tells time series apart, or 'none'. Default: one called series; "
        "else a new series starts where time falls.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.names_time_columns and not self.uses_time_order:
            raise GenewireError("--time and --series have no effect here. Add --segments or --lag.")

    @property
    def names_time_columns(self) -> bool:
        return bool({self.time, self.series} - {None, "none"})

    @property
    def uses_time_order(self) -> bool:
        return self.segments or self.lag > 0
