"""The regulators, perturbations and neighbourhoods that the user lists, aligned with the data."""

import re
from collections.abc import Mapping
from itertools import chain, compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from genewire.inference.options import EdgeOptions
from genewire.model.arrays import Ints, Mask
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.preparation.identifiers import match_genes, match_samples
from genewire.reading.gene_lists import (
    Perturbations,
    read_gene_columns,
    read_neighbourhoods,
    read_perturbations,
)
from genewire.reading.gene_names import ways_of_naming
from genewire.reading.vocabulary import ColumnNames

_CONTROL = ColumnNames(
    r"|none|wt|wildtype|control|ctrl|mock|untreated|nontargeting|ntc?|scrambled?"
)
_BETWEEN_GENES = re.compile(r"\s*[;,+|]\s*")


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

    def is_regulator(self, data: Prepared, journal: Journal) -> Mask:
        if self._regulators is None:
            return np.zeros(len(data.analysed.genes), bool)
        return _find(self._columns, "regulator", self._regulators, data, journal) >= 0

    def perturbed(self, data: Prepared, journal: Journal) -> tuple[Ints, Ints]:
        if self._perturbations is None:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        return find_perturbed(self._perturbations, data, journal)

    def neighbourhoods(self, data: Prepared, journal: Journal) -> Ints:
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
    def of(cls, names: list[str], column: str | None, rows: pd.Series[str]) -> Self:
        codes, distinct = pd.factorize(rows)
        at = match_genes(names, distinct.tolist())
        listed = np.full(len(distinct), -1)
        listed[at[at >= 0]] = np.flatnonzero(at >= 0)
        return cls(names, column, at >= 0, listed[codes])


def _find(
    lists: list[list[str]], noun: str, source: object, data: Prepared, journal: Journal
) -> Ints:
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


def find_perturbed(listed: Perturbations, data: Prepared, journal: Journal) -> tuple[Ints, Ints]:
    """The positions of the perturbed genes, and of the sample in which each was perturbed."""
    given, analysed = data.given, data.analysed
    rows = _one_gene_each(listed, given.genes.tolist())
    genes = match_genes(rows["gene"].tolist(), given.genes.tolist())
    samples = match_samples(rows["sample"].tolist(), given.samples.tolist())
    is_control = (genes < 0) & np.array([name in _CONTROL for name in rows["gene"]])
    for noun, found, labels in (("sample", samples, given.samples), ("gene", genes, given.genes)):
        absent = rows[noun][(found < 0) & ~is_control].unique().tolist()
        if (found < 0).all():
            raise GenewireError(
                f"{listed.source}: no {noun} is in {given.source}. The list has "
                f"{a_few(rows[noun].unique())}; the table has {a_few(labels)}. Use the same "
                "identifiers in both, under the column names 'sample' and 'gene'."
            )
        if absent:
            message = f"{listed.source}: these {noun}s are not in the table: {a_few(absent)}."
            journal.warn(f"perturbed_{noun}s_absent", absent, message)
    genes = np.where(genes < 0, -1, analysed.genes.get_indexer(given.genes)[genes])
    samples = np.where(samples < 0, -1, analysed.samples.get_indexer(given.samples)[samples])
    usable = (genes >= 0) & (samples >= 0)
    if not usable.any():
        raise GenewireError(
            f"{listed.source}: no row names both a gene and a sample that are analysed. Check the "
            "identifiers, and which genes and samples were set aside."
        )
    _report_perturbed(genes[usable], samples[usable], journal)
    return genes[usable], samples[usable]


def _one_gene_each(listed: Perturbations, genes: list[str]) -> pd.DataFrame:
    """A cell may list several genes, unless it is a gene's name as it stands (``ADE5,7``)."""
    is_name = match_genes(listed.genes, genes) >= 0
    names = [
        [cell] if whole else _BETWEEN_GENES.split(cell)
        for cell, whole in zip(listed.genes, is_name, strict=True)
    ]
    return pd.DataFrame({"sample": listed.samples, "gene": names}).explode("gene")


def _report_perturbed(genes: Ints, samples: Ints, journal: Journal) -> None:
    found = {"genes": len(np.unique(genes)), "samples": len(np.unique(samples))}
    message = (
        f"Found perturbations of {counted(found['genes'], 'gene')} in "
        f"{counted(found['samples'], 'sample')}."
    )
    journal.decide("perturbations", found, message, "--perturbations")
