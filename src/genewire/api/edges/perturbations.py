"""The perturbations that the user lists, aligned with the analysed genes and samples."""

import re

import numpy as np
import pandas as pd

from genewire.api.data import Data
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.identifiers import match_genes, match_samples
from genewire.reading.gene_lists import Perturbations
from genewire.reading.vocabulary import ColumnNames

_CONTROL = ColumnNames(
    r"|none|wt|wildtype|control|ctrl|mock|untreated|nontargeting|ntc?|scrambled?"
)
_BETWEEN_GENES = re.compile(r"\s*[;,+|]\s*")


def find_perturbed(listed: Perturbations, data: Data, journal: Journal) -> tuple[Ints, Ints]:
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
    _report(genes[usable], samples[usable], journal)
    return genes[usable], samples[usable]


def _one_gene_each(listed: Perturbations, genes: list[str]) -> pd.DataFrame:
    """A cell may list several genes, unless it is a gene's name as it stands (``ADE5,7``)."""
    is_name = match_genes(listed.genes, genes) >= 0
    names = [
        [cell] if whole else _BETWEEN_GENES.split(cell)
        for cell, whole in zip(listed.genes, is_name, strict=True)
    ]
    return pd.DataFrame({"sample": listed.samples, "gene": names}).explode("gene")


def _report(genes: Ints, samples: Ints, journal: Journal) -> None:
    found = {"genes": len(np.unique(genes)), "samples": len(np.unique(samples))}
    message = (
        f"Found perturbations of {counted(found['genes'], 'gene')} in "
        f"{counted(found['samples'], 'sample')}."
    )
    journal.decide("perturbations", found, message, "--perturbations")
