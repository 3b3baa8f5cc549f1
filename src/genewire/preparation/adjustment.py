"""Regressing covariates out of every gene."""

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import counted
from genewire.preparation.columns import coded, is_categorical

_DEPENDENT = 1e-9
"""A column that adds less than this share of its length to the others adds nothing."""

_LEAST_RESIDUAL_DF = 3


def basis(columns: Floats, beyond: Floats | None = None) -> Floats:
    """Orthonormal columns for what `columns` span beyond the orthonormal columns `beyond`."""
    columns = columns / np.maximum(np.linalg.norm(columns, axis=0), np.finfo(float).tiny)
    if beyond is not None:
        columns = columns - beyond @ (beyond.T @ columns)
    vectors, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, lengths > _DEPENDENT]


def covariate_design(covariates: pd.DataFrame) -> Floats:
    """An orthonormal basis of the intercept and the covariates, which have no gaps."""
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
