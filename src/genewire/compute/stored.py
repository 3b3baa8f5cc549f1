"""A symmetric float32 matrix that is held whole, in memory or on disk."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints, Singles


class Slab(NamedTuple):
    """Rows `start` to `stop`. For j > i, entry (i, j) is ``values[offsets[i] + j]``."""

    start: int
    stop: int
    values: Singles
    offsets: Ints


class Stored(ABC):
    """The diagonal is zero, and so at first is everything else."""

    costly = False
    size: int

    @abstractmethod
    def block(self, tile: Tile) -> Singles: ...

    @abstractmethod
    def put(self, tile: Tile, block: Singles) -> None:
        """Set the entries of `block` that lie above the diagonal, and their mirror images."""

    @abstractmethod
    def row(self, position: int) -> Singles: ...

    @abstractmethod
    def between(self, rows: Ints, cols: Ints) -> Singles:
        """The entries in these rows and columns."""

    @abstractmethod
    def slabs(self) -> Iterator[Slab]:
        """All rows, in order."""

    def times(self, vector: Floats) -> Floats:
        """The matrix-vector product, summed in float64."""
        product = np.zeros(self.size)
        for slab in self.slabs():
            _multiply(slab, vector, product)
        return product

    def group_sums(self, groups: Ints) -> Floats:
        """Groups × rows: each row's sum over the columns of each group, numbered from 0."""
        sums = np.zeros((groups.max() + 1, self.size))
        for slab in self.slabs():
            _sum_by_group(slab, groups.astype(np.uint32), sums)
        return sums


# The inner loops run from 0 over a slice: only then can the compiler rule out negative indices
# and vectorise.


@summing_kernel
def _multiply(slab: Slab, vector: Floats, product: Floats) -> None:
    for i in range(slab.start, slab.stop):
        row = slab.values[slab.offsets[i] + i + 1 :]
        later, later_product, own, total = vector[i + 1 :], product[i + 1 :], vector[i], 0.0
        for j in range(len(later)):
            total += row[j] * later[j]
            later_product[j] += row[j] * own
        product[i] += total


@kernel
def _sum_by_group(slab: Slab, groups: Ints, sums: Floats) -> None:
    by_group = np.empty(len(sums))
    for i in range(slab.start, slab.stop):
        row, later_groups = slab.values[slab.offsets[i] + i + 1 :], groups[i + 1 :]
        own_group = sums[groups[i], i + 1 :]
        for j in range(len(later_groups)):
            own_group[j] += row[j]
        by_group[:] = 0
        for j in range(len(later_groups)):
            by_group[later_groups[j]] += row[j]
        sums[:, i] += by_group
