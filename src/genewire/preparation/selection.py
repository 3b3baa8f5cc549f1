"""A part of a table, with steps to apply to it, of which only a block is ever written out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.memory import format_size
from genewire.compute.tiles import spans
from genewire.model.arrays import Floats, Ints, Mask
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression, Labelled

BLOCK_VALUES = 2**18

_SMALL_TABLE = 2**25
"""Bytes. A budget too small even for this is refused by the analysis, which knows its needs."""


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
