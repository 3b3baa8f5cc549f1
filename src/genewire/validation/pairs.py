"""Sets of pairs of genes, in memory that grows with the pairs listed rather than all possible."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genewire.model.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct pairs among `size` genes, as ascending keys ``first * size + second``."""

    size: int
    keys: Ints
    weights: Floats

    @classmethod
    def of(cls, size: int, first: Ints, second: Ints, weights: Floats) -> Self:
        """Without self-pairs. A pair that is repeated keeps its largest weight."""
        distinct = first != second
        keys = (first * size + second)[distinct]
        order = np.argsort(keys)
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        return cls(size, keys[starts], np.maximum.reduceat(weights[distinct][order], starts))

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, which: Mask | Ints) -> "Pairs":
        return Pairs(self.size, self.keys[which], self.weights[which])

    def ends(self) -> tuple[Ints, Ints]:
        return np.divmod(self.keys, self.size)

    def holds(self, other: "Pairs") -> Mask:
        found = np.append(self.keys, -1)[np.searchsorted(self.keys, other.keys)]
        return np.asarray(found == other.keys)

    def reversed(self) -> "Pairs":
        first, second = self.ends()
        return Pairs.of(self.size, second, first, self.weights)

    def unordered(self) -> "Pairs":
        """Each pair once, the lower position first."""
        ends = self.ends()
        return Pairs.of(self.size, np.minimum(*ends), np.maximum(*ends), self.weights)

    def completed_by(self, other: "Pairs") -> "Pairs":
        """With those of `other` that are not here yet."""
        new = other[~self.holds(other)]
        first, second = np.divmod(np.append(self.keys, new.keys), self.size)
        return Pairs.of(self.size, first, second, np.append(self.weights, new.weights))

    def is_symmetric(self) -> bool:
        outgoing, incoming = (np.bincount(end, minlength=self.size) for end in self.ends())
        if not np.array_equal(outgoing, incoming):  # settles most cases without sorting
            return False
        other = self.reversed()
        same_pairs = np.array_equal(self.keys, other.keys)
        return same_pairs and np.allclose(self.weights, other.weights, rtol=1e-6, atol=0)

    def among(self, genes: Mask) -> "Pairs":
        first, second = self.ends()
        return self[genes[first] & genes[second]]

    def ranks(self) -> Ints:
        """Positions from the best pair to the worst; of equals, the lower key is first."""
        return np.argsort(-self.weights, kind="stable")


@dataclass(frozen=True, eq=False)
class Block:
    """Every pair from one of `sources` to another of `targets`."""

    sources: Mask
    targets: Mask
    directed: bool = True

    def __len__(self) -> int:
        both = int((self.sources & self.targets).sum())
        ordered = int(self.sources.sum()) * int(self.targets.sum()) - both
        return ordered if self.directed else ordered - both * (both - 1) // 2

    def holds(self, pairs: Pairs) -> Mask:
        first, second = pairs.ends()
        forward = self.sources[first] & self.targets[second]
        return forward if self.directed else forward | (self.sources[second] & self.targets[first])

    def unordered(self) -> "Block":
        return Block(self.sources, self.targets, directed=False)

    def among(self, genes: Mask) -> "Block":
        return Block(self.sources & genes, self.targets & genes, self.directed)
