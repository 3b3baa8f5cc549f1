"""The regulators, perturbations and neighbourhoods that the user lists, aligned with the data."""

from collections.abc import Mapping
from itertools import chain, compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.api.edges.perturbations import find_perturbed
from genewire.inference.options import EdgeOptions
from genewire.model.arrays import Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.identifiers import match_genes
from genewire.reading.gene_lists import read_gene_columns, read_neighbourhoods, read_perturbations
from genewire.reading.gene_names import ways_of_naming


class ListedGenes:
    """The lists, read before the table is, since they help to tell its genes from its samples."""

    def __init__(self, options: EdgeOptions) -> None:
        self._regulators = regulators = options.regulators
        self._neighbourhoods = neighbourhoods = options.neighbourhoods
        if isinstance(regulators, str | PathLike):
            columns = read_gene_columns(Path(regulators))
        else:
            columns = [[] if regulators is None else list(map(str, regulators))]
        self._columns = [list(dict.fromkeys(names)) for names in columns]
        self._sizes: Mapping[str, int] = (
            {} if neighbourhoods is None else read_neighbourhoods(neighbourhoods)
        )
        given = options.perturbations
        self._perturbations = None if given is None else read_perturbations(given)

    @property
    def names(self) -> list[str]:
        perturbed = self._perturbations.genes if self._perturbations else []
        return [*chain(*self._columns), *self._sizes, *perturbed]

    def is_regulator(self, data: Data, journal: Journal) -> Mask:
        if self._regulators is None:
            return np.zeros(len(data.analysed.genes), bool)
        return _find(self._columns, "regulator", self._regulators, data, journal) >= 0

    def perturbed(self, data: Data, journal: Journal) -> tuple[Ints, Ints]:
        if self._perturbations is None:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        return find_perturbed(self._perturbations, data, journal)

    def neighbourhoods(self, data: Data, journal: Journal) -> Ints:
        if self._neighbourhoods is None:
            return np.zeros(len(data.analysed.genes), np.int64)
        listed = _find([list(self._sizes)], "neighbourhood", self._neighbourhoods, data, journal)
        return np.array([*self._sizes.values(), 0], np.int64)[listed]


class _Match(NamedTuple):
    """Whether the table has each name, and each row's position among the names, or −1."""

    names: list[str]
    column: str | None
    present: Mask
    of_row: Ints

    @classmethod
    def of(cls, names: list[str], column: str | None, rows: "pd.Series[str]") -> Self:
        codes, distinct = pd.factorize(rows)
        at = match_genes(names, distinct.tolist())
        listed = np.full(len(distinct), -1)
        listed[at[at >= 0]] = np.flatnonzero(at >= 0)
        return cls(names, column, at >= 0, listed[codes])


def _find(lists: list[list[str]], noun: str, source: object, data: Data, journal: Journal) -> Ints:
    """Each analysed gene's position, or −1, in the list that the table's names match best."""
    ways = ways_of_naming(data.given.genes, data.given.gene_annotation)
    matches = (_Match.of(names, *way) for names in lists for way in ways.items())
    names, column, present, of_row = max(matches, key=lambda match: match.present.sum())
    positions: Ints = of_row[data.given.genes.get_indexer(data.analysed.genes)]
    if not (found := len(np.unique(positions[positions >= 0]))):
        where = source if isinstance(source, str | PathLike) else f"{noun}s"
        raise GenewireError(
            f"{where}: no {noun} is among the usable genes of {data.given.source}. The list has "
            f"{a_few(names) or 'no names'}; the table has {a_few(data.analysed.genes)}. Use the "
            "same identifiers in both, or give a --gene-map."
        )
    absent = list(compress(names, ~present))
    message = f"Found {found:,} of {counted(len(names), noun)}"
    message += "" if column is None else f" by the column {column}"
    message += f"; not in the table: {a_few(absent)}." if absent else "."
    journal.decide(f"{noun}s", {"found": found, "absent": absent}, message)
    return positions
