"""Finding the genes of gene sets, by identifier or through the table's annotation."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.interpret.enrichment import Catalogue
from genewire.interpret.options import InterpretOptions
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.identifiers import match_genes
from genewire.reading.gene_names import ways_of_naming
from genewire.reading.gene_sets import GeneSets, read_gene_sets, with_ancestors

_FEW_MATCHED = 0.05


class _Naming(NamedTuple):
    """One way to name the rows, and the position in `names` of each set's gene that it finds."""

    column: str | None
    names: list[str]
    name_of_row: Ints
    found: dict[str, int]

    def members(self, sets: GeneSets) -> list[Ints]:
        positions = (set(map(self.found.get, one.genes)) - {None} for one in sets.sets)
        return [np.sort(np.fromiter(own, np.int64, len(own))) for own in positions]


def match_sets(
    sets: GeneSets, genes: pd.Index[str], annotation: pd.DataFrame | None = None
) -> list[Ints]:
    """For each set, the positions of its members among `genes`."""
    naming = _best_naming(sets, genes, annotation)
    return [np.flatnonzero(np.isin(naming.name_of_row, own)) for own in naming.members(sets)]


def read_catalogue(
    options: InterpretOptions,
    genes: pd.Index[str],
    annotation: pd.DataFrame | None,
    journal: Journal,
) -> Catalogue:
    """The sets of ``--gene-sets`` that have enough of these genes."""
    sets = read_gene_sets(options.gene_sets)
    if options.ontology is not None:
        sets = with_ancestors(sets, Path(options.ontology))
    elif sets.direct_only:
        message = (
            f"{sets.source} lists genes under their most specific terms alone, and those are "
            "tested. To name the terms and test broader ones too, give go-basic.obo as --ontology."
        )
        journal.warn("direct_annotations", True, message, "--ontology")
    naming = _best_naming(sets, genes, annotation)
    members = naming.members(sets)
    kept = [at for at, own in enumerate(members) if len(own) >= options.min_set_size]
    listed = sets.genes()
    sides = f"The sets have {a_few(listed)}; the table has {a_few(genes)}."
    if not naming.found:
        raise GenewireError(
            f"{sets.source} names none of the analysed genes. {sides} Use the same identifiers in "
            "both, or add a column of the sets' identifiers to the table."
        )
    if not kept:
        raise GenewireError(
            f"{sets.source}: no set has {counted(options.min_set_size, 'analysed gene')}. {sides} "
            "Check the identifiers, or lower --min-set-size."
        )
    matched, total = len(set(naming.found.values())), len(naming.names)
    by = "their identifiers" if naming.column is None else f"the column {naming.column}"
    message = (
        f"Testing {len(kept):,} of {counted(len(members), 'gene set')}. The background is the "
        f"{counted(total, 'analysed gene')}, of which {matched:,} are in a set, by {by}."
    )
    few = matched < _FEW_MATCHED * min(total, len(listed))
    say = journal.warn if few else journal.decide
    say("gene_sets", naming.column, f"{message} {sides}" if few else message, "--min-set-size")
    about = pd.DataFrame(
        [sets.sets[at][:3] for at in kept], columns=["set", "description", "aspect"]
    )
    return Catalogue(about, naming.names, naming.name_of_row, [members[at] for at in kept])


def _best_naming(sets: GeneSets, genes: pd.Index[str], annotation: pd.DataFrame | None) -> _Naming:
    """The identifiers, or the annotation that finds more."""
    ways = ways_of_naming(genes, annotation)
    listed = sets.genes()
    owners = listed + [gene for gene in listed for _ in sets.aliases.get(gene, ())]
    spellings = listed + [alias for gene in listed for alias in sets.aliases.get(gene, ())]
    namings = (_naming(column, names, owners, spellings) for column, names in ways.items())
    return max(namings, key=lambda naming: len(naming.found))


def _naming(
    column: str | None, names: pd.Series[str], owners: list[str], spellings: list[str]
) -> _Naming:
    """A gene goes by its first spelling that matches; an alias never takes another gene's place."""
    name_of_row, distinct = pd.factorize(names, sort=True)
    found: dict[str, int] = {}
    taken: set[int] = set()
    positions = match_genes(spellings, distinct.tolist()).tolist()
    genes = len(set(owners))
    for rank, (gene, at) in enumerate(zip(owners, positions, strict=True)):
        if at >= 0 and gene not in found and (rank < genes or at not in taken):
            found[gene] = at
            taken.add(at)
    return _Naming(column, distinct.tolist(), name_of_row.astype(np.int64), found)
