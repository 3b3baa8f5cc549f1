"""Which columns of the sample metadata are traits, and how modules and genes follow them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from shlex import quote
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.rows import CONSTANT_SHARE, MIN_SHARED_SAMPLES, unit_rows
from genewire.compute.tiles import spans
from genewire.interpret.formula import model_matrix, split_formula, without_aliases
from genewire.interpret.options import InterpretOptions
from genewire.interpret.statistics import Model, Outcome, benjamini_hochberg, f_test
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.expression import Expression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.preparation.columns import (
    coded,
    columns_named,
    covariate_design,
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

_MOST_LEVELS_SHOWN = 30
_SMALLEST_LEVEL = 2

_COLUMNS = ["module", "trait", "kind", "n", "cor", "f", "df1", "df2", "p"]
_VALUES_PER_TASK = 2**20
_NO_FREEDOM = 0.01
"""Satterthwaite's degrees of freedom vanish for a trait that just tells the subjects apart."""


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


class Term(NamedTuple):
    """One test, on the samples that `present` marks."""

    name: str
    kind: str
    present: Mask
    model: Model


def trait_terms(column: pd.Series[Any], covariates: Floats) -> Iterator[Term]:
    """The trait as a whole and, if it has more than two levels, each against the others."""
    present = column.notna().to_numpy()
    codes, before = coded(column[present]), covariates[present]

    def term(name: object, kind: str, tested: pd.DataFrame) -> Term:
        return Term(str(name), kind, present, Model(before, tested.to_numpy(), before[:, :0]))

    if not is_categorical(column):
        yield term(column.name, "numeric", codes)
    elif codes.shape[1] == 2:
        yield term(codes.columns[1], "binary", codes.iloc[:, 1:])
    else:
        yield term(column.name, "factor", codes)
        if codes.shape[1] <= _MOST_LEVELS_SHOWN:
            for level in codes.columns[codes.sum() >= _SMALLEST_LEVEL]:
                yield term(level, "level", codes[[level]])


def formula_terms(
    formula: str, traits: pd.DataFrame, covariates: Floats
) -> tuple[list[str], list[Term]]:
    """The formula's columns, and a test of each term after those that do not contain it."""
    columns, present, matrix = model_matrix(formula, traits)
    values, spec = np.asarray(matrix, float), matrix.model_spec
    spans = {term: span for term, span in spec.term_indices.items() if term.degree}
    terms = []
    for term, own in spans.items():
        wider = [i for t, span in spans.items() if set(term.factors) < set(t.factors) for i in span]
        before = np.hstack([covariates[present], np.delete(values, [*own, *wider], axis=1)])
        name = without_aliases(str(term), traits)
        kind = "numeric" if len(own) == 1 else "factor"
        if term.degree > 1:
            kind = "interaction"
        elif len(own) == 1 and (level := re.search(r"\[T\.(.*)\]$", spec.column_names[own[0]])):
            name, kind = f"{name}={level[1]}", "binary"
        terms.append(Term(name, kind, present, Model(before, values[:, own], values[:, wider])))
    return columns, terms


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
