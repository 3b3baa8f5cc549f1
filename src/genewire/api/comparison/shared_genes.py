"""The genes that several tables have in common."""

from collections.abc import Sequence

import numpy as np

from genewire.api.data import Data
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.preparation.identifiers import match_genes

_FEWEST = 10
_AMPLE_SHARE = 0.5


def shared_genes(tables: Sequence[Data], journal: Journal) -> Ints:
    """Tables × genes: where each table holds the genes that all of them can analyse."""
    first, *others = (table.analysed for table in tables)
    matched = [_counterparts(first.genes.tolist(), other.genes.tolist()) for other in others]
    positions = np.array([np.arange(len(first.genes)), *matched])
    in_all = positions.min(axis=0) >= 0
    count = int(in_all.sum())
    if count < _FEWEST:
        samples = "; ".join(f"{t.given.source} has {a_few(t.analysed.genes, 3)}" for t in tables)
        raise GenewireError(
            f"The tables have {counted(count, 'usable gene')} in common, and at least {_FEWEST} "
            f"are needed: {samples}. Use the same kind of identifier in all of them."
        )
    totals = [len(table.analysed.genes) for table in tables]
    message = f"{counted(count, 'gene')} matched by identifier, of " + " and ".join(
        f"{total:,} in {table.given.source}" for total, table in zip(totals, tables, strict=True)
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
