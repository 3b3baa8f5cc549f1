"""The regulators, perturbations and neighbourhoods that the user lists, aligned with the data."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np

from genewire.api.data import Data
from genewire.api.edges.perturbations import find_perturbed
from genewire.inference.options import EdgeOptions
from genewire.io.gene_lists import read_gene_list
from genewire.io.neighbourhoods import read_neighbourhoods
from genewire.io.perturbations import read_perturbations
from genewire.model.arrays import Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.prepare.matching import match_genes


class ListedGenes:
    """The lists, read before the table is, since they help to tell its genes from its samples."""

    def __init__(self, options: EdgeOptions) -> None:
        self._regulators = regulators = options.regulators
        self._neighbourhoods = neighbourhoods = options.neighbourhoods
        if isinstance(regulators, str | PathLike):
            regulators = read_gene_list(Path(regulators))
        self._names = [] if regulators is None else list(dict.fromkeys(map(str, regulators)))
        self._sizes: Mapping[str, int] = (
            {} if neighbourhoods is None else read_neighbourhoods(neighbourhoods)
        )
        given = options.perturbations
        self._perturbations = None if given is None else read_perturbations(given)

    @property
    def names(self) -> list[str]:
        perturbed = self._perturbations.genes if self._perturbations else []
        return [*self._names, *self._sizes, *perturbed]

    def is_regulator(self, data: Data, journal: Journal) -> Mask:
        marked = np.zeros(len(data.analysed.genes), bool)
        if self._regulators is not None:
            positions = _find(self._names, "regulator", self._regulators, data, journal)
            marked[positions[positions >= 0]] = True
        return marked

    def perturbed(self, data: Data, journal: Journal) -> tuple[Ints, Ints]:
        if self._perturbations is None:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        return find_perturbed(self._perturbations, data, journal)

    def neighbourhoods(self, data: Data, journal: Journal) -> Ints:
        sizes = np.zeros(len(data.analysed.genes), np.int64)
        if self._neighbourhoods is not None:
            names, given = list(self._sizes), np.array(list(self._sizes.values()))
            positions = _find(names, "neighbourhood", self._neighbourhoods, data, journal)
            sizes[positions[positions >= 0]] = given[positions >= 0]
        return sizes


def _find(names: list[str], noun: str, source: object, data: Data, journal: Journal) -> Ints:
    """Each name's position among the analysed genes, or −1."""
    given = match_genes(names, data.given.genes.tolist())
    analysed = data.analysed.genes.get_indexer(data.given.genes)
    positions = np.where(given >= 0, analysed[given], -1)
    if not (found := len(np.unique(positions[positions >= 0]))):
        where = source if isinstance(source, str | PathLike) else f"{noun}s"
        raise GenewireError(
            f"{where}: no {noun} is among the usable genes of {data.given.source}. The list has "
            f"{a_few(names) or 'no names'}; the table has {a_few(data.analysed.genes)}. Use the "
            "same identifiers in both."
        )
    absent = [name for name, position in zip(names, given, strict=True) if position < 0]
    message = f"Found {found:,} of {counted(len(names), noun)}"
    message += f"; not in the table: {a_few(absent)}." if absent else "."
    journal.decide(f"{noun}s", {"found": found, "absent": absent}, message)
    return positions
