"""From the table as it was read to the values that are analysed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from genewire.compute.engine import Engine
from genewire.model.arrays import Mask
from genewire.model.expression import Expression, Labelled, SparseExpression
from genewire.model.record import Journal
from genewire.preparation import filtering
from genewire.preparation.adjustment import adjusted, checked_design
from genewire.preparation.columns import columns_named
from genewire.preparation.filtering import Floor
from genewire.preparation.options import PrepareOptions
from genewire.preparation.pooling import pool
from genewire.preparation.scale import (
    GENOME_SCALE,
    Survey,
    choose_transform,
    library_sizes,
    survey,
    transformed,
)
from genewire.preparation.selection import Selection
from genewire.preparation.structure import OUTLIER_SCORE, outlier_scores


@dataclass(frozen=True)
class Data:
    """A table, and the part of it that is analysed.

    Attributes
    ----------
    given
        As it was read or, if cells are pooled, the pools.
    analysed
        The usable genes and samples, transformed. Genes are sorted by identifier, so that the
        file's order cannot change a result, and a tie that goes to the lower position goes to the
        earlier identifier.
    traits
        A row for each given sample, and columns of floats or text; NaN where a value is missing.
    adjusted
        The columns of `traits` that were regressed out.
    outlier_scores
        The scores by which outliers were dropped, if that was asked for.
    """

    given: Expression | SparseExpression
    analysed: Expression
    traits: pd.DataFrame
    adjusted: Sequence[str] = ()
    outlier_scores: pd.Series[float] | None = None


def prepare(
    given: Expression | SparseExpression,
    traits: pd.DataFrame,
    options: PrepareOptions,
    engine: Engine,
    journal: Journal,
) -> Data:
    """Pool, filter, transform and adjust. The analysed values are the only dense copy made."""
    found = survey(given)
    scale = choose_transform(given, found, options.transform, journal)
    if options.pool_by is not None or options.metacells is not None:
        given, traits = pool(given, traits, scale, options, journal)
        found = survey(given)
    covariates = traits[columns_named(options.adjust or (), traits, "--adjust")]
    recipe = _Recipe(scale, _floor(given, found, scale, options), covariates, options.top_genes)

    selection = Selection.of(given)
    drop = partial(filtering.drop_samples, journal=journal)
    if scale == "counts":
        empty = library_sizes(given) == 0
        selection = drop(selection, empty, "empty_samples", "without reads", option=None)
    lacking: Mask = covariates.isna().any(axis=1).to_numpy()
    selection = drop(selection, lacking, "unadjusted", "lacking a covariate", option="--adjust")
    scores = None
    if options.drop_outliers:
        scores = outlier_scores(recipe.apply(selection, engine, Journal())).reindex(given.samples)
        far = scores.to_numpy() > OUTLIER_SCORE
        selection = drop(selection, far, "outliers", "outlying", option="--drop-outliers")
    analysed = recipe.apply(selection, engine, journal)
    return Data(given, analysed, traits, covariates.columns.tolist(), scores)


def _floor(table: Labelled, found: Survey, scale: str, options: PrepareOptions) -> Floor | None:
    if options.min_count is not None:
        return Floor(options.min_count) if options.min_count else None
    if scale != "none":
        return Floor(found.typical if scale == "counts" else 0)
    logged_cells = found.zeros > 0.5 and found.smallest == 0 and len(table.genes) >= GENOME_SCALE
    return Floor(0, share=0) if logged_cells and options.transform == "auto" else None


@dataclass(frozen=True)
class _Recipe:
    """The steps that depend on which samples are kept."""

    scale: str
    floor: Floor | None
    covariates: pd.DataFrame
    top_genes: int | None

    def apply(self, selection: Selection, engine: Engine, journal: Journal) -> Expression:
        if self.floor is not None:
            selection = filtering.keep_expressed(selection, self.floor, journal)
        selection = transformed(filtering.keep_usable(selection, journal), self.scale, journal)
        if self.covariates.shape[1]:
            design = checked_design(self.covariates.iloc[selection.samples], journal)
            selection = selection.then(partial(adjusted, design=design))
        if self.top_genes is not None:
            selection = filtering.keep_most_variable(selection, self.top_genes, journal)
        analysed = selection.to_expression(engine)
        if selection.steps:  # they can leave a gene constant
            usable = filtering.keep_usable(Selection.of(analysed), journal)
            if len(usable.genes) < len(analysed.genes):
                return usable.to_expression(engine)
        return analysed
