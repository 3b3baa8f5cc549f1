"""A user's model formula, as a model matrix. It is text, and cannot run code."""

import ast
import re
import warnings
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.arrays import Mask
from genewire.model.messages import GenewireError
from genewire.preparation.columns import as_levels, columns_named, is_categorical

_MATHEMATICS = {
    name: getattr(np, name) for name in ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs")
}
_CONTRASTS = ("Treatment", "contr.treatment")
FUNCTIONS = ("C", "I", "poly", "bs", "cr", "center", "scale", *_MATHEMATICS, *_CONTRASTS)
_CALLABLE = {*FUNCTIONS, *(f"np.{name}" for name in _MATHEMATICS)}

_RANDOM_INTERCEPT = re.compile(r"\+?\s*\(\s*1\s*\|\s*`?([^()|`]+?)`?\s*\)")
_EXAMPLE = "such as 'sex + time*tissue + (1|mouse)'"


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


def model_matrix(formula: str, traits: pd.DataFrame) -> tuple[list[str], Mask, Any]:
    """The formula's columns, the samples that have them all, and Formulaic's matrix of those."""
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
            terms = Formula(aliased)
            for factor in (factor for term in terms for factor in term.factors):
                _require_plain(ast.parse(factor.expr, mode="eval").body, column_of)
            matrix = terms.get_model_matrix(data, context=_MATHEMATICS, na_action="raise")
    except (FormulaicError, SyntaxError, ValueError) as error:
        cause = without_aliases(str(error).splitlines()[0].rstrip("."), traits)
        raise GenewireError(f"--formula {formula!r}: {cause}. Give terms {_EXAMPLE}.") from None
    if not np.isfinite(np.asarray(matrix, float)).all():
        raise GenewireError(f"--formula {formula!r} gives infinite values. Check its logarithms.")
    return columns, present, matrix


def _require_plain(node: ast.expr, columns: Collection[str], is_argument: bool = False) -> None:
    """Formulaic evaluates a factor as Python, so nothing but what is listed here may reach it.

    Text and lists are only arguments. A power needs a column, as ``9**9**9`` would take hours.
    """
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    match node:
        case ast.Name(name) if name in columns:
            return
        case ast.Constant(value) if is_argument or isinstance(value, int | float):
            return
        case ast.List(parts) | ast.Tuple(parts) if is_argument:
            pass
        case ast.UnaryOp(_, operand):
            parts = [operand]
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.BitAnd(), right):
            parts = [left, right]
        case ast.BinOp(left, ast.Pow(), right) if not names.isdisjoint(columns):
            parts = [left, right]
        case ast.Compare(left, _, others):
            parts = [left, *others]
        case ast.Call(function, given, keywords) if ast.unparse(function) in _CALLABLE:
            parts = [*given, *(each.value for each in keywords)]
        case _:
            allowed = f"columns, numbers, arithmetic, comparisons and {', '.join(FUNCTIONS)}"
            raise ValueError(f"{ast.unparse(node):.60} is not allowed. It takes {allowed}")
    for part in parts:
        _require_plain(part, columns, not isinstance(node, ast.BinOp | ast.UnaryOp))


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


def without_aliases(text: str, traits: pd.DataFrame) -> str:
    return re.sub(r"_column(\d+)_", lambda alias: traits.columns[int(alias[1])], text)
