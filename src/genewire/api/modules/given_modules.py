"""Modules that the user supplies, aligned with the analysed genes."""

import math
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.modules.options import ModuleOfGene
from genewire.io.cells import is_number, parse_number
from genewire.io.gene_lists import read_module_table
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.prepare.matching import match_genes

_UNASSIGNED = {"", "na", "nan", "<na>", "none", "grey", "gray", "unassigned"}


class GivenModules(NamedTuple):
    """A label for each analysed gene, and the user's name for each label from 0."""

    labels: Ints
    names: list[int | str]


def read_modules(given: Path | str | ModuleOfGene) -> dict[str, str]:
    if isinstance(given, str | PathLike):
        return read_module_table(Path(given))
    return {str(gene): str(module) for gene, module in given.items()}


def align_modules(modules: dict[str, str], data: Data, journal: Journal) -> GivenModules:
    """Genes that `modules` leaves out are unassigned."""
    positions = match_genes(list(modules), data.given.genes.tolist())
    if not (positions >= 0).any():
        raise GenewireError(
            f"--modules names no gene of {data.given.source}. It has {a_few(modules) or 'none'}; "
            f"the table has {a_few(data.given.genes)}. Use the same identifiers in both."
        )
    absent = [gene for gene, position in zip(modules, positions, strict=True) if position < 0]
    message = f"Modules are given for {counted(len(modules) - len(absent), 'gene')}"
    message += f"; not in the table: {a_few(absent)}." if absent else "."
    journal.decide("given_modules", {"absent": absent}, message)

    of_given = np.full(len(data.given.genes), 0, object)
    of_given[positions[positions >= 0]] = pd.Series(modules).map(_name)[positions >= 0]
    of_analysed = of_given[data.given.genes.get_indexer(data.analysed.genes)]
    names = sorted({0, *of_analysed}, key=lambda name: (isinstance(name, str), name))
    return GivenModules(pd.Index(names).get_indexer(pd.Index(of_analysed)), names)


def _name(module: str) -> int | str:
    if module.lower() in _UNASSIGNED:
        return 0
    number = parse_number(module) if is_number(module) else math.nan
    return int(number) if number.is_integer() else module
