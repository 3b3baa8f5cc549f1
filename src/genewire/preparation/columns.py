"""The columns of the sample metadata: finding them, coding them, and regressing them out."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats
from genewire.model.messages import GenewireError, Journal, a_few, counted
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

_DEPENDENT = 1e-9
"""A column that adds less than this share of its length to the others adds nothing."""

_LEAST_RESIDUAL_DF = 3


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


def basis(columns: Floats, beyond: Floats | None = None) -> Floats:
    """Orthonormal columns for what `columns` span beyond the orthonormal columns `beyond`."""
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    if beyond is not None:
        columns = columns - beyond @ (beyond.T @ columns)
    vectors, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, lengths > _DEPENDENT]


def covariate_design(covariates: pd.DataFrame) -> Floats:
    """An orthonormal basis of the intercept and the covariates, which are complete."""
    columns = [coded(column).to_numpy() for _, column in covariates.items()]
    return basis(np.column_stack([np.ones(len(covariates)), *columns]))


def checked_design(covariates: pd.DataFrame, journal: Journal) -> Floats:
    """`covariate_design`, provided that it leaves enough to correlate."""
    described = ", ".join(
        f"{name} ({counted(column.nunique(), 'level') if is_categorical(column) else 'a number'})"
        for name, column in covariates.items()
    )
    widest = max(column.nunique() * is_categorical(column) for _, column in covariates.items())
    room = len(covariates) - _LEAST_RESIDUAL_DF
    if widest > room or (design := covariate_design(covariates)).shape[1] > room:
        raise GenewireError(
            f"--adjust {described} leaves too little of {counted(len(covariates), 'sample')} to "
            "correlate. Adjust for fewer columns, or for ones with fewer levels."
        )
    message = f"Regressed out of every gene: {described}."
    journal.decide("adjusted", covariates.columns.tolist(), message, "--adjust")
    return design


def adjusted(values: Floats, design: Floats) -> Floats:
    """Each gene's mean plus its least-squares residuals, fitted on the samples that it has."""
    observed = ~np.isnan(values)
    means = np.nanmean(values, axis=1, keepdims=True)
    centred = np.where(observed, values - means, 0)
    slopes = centred @ design
    if (gappy := ~observed.all(axis=1)).any():
        products = np.einsum("gs,si,sj->gij", observed[gappy], design, design)
        inverses = np.linalg.pinv(products, _DEPENDENT, hermitian=True)
        slopes[gappy] = np.einsum("gij,gj->gi", inverses, slopes[gappy])
    residuals: Floats = values - slopes @ design.T
    return residuals
