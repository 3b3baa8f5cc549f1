"""Joining the sample table to the expression matrix, by name."""

import numpy as np
import pandas as pd

from genewire.model.arrays import Ints
from genewire.model.expression import Labelled
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.preparation.identifiers import match_samples
from genewire.reading.samples import SampleTable, distinct_names, typed
from genewire.reading.vocabulary import SAMPLE_LABEL


def traits_of(
    given: Labelled, table: SampleTable | None, column: str | None, journal: Journal
) -> pd.DataFrame:
    """By sample, the table's own annotation and the sample table, which wins a shared name."""
    traits = given.sample_annotation.rename(columns=str)
    if table is not None:
        matched = _matched(table, column, given, journal)
        traits = traits.drop(columns=matched.columns, errors="ignore").join(matched)
    return typed(traits, journal)


def _matched(
    table: SampleTable, column: str | None, given: Labelled, journal: Journal
) -> pd.DataFrame:
    samples, header = given.samples.tolist(), table.cells.columns.tolist()
    cells = table.cells.set_axis(distinct_names(header), axis=1)
    if column is not None and column not in cells:
        raise GenewireError(
            f"{table.source} has no column {column!r}, which --sample-column names. "
            f"It has {a_few(cells.columns, 12)}."
        )
    if column is None:
        cells, column = _with_row_per_sample(cells, header, samples, table.source)
    names = cells[column].tolist()
    positions = match_samples(names, samples)
    if not _count(positions):
        raise GenewireError(
            f"{table.source} names no sample of {given.source}. Its column {column} has "
            f"{a_few(names)}; the samples are {a_few(samples)}. Use the same names in both, "
            "and check that --genes-in is right."
        )
    rows = cells.assign(**{column: positions})[positions >= 0].drop_duplicates().set_index(column)
    if rows.index.has_duplicates:
        repeated = given.samples[rows.index[rows.index.duplicated()].unique()]
        raise GenewireError(
            f"{table.source}: several different rows describe {a_few(repeated)}. Keep one row "
            "for each sample."
        )
    _report(table.source, column, names, positions, given, journal)
    return rows.set_axis(given.samples[rows.index]).reindex(given.samples)


def _with_row_per_sample(
    cells: pd.DataFrame, header: list[str], samples: list[str], source: str
) -> tuple[pd.DataFrame, str]:
    """The table, which may lie on its side or lack a header, and the column that names samples."""
    column = _naming_column(cells, samples, source)
    names = cells[column].tolist()
    down = _count(match_samples(names, samples))
    if _count(match_samples(header[1:], samples)) > max(down, 1):
        cells = _transposed(cells)
        return cells, cells.columns[0]
    if _count(match_samples([column, *names], samples)) > down:
        numbered = distinct_names([""] * len(header))
        whole = pd.DataFrame([header, *cells.to_numpy()], columns=numbered, dtype=object)
        return whole, numbered[header.index(column)]
    return cells, column


def _naming_column(cells: pd.DataFrame, samples: list[str], source: str) -> str:
    """The column that matches most samples. Mere row numbers would match by position."""
    labelled = [column for column in cells.columns if column in SAMPLE_LABEL]

    def merit(column: str) -> tuple[int, bool, bool]:
        names = cells[column].tolist()
        could_name = column in labelled or not (labelled and _counts_rows(names))
        matched = _count(match_samples(names, samples)) if could_name else -1
        return matched, len(set(names)) == len(names), column in labelled

    complete = [column for column in labelled if set(cells[column]).issuperset(samples)]
    merits = {column: merit(column) for column in complete or cells.columns}
    best, *rivals = (column for column in merits if merits[column] == max(merits.values()))
    for rival in rivals if 2 * merits[best][0] > len(samples) else ():
        first, second = (match_samples(cells[name].tolist(), samples) for name in (best, rival))
        if (first != second).any():
            raise GenewireError(
                f"{source}: the columns {best} and {rival} both match the samples' names, but in "
                "different rows. Name the right one with --sample-column."
            )
    return best


def _report(
    source: str, column: str, names: list[str], positions: Ints, given: Labelled, journal: Journal
) -> None:
    message = (
        f"Matched {_count(positions):,} of {counted(len(given.samples), 'sample')} by the column "
        f"{column} of {source}."
    )
    pairs = zip(names, np.array(given.samples)[positions], positions >= 0, strict=True)
    if respelt := [f"{name} as {sample}" for name, sample, at in pairs if at and name != sample]:
        message += f" Spelt differently: {a_few(respelt, 3)}."
    journal.decide("sample_column", column, message, "--sample-column")
    if len(absent := given.samples.delete(positions[positions >= 0])):
        message = f"Not in {source}, so without its traits: {a_few(absent)}."
        journal.warn("samples_without_traits", list(absent), message)


def _transposed(cells: pd.DataFrame) -> pd.DataFrame:
    """A table with a column for each sample, turned to have a row for each."""
    header = distinct_names([cells.columns[0], *cells.iloc[:, 0]])
    return cells.iloc[:, 1:].T.reset_index().set_axis(header, axis=1)


def _count(positions: Ints) -> int:
    return len(np.unique(positions[positions >= 0]))


def _counts_rows(names: list[str]) -> bool:
    return any(names == list(map(str, range(first, first + len(names)))) for first in (0, 1))
