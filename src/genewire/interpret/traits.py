"""How modules and genes follow the samples' traits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genewire.association.missing import MIN_SHARED_SAMPLES
from genewire.compute.engine import Engine
from genewire.compute.rows import CONSTANT_SHARE, unit_rows
from genewire.compute.tiles import spans
from genewire.interpret.options import InterpretOptions
from genewire.interpret.roles import find_subject, find_traits
from genewire.interpret.statistics import Outcome, benjamini_hochberg, f_test
from genewire.interpret.terms import Term, formula_terms, split_formula, trait_terms
from genewire.model.arrays import Floats, Ints
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression
from genewire.model.record import Journal
from genewire.model.wording import a_few
from genewire.preparation.adjustment import covariate_design
from genewire.preparation.columns import columns_named

_COLUMNS = ["module", "trait", "kind", "n", "cor", "f", "df1", "df2", "p"]
_VALUES_PER_TASK = 2**20
_NO_FREEDOM = 0.01
"""Satterthwaite's degrees of freedom vanish for a trait that just tells the subjects apart."""


@dataclass(frozen=True)
class TraitPlan:
    """The tests to make, and each trait `alone`, whether or not a formula joins them."""

    terms: list[Term]
    alone: list[Term]
    subjects: Ints | None


def plan_traits(
    columns: pd.DataFrame, adjusted: Sequence[str], options: InterpretOptions, journal: Journal
) -> TraitPlan:
    """Settle the tests. The covariates that were `adjusted` for enter every model."""
    covariates = covariate_design(columns[list(adjusted)])
    fixed, subject = split_formula(options.formula) if options.formula else (None, None)
    if subject is not None:
        subject = columns_named([subject], columns, "--formula")[0]
    subject = find_subject(columns, subject or options.subject, journal)
    terms = None
    if fixed is not None:
        if options.traits is not None:
            raise GenewireError("Give either --formula or --traits: a formula names its traits.")
        names, terms = formula_terms(fixed, columns, covariates)
    elif options.traits is not None:
        names = columns_named(options.traits, columns, "--traits")
    else:
        names = find_traits(columns, [*adjusted, *filter(None, [subject])], journal)
    alone = [term for name in names for term in trait_terms(columns[name], covariates)]
    subjects = None
    if subject is not None:  # a sample whose subject is unknown is a subject of its own
        codes, _ = pd.factorize(columns[subject], sort=True)
        subjects = np.where(codes < 0, -1 - np.arange(len(codes)), codes)
    terms = _testable(alone if terms is None else terms, subjects, journal)
    return TraitPlan(terms, alone, subjects)


def _testable(terms: list[Term], subjects: Ints | None, journal: Journal) -> list[Term]:
    kept, lost = [], []
    for term in terms:
        any_response = np.sin(np.arange(len(term.present)))[:, None]
        outcome = _test(term, any_response, subjects)
        if outcome is None or outcome.df2[0] < _NO_FREEDOM:
            lost.append(term.name)
        else:
            kept.append(term)
    if lost:
        message = (
            "Not tested, as they cannot be told apart from the covariates, the subjects or the "
            f"other terms, or leave no samples to estimate the error from: {a_few(lost, 8)}."
        )
        journal.warn("untestable_traits", lost, message, "--formula, --adjust, --subject")
    return kept


def _test(term: Term, responses: Floats, subjects: Ints | None) -> Outcome | None:
    own = None if subjects is None else subjects[term.present]
    return f_test(responses[term.present], term.model, own)


def module_traits(plan: TraitPlan, eigengenes: Floats, modules: Ints) -> pd.DataFrame:
    """A row for each module and term. `eigengenes` is samples × modules."""
    parts = []
    for term in plan.terms:
        if (outcome := _test(term, eigengenes, plan.subjects)) is not None:
            labels = {"module": modules, "trait": term.name, "kind": term.kind}
            labels["n"] = term.present.sum()
            parts.append(pd.DataFrame(labels | outcome._asdict(), columns=_COLUMNS))
    table = pd.concat(parts).sort_values("module", kind="stable", ignore_index=True)
    return table.assign(fdr=benjamini_hochberg(table["p"].to_numpy()))


def gene_significance(plan: TraitPlan, analysed: Expression, engine: Engine) -> pd.DataFrame:
    """Genes × traits: Pearson's correlation on the samples that both have."""
    single = [term for term in plan.alone if term.kind != "factor"]
    traits = np.full((len(single), len(analysed.samples)), np.nan)
    for row, term in zip(traits, single, strict=True):
        row[term.present] = term.model.tested[:, 0]
    parts = spans(len(analysed.genes), max(1, _VALUES_PER_TASK // len(analysed.samples)))
    blocks = [block for _, block in engine.map(_correlations, (analysed.values, traits), parts)]
    return pd.DataFrame(np.vstack(blocks), analysed.genes, [term.name for term in single])


def _correlations(shared: tuple[Floats, Floats], genes: slice) -> Floats:
    values, traits = shared[0][genes], shared[1]
    x, has_x = unit_rows(values), 1.0 - np.isnan(values)
    y, has_y = unit_rows(traits).T, 1.0 - np.isnan(traits).T
    n = has_x @ has_y
    n[n < MIN_SHARED_SAMPLES] = np.nan
    sum_x, sum_y = x @ has_y, has_x @ y
    spreads = np.array([x**2 @ has_y - sum_x**2 / n, has_x @ y**2 - sum_y**2 / n])
    spreads[spreads <= CONSTANT_SHARE] = np.nan
    correlations: Floats = (x @ y - sum_x * sum_y / n) / np.sqrt(spreads.prod(axis=0))
    return correlations.clip(-1, 1)
