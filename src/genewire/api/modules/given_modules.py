"""Modules that the user supplies, aligned with the analysed genes."""

from __future__ import annotations

import math
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.results.modules import Modules
from genewire.model.wording import a_few, counted
from genewire.preparation.identifiers import match_genes
from genewire.reading.cells import is_number, parse_number
from genewire.reading.gene_lists import read_module_table

_UNASSIGNED = {"", "na", "nan", "<na>", "none", "grey", "gray", "unassigned"}


class GivenModules(NamedTuple):
    """A label for each analysed gene, and the user's name for each label from 0."""

    labels: Ints
    names: list[int | str]


def read_modules(given: Any) -> dict[str, str]:
    """A result, or its folder, stands for its table of modules."""
    if isinstance(given, str | PathLike):
        return read_module_table(
            Path(given, "modules.tsv") if Path(given).is_dir() else Path(given)
        )
    if isinstance(given, Modules):
        given = given.modules
    if isinstance(given, pd.DataFrame) and "module" in given:
        given = (given.set_index("gene") if "gene" in given else given)["module"]
    if not isinstance(given, Mapping | pd.Series):
        raise GenewireError(
            "modules must be a path, a result, a dict, a Series by gene, or a DataFrame with the "
            f"column 'module'; this {type(given).__name__} is none of them."
        )
    return {str(gene): str(module) for gene, module in given.items()}


def match_modules(
    modules: dict[str, str] | None, genes: pd.Index[str], source: str, journal: Journal
) -> pd.Series:
    """Each gene's module: 0 if `modules` leaves it out, and 1 for all if there are none."""
    if modules is None:
        return pd.Series(1, genes)
    positions = match_genes(list(modules), genes.tolist())
    if not (positions >= 0).any():
        raise GenewireError(
            f"--modules names no gene of {source}. It has {a_few(modules) or 'none'}; "
            f"the input has {a_few(genes)}. Use the same identifiers in both."
        )
    absent = [gene for gene, position in zip(modules, positions, strict=True) if position < 0]
    message = f"Modules are given for {counted(len(modules) - len(absent), 'gene')}"
    message += f"; not in the input: {a_few(absent)}." if absent else "."
    journal.decide("given_modules", {"absent": absent}, message)
    of_gene = np.full(len(genes), 0, object)
    of_gene[positions[positions >= 0]] = pd.Series(modules).map(_name)[positions >= 0]
    return pd.Series(of_gene, genes)


def align_modules(matched: pd.Series, analysed: pd.Index[str]) -> GivenModules:
    of_analysed = matched[analysed].tolist()
    names = sorted({0, *of_analysed}, key=lambda name: (isinstance(name, str), name))
    return GivenModules(pd.Index(names).get_indexer(pd.Index(of_analysed)), names)


def _name(module: str) -> int | str:
    if module.lower() in _UNASSIGNED:
        return 0
    number = parse_number(module) if is_number(module) else math.nan
    return int(number) if number.is_integer() else module
