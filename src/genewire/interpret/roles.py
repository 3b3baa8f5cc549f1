"""Which columns of the sample table are traits, and which tells the subjects."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from shlex import quote
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.columns import (
    columns_named,
    ends_in_id,
    is_called,
    is_categorical,
    is_whole,
    names_subjects,
)

_IDENTIFIER = r"(row|serial)?(number|num|no|nr|index|code?)|x|column1|unnamed0|level0"
_NOTES = r"comments?|notes?|remarks?|description|title"
_MEASURED = r".*(time|day|hour|week|month|year|age|dose|stage|score|grade|type|cluster).*|t|h"
_SAMPLE = r"(bio)?(sample|specimen)(id|name)?|origident|id"
_DATE = re.compile(
    r"\d{1,4}([-/. ])(\d{1,2}|[A-Za-z]{3,9})\1\d{1,4}([ T]\d\d?:.*)?|\w{3} \d\d?,? \d{4}"
)

_DATE_NAME = re.compile("date|dob|born|birth(?!.?w)", re.IGNORECASE)
_SERIAL_DATE = 10_000
"""A spreadsheet can save a date as its number of days since 1900."""

_LEAST_VALUES = 3
_LEAST_SUBJECTS = 3
"""With fewer, a column called patient or mouse is likelier to hold two groups."""

_MANY_LEVELS = 6
_MOSTLY = 0.8


def find_traits(columns: pd.DataFrame, taken: Collection[str], journal: Journal) -> list[str]:
    """The columns to test: all but those `taken` as subject or covariate, and the untestable."""
    by_role = defaultdict(list)
    for name in columns.columns:
        if name not in taken:
            by_role[_role(columns[name].dropna())].append(name)
    traits = by_role.pop("trait", [])
    if traits or by_role:
        left = "".join(f" Not tested, as {why}: {a_few(c, 8)}." for why, c in by_role.items())
        message = f"Traits: {a_few(traits, 8) or 'none'}.{left}"
        journal.decide("traits", traits, message, "--traits")
    return traits


def _role(column: pd.Series[Any]) -> str:
    levels = column.unique()
    if len(levels) < 2 or len(column) < _LEAST_VALUES:
        return "constant or nearly empty"
    if _DATE_NAME.search(str(column.name)) and is_whole(column) and column.min() > _SERIAL_DATE:
        return "dates"
    if not is_categorical(column):
        counts_up = len(column) >= _MANY_LEVELS and np.ptp(levels) + 1 == len(levels) == len(column)
        counts_up &= not is_called(_MEASURED, column.name)
        numbered = counts_up or is_called(_IDENTIFIER, column.name)
        return "identifiers" if numbered and is_whole(column) else "trait"
    if np.mean([bool(_DATE.fullmatch(str(level))) for level in levels]) >= _MOSTLY:
        return "dates"
    if is_called(_NOTES, column.name):
        return "notes"
    return "identifiers" if len(levels) > max(2, len(column) / 2) else "trait"


def find_subject(columns: pd.DataFrame, given: str | None, journal: Journal) -> str | None:
    """The column by which samples are not independent, if there is one."""
    if given is not None and given.casefold() == "none":
        return None
    repeating = [
        name for name in columns.columns if 1 < columns[name].nunique() < columns[name].count()
    ]
    if given is not None:
        named = columns_named([given], columns, "--subject")
        if columns[named[0]].nunique() < 2:
            raise GenewireError(f"--subject {given}: at least two subjects are needed.")
    else:
        enough = [name for name in repeating if columns[name].nunique() >= _LEAST_SUBJECTS]
        named = [name for name in enough if names_subjects(name)]
        named = named or [name for name in enough if is_called(_SAMPLE, name)]
    if named:
        column = columns[named[0]]
        message = (
            f"Samples are not independent: {column.count():,} come from "
            f"{counted(column.nunique(), 'subject')} in the column {named[0]}. Trait tests give "
            "each subject a random intercept."
        )
        journal.decide("subject", named[0], message, "--subject")
        return named[0]
    if suspects := [name for name in repeating if _could_be_subjects(columns[name].dropna())]:
        message = (
            f"Trait tests treat the samples as independent, but {a_few(suspects)} could show "
            f"repeated subjects. If so, give --subject {quote(suspects[0])}."
        )
        journal.warn("possible_subjects", suspects, message, "--subject")
    return None


def _could_be_subjects(column: pd.Series[Any]) -> bool:
    """By its name, or by making many groups that are small, or else of one size."""
    name, sizes = str(column.name), column.value_counts()
    if names_subjects(name) or ends_in_id(name):
        return True
    if len(sizes) < _MANY_LEVELS or is_called(_MEASURED, name) or _role(column) == "dates":
        return False
    even = sizes.median() > 1 and (sizes == sizes.median()).mean() >= _MOSTLY
    if not is_categorical(column):
        return bool(even and is_whole(column))
    return bool(even or (sizes.median() > 1 and sizes.max() <= 2 * sizes.median()))
