"""Selecting the genes and samples that can be correlated, without writing out the rest."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.resources import format_size
from genewire.compute.tiles import spans
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.expression import Expression, Labelled
from genewire.model.messages import GenewireError, Journal, a_few, counted

BLOCK_VALUES = 2**18

_SMALL_TABLE = 2**25
"""Bytes. A budget too small even for this is refused by the analysis, which knows its needs."""

MIN_SAMPLES = 4
MIN_GENES = 2

_SEEN_SHARE, _SEEN_ENOUGH = 0.05, 50

_CONSTANT_RANGE = 1e-10
"""A gene is constant if its range is at most this share of the table's largest value."""


@dataclass(frozen=True)
class Selection:
    """Positions in a dense or sparse table. Each step maps a block of genes to a new one."""

    table: Labelled
    genes: Ints
    samples: Ints
    steps: tuple[Callable[[Floats], Floats], ...] = ()

    @classmethod
    def of(cls, table: Labelled) -> Self:
        """The whole table, with its genes sorted by identifier."""
        return cls(table, np.argsort(table.genes.to_numpy(object)), np.arange(len(table.samples)))

    def with_genes(self, kept: Mask | Ints) -> Self:
        return replace(self, genes=self.genes[kept])

    def with_samples(self, kept: Mask) -> Self:
        return replace(self, samples=self.samples[kept])

    def then(self, step: Callable[[Floats], Floats]) -> Self:
        return replace(self, steps=(*self.steps, step))

    def blocks(self) -> Iterator[Floats]:
        for part in self._parts():
            block = self.table.values[self.genes[part]]
            block = block if isinstance(block, np.ndarray) else block.toarray()
            if len(self.samples) < block.shape[1]:
                block = block[:, self.samples]
            for step in self.steps:
                block = step(block)
            yield block

    def by_gene(self, statistic: Callable[[Floats], Floats | Ints]) -> Floats:
        """A statistic of each block, joined along its last axis."""
        return np.concatenate(list(map(statistic, self.blocks())), axis=-1, dtype=float)

    def to_expression(self, engine: Engine) -> Expression:
        table, shape = self.table, (len(self.genes), len(self.samples))
        if (nbytes := 8 * shape[0] * shape[1]) > _SMALL_TABLE and not engine.fits(nbytes):
            raise GenewireError(
                f"{table.source}: {shape[0]:,} genes × {shape[1]:,} samples need "
                f"{format_size(nbytes)} of memory, more than is left. Raise --memory, pool cells "
                "with --metacells or --pool-by, or keep fewer genes with --top-genes."
            )
        values = np.empty(shape)
        for part, block in zip(self._parts(), self.blocks(), strict=True):
            values[part] = block
        labels = table.genes[self.genes], table.samples[self.samples]
        about = table.gene_annotation.iloc[self.genes], table.sample_annotation.iloc[self.samples]
        return Expression(values, *labels, *about, table.source, table.decisions)

    def _parts(self) -> list[slice]:
        return spans(len(self.genes), max(1, BLOCK_VALUES // len(self.table.samples)))


def keep_usable(selection: Selection, journal: Journal) -> Selection:
    """WGCNA's rule: set aside genes and samples in turn, until all that remain are usable."""
    require(selection, len(selection.samples), MIN_SAMPLES, "sample")
    require(selection, len(selection.genes), MIN_GENES, "gene")
    kept, constant = selection, np.empty(0, np.int64)
    while True:
        present, lowest, highest = kept.by_gene(_extent)
        complete = _mostly_present(present, len(kept.samples), MIN_SAMPLES)
        largest = np.abs([lowest[complete], highest[complete]]).max(initial=0)
        flat = complete & (highest / 2 - lowest / 2 <= _CONSTANT_RANGE / 2 * largest)
        lacking = (present[complete & ~flat] < len(kept.samples)).any()
        constant, kept = np.append(constant, kept.genes[flat]), kept.with_genes(complete & ~flat)
        why = " that vary and have more than half of their values"
        require(kept, len(kept.genes), MIN_GENES, "gene", why)
        if not lacking or (usable := _usable_samples(kept)).all():
            break
        kept = kept.with_samples(usable)
        require(kept, len(kept.samples), MIN_SAMPLES, "sample", " with most of their values")

    genes, samples = selection.table.genes, selection.table.samples
    gone = selection.genes[~np.isin(selection.genes, np.append(kept.genes, constant))]
    report("constant_genes", genes[constant], "gene", "constant", journal)
    report("incomplete_genes", genes[gone], "gene", "too incomplete", journal)
    gone = np.setdiff1d(selection.samples, kept.samples)
    report("incomplete_samples", samples[gone], "sample", "too incomplete", journal)
    return kept


class Floor(NamedTuple):
    """The `value` that a gene must reach (or, if 0, pass), and in what `share` of the samples."""

    value: float
    share: float = _SEEN_SHARE


def keep_expressed(selection: Selection, floor: Floor, journal: Journal) -> Selection:
    """Set aside rarely seen genes: two with a read in the same one sample correlate perfectly."""
    least, share = floor
    table, samples = selection.table, len(selection.samples)
    needed = max(min(MIN_SAMPLES, samples // 2), min(math.ceil(share * samples), _SEEN_ENOUGH))
    seen = table.values >= least if least else table.values > 0
    if samples < len(table.samples):
        seen = seen[:, selection.samples]
    expressed = seen.sum(axis=1)[selection.genes] >= needed
    level = f"a count of {least:g} or more" if least else "any expression"
    why = f"having {level} in fewer than {counted(needed, 'sample')}"
    advice = f" with {level} in {counted(needed, 'sample')} (--min-count 0 keeps all)"
    require(selection, int(expressed.sum()), MIN_GENES, "gene", advice)
    aside = table.genes[selection.genes[~expressed]]
    report("undetected_genes", aside, "gene", why, journal, "--min-count")
    return selection.with_genes(expressed)


def keep_most_variable(selection: Selection, count: int, journal: Journal) -> Selection:
    """Exact ties go to the earlier identifier."""
    if count >= len(selection.genes):
        return selection
    variances = selection.by_gene(lambda block: np.nanvar(block, axis=1, ddof=1))
    message = f"Kept the {count:,} most variable of {counted(len(variances), 'gene')}."
    journal.decide("top_genes", count, message, "--top-genes")
    return selection.with_genes(np.sort(np.argsort(-variances, kind="stable")[:count]))


def drop_samples(
    selection: Selection, aside: Mask, topic: str, why: str, journal: Journal, option: str | None
) -> Selection:
    """`aside` marks samples of the whole table."""
    aside = aside[selection.samples]
    kept = selection.with_samples(~aside)
    if aside.any():
        require(kept, len(kept.samples), MIN_SAMPLES, "sample", f" besides those {why}")
    names = selection.table.samples[selection.samples[aside]]
    report(topic, names, "sample", why, journal, option)
    return kept


def report(
    topic: str,
    aside: Collection[str],
    noun: str,
    why: str,
    journal: Journal,
    option: str | None = None,
) -> None:
    if len(aside):
        message = f"Set aside as {why}: {counted(len(aside), noun)} ({a_few(aside)})."
        journal.decide(topic, list(aside), message, option)


def require(selection: Selection, found: int, needed: int, noun: str, which: str = "") -> None:
    if found < needed:
        raise GenewireError(
            f"{selection.table.source}: too few {noun}s. At least {needed} are needed{which}, and "
            f"the table has {found}. Check the table, and that --genes-in is right."
        )


def _extent(block: Floats) -> Floats:
    present = block.shape[1] - np.count_nonzero(np.isnan(block), axis=1)
    return np.array([present, np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)])


def _usable_samples(selection: Selection) -> Mask:
    present = np.zeros(len(selection.samples), np.int64)
    for block in selection.blocks():
        present += np.count_nonzero(~np.isnan(block), axis=0)
    return _mostly_present(present, len(selection.genes), 1)


def _mostly_present(present: Floats | Ints, total: int, at_least: int) -> Mask:
    return (2 * present > total) & (present >= at_least)
