"""Which samples follow one another in time, and the profiles that segments and lags compare."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.association.options import TimeOptions
from genewire.compute.rows import unit_rows
from genewire.compute.tiles import Derived, Tile, inner_products
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.vocabulary import TIME, ColumnNames

END = -1

_SERIES = ColumnNames(r"(time)?series(id)?|trajectory(id)?|timecourse")
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?")

_SHORTEST_GUESSED_SERIES = 3
_PROBES, _SHUFFLES = 500, 20
_DEVIATIONS = np.array([3, 4])
"""Above chance: for a sum, and for a maximum, which has the longer tail."""

_FEWEST_COMPARISONS = 4


class Steps(NamedTuple):
    """Pairs of samples from one series, by position."""

    earlier: Ints
    later: Ints


@dataclass(frozen=True)
class Timeline:
    """For each sample, the position of the next one in its series, or `END`."""

    following: Ints

    def steps(self, lag: int = 1) -> Steps:
        """The samples that lie `lag` points apart."""
        earlier = later = np.arange(len(self.following))
        for _ in range(min(lag, len(self.following))):
            goes_on = self.following[later] != END
            earlier, later = earlier[goes_on], self.following[later[goes_on]]
        return Steps(earlier, later)

    def restricted_to(self, samples: Ints) -> Timeline:
        """The timeline of these samples alone. A series breaks where one is left out."""
        position = np.full(len(self.following) + 1, END)
        position[samples] = np.arange(len(samples))
        return Timeline(position[self.following[samples]])


class Profiles(NamedTuple):
    """What is measured. Under a lag, `values` holds every gene twice: leading, then following."""

    values: Floats
    lagged: bool

    @classmethod
    def of(cls, values: Floats, timeline: Timeline, segments: bool, lag: int) -> Profiles:
        if segments:
            earlier, later = timeline.steps()
            values = np.sign(values[:, later] - values[:, earlier])
            timeline = timeline.restricted_to(earlier)
        if lag:
            values = np.vstack([values[:, samples] for samples in timeline.steps(lag)])
        return cls(values, lag > 0)

    @property
    def offset(self) -> int:
        """How far below a gene's leading profile its following one lies."""
        return len(self.values) // 2 if self.lagged else 0


class Lagged(Derived):
    """A matrix that is *not* symmetric: entry (i, j) compares gene i now with gene j later.

    It is derived from the measure of lagged `Profiles`.
    """

    @property
    def size(self) -> int:
        return self.matrix.size // 2

    def block(self, tile: Tile) -> Floats32:
        later = slice(tile.cols.start + self.size, tile.cols.stop + self.size)
        return self.matrix.block(Tile(tile.rows, later))


def find_timeline(options: TimeOptions, data: Prepared, journal: Journal) -> Timeline:
    """The order of the analysed samples. Unless an option needs it, a doubtful order is none."""
    needed = options.compares_in_time or bool(options.named_columns)
    time = _column(options.time, TIME, "--time", data.traits)
    series = _column(options.series, _SERIES, "--series", data.traits)
    unknown = Timeline(np.full(len(data.analysed.samples), END))
    if time is None and not needed:
        return unknown
    try:
        following = _following(time, series, len(data.traits), may_sort=needed)
    except GenewireError:
        if needed:
            raise
        return _ignored("their order is not clear", unknown, journal)
    timeline = Timeline(following).restricted_to(
        data.given.samples.get_indexer(data.analysed.samples)
    )
    if not needed and series is None and not _order_matters(data.analysed.values, timeline):
        return _ignored("one tells no more of the next than in a shuffled order", unknown, journal)
    _check_length(timeline, options)
    earlier, later = timeline.steps()
    by = "in input order" if time is None else f"ordered by {time.name!r}"
    count = len(np.setdiff1d(earlier, later))
    message = f"The samples form {count:,} time series, {by}, with {counted(len(later), 'step')}."
    journal.decide(
        "time_order", {"series": count, "steps": len(later)}, message, "--time, --series"
    )
    return timeline


def _ignored(reason: str, unknown: Timeline, journal: Journal) -> Timeline:
    message = f"The samples are not read as time series, since {reason}."
    journal.decide("time_order", None, message, "--time, --series")
    return unknown


def _order_matters(values: Floats, timeline: Timeline) -> bool:
    """Whether genes foretell themselves, or one foretells another, better than when shuffled."""
    rows, (earlier, later) = unit_rows(values[:: 1 + len(values) // _PROBES]), timeline.steps()

    def predictability(order: Ints) -> tuple[float, float]:
        lagged = inner_products(rows[:, order[earlier]], rows[:, order[later]])
        return lagged.trace(), np.abs(lagged).max()

    random, samples = np.random.default_rng(0), rows.shape[1]
    by_chance = np.array([predictability(random.permutation(samples)) for _ in range(_SHUFFLES)])
    bounds = by_chance.mean(axis=0) + _DEVIATIONS * by_chance.std(axis=0)
    return bool((predictability(np.arange(samples)) > bounds).any())


def _column(
    name: str | None, usual: ColumnNames, flag: str, traits: pd.DataFrame
) -> pd.Series | None:
    if name == "none":
        return None
    if name is None:
        return next((traits[column] for column in traits.columns if column in usual), None)
    for column in (name, *traits.columns):
        if column in traits and column.casefold() == name.casefold():
            return traits[column]
    raise GenewireError(
        f"{flag}: the samples have no column {name!r}. They have "
        f"{a_few(traits.columns, 10) or 'none; give a table of them in --samples'}."
    )


def _following(
    time: pd.Series | None, series: pd.Series | None, samples: int, may_sort: bool
) -> Ints:
    """A sample without a time, or without a series, stands alone."""
    times = np.arange(samples, dtype=float) if time is None else _as_numbers(time)
    groups = np.zeros(samples, np.int64) if series is None else series.factorize()[0]
    order = np.flatnonzero(~np.isnan(times) & (groups >= 0))
    if series is None and not (may_sort and len(np.unique(times[order])) == len(order)):
        groups[order] = _rising_runs(times[order])
    order = order[np.lexsort((times[order], groups[order]))]
    goes_on = np.diff(groups[order]) == 0
    if (repeated := goes_on & (np.diff(times[order]) == 0)).any():
        assert time is not None
        first, second = time.index[order[repeated.argmax() :][:2]]
        raise GenewireError(
            f"Samples {first} and {second} have the same series and time. Name the column that "
            "tells their series apart in --series."
        )
    following = np.full(samples, END)
    following[order[:-1][goes_on]] = order[1:][goes_on]
    return following


def _rising_runs(times: Floats) -> Ints:
    runs: Ints = np.cumsum(np.diff(times, prepend=np.inf) <= 0) - 1
    if len(times) == 0 or np.bincount(runs).min() < _SHORTEST_GUESSED_SERIES:
        raise GenewireError(
            f"The times ({a_few([f'{time:g}' for time in times], 8)}) do not run through one "
            "series after another. Name the column that tells the series apart in --series."
        )
    return runs


def _as_numbers(time: pd.Series) -> Floats:
    """Dates count, and so do times such as ``Day4`` or ``30 min`` if all are written alike."""
    if time.dtype.kind == "f":
        return time.to_numpy(float)
    given = time.dropna()
    if given.str.match(r"\d{4}-\d\d-\d\d").all():
        with suppress(ValueError):
            dates = pd.to_datetime(time, format="ISO8601", utc=True)
            return np.asarray((dates - dates.min()) / pd.Timedelta(days=1), np.float64)
    if len({_NUMBER.sub("#", text, count=1) for text in given}) > 1 or not all(
        map(_NUMBER.search, given)
    ):
        raise GenewireError(
            f"The times in {time.name!r} ({a_few(given.unique())}) are not numbers in one unit."
        )
    return time.str.extract(f"({_NUMBER.pattern})")[0].to_numpy(float)


def _check_length(timeline: Timeline, options: TimeOptions) -> None:
    no_genes = np.empty((0, len(timeline.following)))
    compared = Profiles.of(no_genes, timeline, options.segments, options.lag).values.shape[1]
    if compared < _FEWEST_COMPARISONS:
        raise GenewireError(
            f"--segments and --lag leave {counted(compared, 'time point')} to compare, and at "
            f"least {_FEWEST_COMPARISONS} are needed. Use a shorter lag or longer series."
        )
