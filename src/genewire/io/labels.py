"""The identifiers of genes and samples."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

import pandas as pd

from genewire.io.cells import MISSING, is_number, is_whole_number
from genewire.io.table import Table
from genewire.io.vocabulary import ANY_LABEL, GENE_LABEL, SAMPLE_LABEL, stem
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few


def find_label_column(table: Table) -> int | None:
    """The column that names the rows: the first, the one after mere row numbers, or none."""
    cells = table.text_of(0)
    name = table.names[0] if table.names else None
    if (
        table.cells.shape[1] > 1
        and name is not None
        and name in ANY_LABEL
        and _is_row_numbers(cells)
    ):
        following = table.text_of(1)
        if _is_mostly_text(following) and len(set(following)) > len(following) / 2:
            return 1
    if table.labelled or _is_mostly_text(cells):
        return 0
    if table.names is None or name is None:
        return None
    if any(name in words for words in (GENE_LABEL, SAMPLE_LABEL, ANY_LABEL)):
        return 0
    # Under an unknown name, only integers that neither repeat nor belong to a series are labels.
    in_series = stem(name) in map(stem, table.names[1:])
    distinct_integers = all(map(is_whole_number, cells)) and len(set(cells)) == len(cells)
    others_whole = table.cells.shape[1] > 1 and all(map(is_whole_number, table.text_of(1)))
    return 0 if distinct_integers and not in_series and not others_whole else None


def _is_mostly_text(cells: list[str]) -> bool:
    present = [cell for cell in cells[:1000] if cell not in MISSING]
    return sum(map(is_number, present)) < len(present) / 2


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
