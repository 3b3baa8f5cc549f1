"""The columns of the traits: finding them by name, and coding them as numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from genewire.model.errors import GenewireError
from genewire.model.wording import a_few
from genewire.preparation.identifiers import match_samples

_SUBJECT = (
    "subject|patient|donor|individual|participant|person|volunteer|mouse|mice|rat|animal|pair"
    "|twinpair|subj|indiv|pt(id|no)|pid|case(submitter)?id|cow|pig|sheep|dog|horse|monkey|macaque"
)
_GROUP = (
    ".*(batch|plate|lane|flowcell)|run|chip|slide|site|cent(er|re)|group|cluster|leiden|louvain"
    "|litter|cage|family|parents|block|(bio|tech)?rep(licate)?|celltype|genotype|series|sample"
)
_NUMBERED = "(id|identifier|no|nr|num|number|(bar)?code|name)?s?"
_ARCHIVE_AFFIX = re.compile(r"^(sample)?characteristics?(ch1)?|ch1$")
_BASELINE = re.compile(
    r"control|ctrl|wt|wild.?type|normal|healthy|mock|sham|vehicle|placebo|baseline|none|no|false"
    r"|neg(ative)?|(un|non|not).?(treated|infected|stimulated|affected|exposed)",
    re.IGNORECASE,
)


def is_called(pattern: str, name: object) -> bool:
    """Whether a column's name is this, whatever its case, punctuation and an archive's affixes."""
    letters = re.sub(r"[\W_]", "", str(name).lower())
    return re.fullmatch(pattern, _ARCHIVE_AFFIX.sub("", letters)) is not None


def names_subjects(name: object) -> bool:
    """``mouse``, ``Patient ID``; the archives' ``donor:ch1`` and ``host_subject_id`` too."""
    return is_called(f"(submitted|u|host|bcr)?({_SUBJECT}){_NUMBERED}", name)


def is_whole(column: pd.Series[Any]) -> bool:
    return column.dtype.kind == "f" and bool((column.dropna() % 1 == 0).all())


def is_categorical(column: pd.Series[Any]) -> bool:
    """Text is, and so are whole numbers that label batches, subjects and the like."""
    name = str(column.name)
    labels = names_subjects(name) or is_called(f"(seq|seurat)?({_GROUP}){_NUMBERED}", name)
    return column.dtype.kind != "f" or ((labels or ends_in_id(name)) and is_whole(column))


def ends_in_id(name: str) -> bool:
    """``ID``, ``study_id`` and ``studyID`` do; ``lipid`` does not."""
    return re.search(r"(^|[\W_])(?i:id)$|[a-z]I[Dd]$", name) is not None


def as_levels(column: pd.Series[Any]) -> pd.Series[Any]:
    """A categorical column of text. A control comes first, and then ``Day4`` before ``Day10``."""
    if column.dtype.kind == "f":
        column = column.map("{:.15g}".format, na_action="ignore")
    levels = sorted(column.dropna().unique(), key=_level_order)
    return column.astype(pd.CategoricalDtype(levels))


def _level_order(level: str) -> tuple[bool, str]:
    return not _BASELINE.fullmatch(level), re.sub(r"\d+", lambda n: n[0].zfill(20), level)


def coded(column: pd.Series[Any]) -> pd.DataFrame:
    """The column itself if it is numeric, and else a column ``name=level`` for each level."""
    if not is_categorical(column):
        return column.to_frame()
    indicators = pd.get_dummies(as_levels(column), str(column.name), "=", dtype=float)
    return indicators.where(column.notna(), axis=0)


def columns_named(names: str | Sequence[str], traits: pd.DataFrame, option: str) -> list[str]:
    """The columns that an option lists, as the traits spell them."""
    if isinstance(names, str):
        names = [names] if names in traits else [name.strip() for name in names.split(",")]
    names, known = list(filter(None, names)), traits.columns.tolist()
    positions = match_samples(names, known)
    if unknown := [name for name, at in zip(names, positions, strict=True) if at < 0]:
        there = (
            f"The samples have the columns {a_few(known, 20)}."
            if known
            else "Give a table of the samples' traits with --samples."
        )
        raise GenewireError(
            f"{option} names {a_few(unknown)}, but there is no such column. {there}"
        )
    return list(dict.fromkeys(known[at] for at in positions))
