"""The choice of measure, and the measures' parameters."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from genewire.association.catalogue import MEASURES, PEARSON, Measure
from genewire.model.options import Idle, Options, option


class MeasureOptions(Options):
    """How the association of two genes is measured."""

    section = "Measure of association"

    measure: str | None = option(None, choices=tuple(MEASURES), tier="main")
    """How two genes are compared. Default: pearson, or an edge method's own."""
    max_p_outliers: float | None = option(None, least=0, most=1)
    """In bicor, the largest share of samples on each side that count as outliers. Default: 1."""
    pearson_fallback: str | None = option(
        None, choices=("individual", "all", "none"), tier="expert"
    )
    """In bicor, if a gene's median absolute deviation is 0: use Pearson for that gene (individual,
    the default), for all genes, or score it 0 (none)."""
    bins: int | None = option(None, least=2, most=256)
    """In mi-binned, the number of bins. Default: the root of the number of samples."""

    def idle(self) -> Iterator[Idle]:
        for measure in MEASURES.values():
            if self.measure != measure.name:
                yield Idle(measure.parameters, f"needs --measure {measure.name}")

    def chosen(self, usual: Measure = PEARSON) -> Measure:
        """The measure asked for, else `usual`, with its parameters filled in."""
        measure = usual if self.measure is None else MEASURES[self.measure]
        values = {name: getattr(self, name) for name in measure.parameters}
        given = {name: value for name, value in values.items() if value is not None}
        settings = tuple(replace(self, measure=measure.name).values())
        return replace(measure, prepare=partial(measure.prepare, **given), settings=settings)


class TimeOptions(Options):
    """How the samples follow one another, and what a measure makes of that."""

    section = "Time series"

    segments: bool = False
    """Measure the signs of the changes between time points, in place of the values."""
    lag: int = option(0, least=0)
    """Compare each gene with the others this many time points later."""
    time: str | None = None
    """The sample column with each sample's time, or 'none'. Default: one called time; else
    --segments and --lag take the samples in input order."""
    series: str | None = None
    """The sample column that tells time series apart, or 'none'. Default: one called series; else a
    new series starts where time falls."""

    @property
    def named_columns(self) -> list[str]:
        """Those of `time` and `series` that name a column."""
        return [name for name in ("time", "series") if getattr(self, name) not in (None, "none")]

    @property
    def compares_in_time(self) -> bool:
        return self.segments or self.lag > 0

    def unread_columns(self) -> Iterator[Idle]:
        """For work that has no use of its own for the samples' order."""
        if not self.compares_in_time:
            yield Idle(self.named_columns, "has no effect here. Add --segments or --lag")
