"""The terms that are tested: each trait alone, or those of a formula."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.interpret.statistics import Model
from genewire.model.arrays import Floats, Mask
from genewire.model.errors import GenewireError
from genewire.preparation.columns import as_levels, coded, columns_named, is_categorical

_RANDOM_INTERCEPT = re.compile(r"\+?\s*\(\s*1\s*\|\s*`?([^()|`]+?)`?\s*\)")
_MOST_LEVELS_SHOWN = 30
_SMALLEST_LEVEL = 2
_EXAMPLE = "such as 'sex + time*tissue + (1|mouse)'"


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


def split_formula(formula: str) -> tuple[str, str | None]:
    """The fixed terms, without a response, and the column in ``(1|column)``."""
    subjects = _RANDOM_INTERCEPT.findall(formula)
    fixed = _RANDOM_INTERCEPT.sub("", formula.rpartition("~")[2]).strip().removeprefix("+")
    if len(subjects) > 1 or "|" in fixed or not fixed:
        raise GenewireError(
            f"--formula {formula!r}: give at least one term, and no random effect but one "
            f"intercept, {_EXAMPLE}."
        )
    return fixed, next(iter(subjects), None)


def formula_terms(
    formula: str, traits: pd.DataFrame, covariates: Floats
) -> tuple[list[str], list[Term]]:
    """The formula's columns, and a test of each term after those that do not contain it."""
    columns, present, matrix = _model_matrix(formula, traits)
    values, spec = np.asarray(matrix, float), matrix.model_spec
    spans = {term: span for term, span in spec.term_indices.items() if term.degree}
    terms = []
    for term, own in spans.items():
        wider = [i for t, span in spans.items() if set(term.factors) < set(t.factors) for i in span]
        before = np.hstack([covariates[present], np.delete(values, [*own, *wider], axis=1)])
        name = _without_aliases(str(term), traits)
        kind = "numeric" if len(own) == 1 else "factor"
        if term.degree > 1:
            kind = "interaction"
        elif len(own) == 1 and (level := re.search(r"\[T\.(.*)\]$", spec.column_names[own[0]])):
            name, kind = f"{name}={level[1]}", "binary"
        terms.append(Term(name, kind, present, Model(before, values[:, own], values[:, wider])))
    return columns, terms


def _model_matrix(formula: str, traits: pd.DataFrame) -> tuple[list[str], Mask, Any]:
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    aliased, column_of = _with_aliases(formula, traits)
    columns = list(column_of.values())
    present = traits[columns].notna().all(axis=1).to_numpy()
    if not columns:
        raise GenewireError(f"--formula {formula!r} names no column. Give terms {_EXAMPLE}.")
    if present.sum() <= len(columns) + 1:
        raise GenewireError(f"--formula {formula!r}: too few samples have all of its columns.")
    used = {alias: traits.loc[present, name] for alias, name in column_of.items()}
    data = pd.DataFrame({a: as_levels(c) if is_categorical(c) else c for a, c in used.items()})
    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = Formula(aliased).get_model_matrix(data, context={}, na_action="raise")
    except (FormulaicError, SyntaxError, ValueError) as error:
        cause = _without_aliases(str(error).splitlines()[0].rstrip("."), traits)
        raise GenewireError(f"--formula {formula!r}: {cause}. Give terms {_EXAMPLE}.") from None
    if not np.isfinite(np.asarray(matrix, float)).all():
        raise GenewireError(f"--formula {formula!r} gives infinite values. Check its logarithms.")
    return columns, present, matrix


def _with_aliases(formula: str, traits: pd.DataFrame) -> tuple[str, dict[str, str]]:
    """A plain name for each column, as ``mol.biol``, ``class`` and ``Aortic lesions`` are not.

    It also keeps what a file calls its columns out of the expressions that formulaic evaluates.
    """
    known = sorted((name for name in traits.columns if not name.isdigit()), key=len, reverse=True)
    names = "|".join([*map(re.escape, known), r"[^\W\d][\w.]*"])
    column_of: dict[str, str] = {}

    def alias(found: re.Match[str]) -> str:
        if found[0][0] in "'\"" or found[0] in ("True", "False"):
            return found[0]
        name = columns_named([found[0].strip("`")], traits, "--formula")[0]
        plain = f"_column{traits.columns.get_loc(name)}_"
        column_of[plain] = name
        return plain

    # Not the name of a function, or of its keyword.
    pattern = rf"""'[^']*'|"[^"]*"|`[^`]+`|(?<![\w.])({names})(?![\w.]|\s*(\(|=[^=]))"""
    return re.sub(pattern, alias, formula), column_of


def _without_aliases(text: str, traits: pd.DataFrame) -> str:
    return re.sub(r"_column(\d+)_", lambda alias: traits.columns[int(alias[1])], text)
