"""From an expression matrix as the user has it to the `Prepared` values that are analysed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.rows import MIN_SHARED_SAMPLES
from genewire.compute.workspace import Workspace
from genewire.model.arrays import Mask
from genewire.model.expression import Expression, Labelled, Prepared, SparseExpression
from genewire.model.messages import Journal, counted
from genewire.model.options import Idle
from genewire.preparation import filtering
from genewire.preparation.columns import adjusted, checked_design, columns_named
from genewire.preparation.filtering import Floor, Selection
from genewire.preparation.options import DataOptions, PrepareOptions
from genewire.preparation.pooling import pool
from genewire.preparation.sample_table import traits_of
from genewire.preparation.scale import (
    GENOME_SCALE,
    Survey,
    choose_transform,
    library_sizes,
    survey,
    transformed,
)
from genewire.preparation.structure import OUTLIER_SCORE, outlier_scores
from genewire.reading.expression import Source, read_source, unread_options
from genewire.reading.samples import SampleTable, read_sample_table


def prepare_source(
    source: Source | Prepared,
    options: DataOptions,
    work: Workspace,
    known_genes: Collection[str] = (),
) -> Prepared:
    """Read and prepare. `known_genes`, such as regulators, help to tell genes from samples."""
    rules, journal = options.preparation, work.journal
    with journal.stage("reading"):
        sheet = None if rules.samples is None else read_sample_table(rules.samples)
        if isinstance(source, Prepared):
            journal.inherit(source.record.decisions)
            return _with_traits(source, sheet, rules.sample_column, journal)
        known_samples = () if sheet is None else sheet.names()
        given = read_source(source, options.reading, journal, known_genes, known_samples)
        traits = traits_of(given, sheet, rules.sample_column, journal)
    with journal.stage("preparing"):
        data = prepare(given, traits, rules, work.engine, journal)
    if missing := int(np.count_nonzero(np.isnan(data.analysed.values))):
        message = (
            f"{counted(missing, 'missing value')}: a measure compares two genes on the samples "
            f"that both have, and scores 0 if those are fewer than {MIN_SHARED_SAMPLES}."
        )
        journal.decide("missing_values", missing, message)
    return data


def unread_by(source: Source | Prepared, genes_in: object) -> Idle:
    """The options of reading and preparation that mean nothing for this source."""
    if not isinstance(source, Prepared):
        return unread_options(source, genes_in)
    settled = set(DataOptions.names()) - {"samples", "sample_column"}
    return Idle(
        settled, "has no effect on a matrix that is prepared already. Give it to gw.prepare"
    )


def _with_traits(
    data: Prepared, sheet: SampleTable | None, column: str | None, journal: Journal
) -> Prepared:
    """A later sheet replaces columns of the same name, but not those that were regressed out."""
    if sheet is None:
        return data
    added = traits_of(data.given, sheet, column, journal)
    added = added.drop(columns=list(data.adjusted), errors="ignore")
    return replace(
        data, traits=data.traits.drop(columns=added.columns, errors="ignore").join(added)
    )


def prepare(
    given: Expression | SparseExpression,
    traits: pd.DataFrame,
    options: PrepareOptions,
    engine: Engine,
    journal: Journal,
) -> Prepared:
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
    return Prepared(given, analysed, traits, tuple(covariates.columns), scores)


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
