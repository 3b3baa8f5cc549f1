"""Finding the genes and samples that another file, a gene set or another matrix names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Ints
from genewire.model.expression import Expression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.gene_names import ways_of_naming
from genewire.reading.gene_sets import GeneSets

_FEWEST_SHARED, _AMPLE_SHARE = 10, 0.5

_VERSIONED = re.compile(r"ENS[A-Z]*\d{6,}\.\d+")
_FILE_PARTS = re.compile(
    r"^.*[/\\]|([._]?(aligned|sorted|sortedbycoord|out|markdup))*\.(bam|sam|cel|txt)(\.gz)?$"
    r"|_S\d+_(L\d{3}|R[12]_001).*|.avg.signal$",
    re.IGNORECASE,
)


def match_genes(names: Sequence[str], genes: Sequence[str]) -> Ints:
    """Each name's position among `genes`, or −1.

    Case and Ensembl's versions are ignored where that is unambiguous.
    """
    exact = {gene: position for position, gene in enumerate(genes)}
    folded = {key: exact[gene] for key, gene in _sole_by_spelling(genes, _as_gene).items()}
    found = (exact[name] if name in exact else folded.get(_as_gene(name), -1) for name in names)
    return np.fromiter(found, np.int64, len(names))


def match_samples(names: Sequence[str], samples: Sequence[str]) -> Ints:
    """Each name's position among `samples`, or −1.

    Names that are spelt alike match first. The rest match by what R, a spreadsheet or an aligner
    leaves of them, where just one name and one sample have that spelling.
    """
    exact = {sample: position for position, sample in enumerate(samples)}
    found = {name: exact[name] for name in names if name in exact}
    for spell in (_as_mangled, _without_file_parts):
        taken = set(found.values())
        free = _sole_by_spelling((s for s, at in exact.items() if at not in taken), spell)
        if free:
            unmatched = _sole_by_spelling(set(names) - found.keys(), spell)
            found |= {name: exact[free[key]] for key, name in unmatched.items() if key in free}
    return np.array([found.get(name, -1) for name in names], np.int64)


def _sole_by_spelling(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    spelt = [(spell(name), name) for name in names]
    times = Counter(key for key, _ in spelt)
    return {key: name for key, name in spelt if key and times[key] == 1}


def _as_gene(name: str) -> str:
    return (name.partition(".")[0] if _VERSIONED.fullmatch(name) else name).casefold()


def _as_mangled(name: str) -> str:
    """Without case, the kind of punctuation, R's leading X, and a number's leading zeros."""
    spelling = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", name.strip().casefold()))
    spelling = re.sub(r"([a-z]\.?)0+(?=[1-9])", r"\1", spelling)
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", spelling)


def _without_file_parts(name: str) -> str:
    """GEO's files begin with the sample's accession; Illumina's end with its number and lane."""
    return _as_mangled(re.sub(r"^(GSM\d+)_.*", r"\1", _FILE_PARTS.sub("", name)))


def shared_genes(tables: Sequence[Expression], journal: Journal) -> Ints:
    """Matrices × genes: where each holds the genes that all of them can analyse."""
    first, *others = tables
    matched = [_counterparts(first.genes.tolist(), other.genes.tolist()) for other in others]
    positions = np.array([np.arange(len(first.genes)), *matched])
    in_all = positions.min(axis=0) >= 0
    count = int(in_all.sum())
    if count < _FEWEST_SHARED:
        samples = "; ".join(f"{t.source} has {a_few(t.genes, 3)}" for t in tables)
        raise GenewireError(
            f"The matrices have {counted(count, 'usable gene')} in common, and at least "
            f"{_FEWEST_SHARED} are needed: {samples}. Use the same kind of identifier in all."
        )
    totals = [len(table.genes) for table in tables]
    message = f"{counted(count, 'gene')} matched by identifier, of " + " and ".join(
        f"{total:,} in {table.source}" for total, table in zip(totals, tables, strict=True)
    )
    if count < len(in_all):
        message += f"; left out: {a_few(first.genes[~in_all])}"
    say = journal.decide if count >= _AMPLE_SHARE * len(in_all) else journal.warn
    say("shared_genes", {"shared": count, "analysed": totals}, message + ".")
    return positions[:, in_all]


def _counterparts(names: list[str], genes: list[str]) -> Ints:
    """Each name's position among `genes`, or −1. No gene stands for two spellings of a name."""
    positions = match_genes(names, genes)
    mutual = match_genes(genes, names)[positions] == np.arange(len(names))
    return np.where(mutual, positions, -1)


class Naming(NamedTuple):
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
    naming = best_naming(sets, genes, annotation)
    return [np.flatnonzero(np.isin(naming.name_of_row, own)) for own in naming.members(sets)]


def best_naming(sets: GeneSets, genes: pd.Index[str], annotation: pd.DataFrame | None) -> Naming:
    """The identifiers, or the annotation that finds more."""
    ways = ways_of_naming(genes, annotation)
    listed = sets.genes()
    owners = listed + [gene for gene in listed for _ in sets.aliases.get(gene, ())]
    spellings = listed + [alias for gene in listed for alias in sets.aliases.get(gene, ())]
    namings = (_naming(column, names, owners, spellings) for column, names in ways.items())
    return max(namings, key=lambda naming: len(naming.found))


def _naming(
    column: str | None, names: pd.Series[str], owners: list[str], spellings: list[str]
) -> Naming:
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
    return Naming(column, distinct.tolist(), name_of_row.astype(np.int64), found)
