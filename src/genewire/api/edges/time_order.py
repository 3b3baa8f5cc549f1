"""Which samples follow one another in time, from what is known about them."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.association.options import TimeOptions
from genewire.association.timeline import END, Profiles, Timeline
from genewire.compute.rows import unit_rows
from genewire.compute.tiles import inner_products
from genewire.model.arrays import Floats, Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.reading.vocabulary import ColumnNames

_TIME = ColumnNames(r"time(point)?s?(mins?|minutes|h|hrs?|hours|d|days)?")
_SERIES = ColumnNames(r"(time)?series(id)?|trajectory(id)?|timecourse")
_NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?")

_SHORTEST_GUESSED_SERIES = 3
_PROBES, _SHUFFLES = 500, 20
_DEVIATIONS = np.array([3, 4])
"""Above chance: for a sum, and for a maximum, which has the longer tail."""

_FEWEST_COMPARISONS = 4


def find_timeline(options: TimeOptions, data: Data, journal: Journal) -> Timeline:
    """The order of the analysed samples. Unless an option needs it, a doubtful order is none."""
    needed = options.segments or options.lag > 0 or options.names_time_columns
    time = _column(options.time, _TIME, "--time", data.traits)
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
    by = "in the table's order" if time is None else f"ordered by {time.name!r}"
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

    def foresight(order: Ints) -> tuple[float, float]:
        lagged = inner_products(rows[:, order[earlier]], rows[:, order[later]])
        return lagged.trace(), np.abs(lagged).max()

    random, samples = np.random.default_rng(0), rows.shape[1]
    by_chance = np.array([foresight(random.permutation(samples)) for _ in range(_SHUFFLES)])
    bounds = by_chance.mean(axis=0) + _DEVIATIONS * by_chance.std(axis=0)
    return bool((foresight(np.arange(samples)) > bounds).any())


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
