"""The identifiers of genes and samples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import pandas as pd

from genewire.io.cells import is_mostly_text, is_whole_number
from genewire.io.table import Table
from genewire.io.vocabulary import ANY_LABEL, names_labels, stem
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few


def find_label_column(table: Table) -> int | None:
    """The column that names the rows, if any does.

    That is the first, unless it holds values, repeats or mere row numbers and another will do.
    """
    first = table.text_of(0)
    if table.names is None:
        return 0 if table.labelled or is_mostly_text(first) else None
    if table.names[0] in ANY_LABEL and _is_row_numbers(first) and len(table.names) > 1:
        second = table.text_of(1)
        if is_mostly_text(second) and len(set(second)) > len(second) / 2:
            return 1
    could_label = table.labelled or _could_label(first, table.names, table)
    if could_label and (_all_distinct(first) or names_labels(table.names[0])):
        return 0
    named = (column for column, name in enumerate(table.names) if names_labels(name))
    return next((c for c in named if _all_distinct(table.text_of(c))), 0 if could_label else None)


def _could_label(cells: list[str], names: list[str], table: Table) -> bool:
    if is_mostly_text(cells) or names[0] in ANY_LABEL or names_labels(names[0]):
        return True
    # Under an unknown name, only distinct integers beside fractional values are labels.
    return (
        all(map(is_whole_number, cells))
        and _all_distinct(cells)
        and stem(names[0]) not in map(stem, names[1:])
        and not all(map(is_whole_number, table.text_of(-1)))
    )


def _all_distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


def _is_row_numbers(cells: list[str]) -> bool:
    """R and pandas write these, with gaps and out of order once a table is filtered or sorted."""
    return all(map(is_whole_number, cells)) and max(map(int, cells)) <= 10 * len(cells)


def checked_gene_ids(
    labels: list[str], count: int, place_of: Callable[[int], str], source: str
) -> pd.Index[str]:
    """The labels, which must be present and unique; without any, G1, G2, … in order."""
    genes = pd.Index(labels or _numbered("G", count))
    if "" in labels:
        raise GenewireError(
            f"{source}, {place_of(labels.index(''))}: the gene has no identifier. Give it one, or "
            "remove it."
        )
    if genes.has_duplicates:
        repeated = genes[genes.duplicated()]
        first = labels.index(repeated[0])
        places = f"{place_of(first)} and {place_of(labels.index(repeated[0], first + 1))}"
        raise GenewireError(
            f"{source}, {places}: both are called {repeated[0]!r}. Merge or rename the repeated "
            f"genes ({a_few(repeated.unique())})."
        )
    return genes


def unique_sample_names(labels: list[str], count: int, journal: Journal) -> pd.Index[str]:
    """The labels, with a suffix on each repeat; where there is none, S1, S2, … by position."""
    numbered = _numbered("S", count)
    names = [label or number for label, number in zip(labels or numbered, numbered, strict=True)]
    taken, repeats = set(names), Counter[str]()
    for position, name in enumerate(names):
        if name in repeats:
            while (renamed := f"{name}.{repeats[name]}") in taken:
                repeats[name] += 1
            taken.add(renamed)
            names[position] = renamed
        repeats[name] += 1
    if repeated := [name for name, times in repeats.items() if times > 1]:
        message = f"Samples that share a name got the suffixes .1, .2, …: {a_few(repeated)}."
        journal.decide("repeated_samples", repeated, message)
    return pd.Index(names)


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(1, count + 1)]
