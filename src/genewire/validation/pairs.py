"""Sets of pairs of genes, in memory that grows with the pairs listed rather than all possible."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints, Mask
from genewire.preparation.identifiers import match_genes

_BYTES_PER_STRIP = 2**24


@dataclass(frozen=True, eq=False)
class PairSet:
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

    def __getitem__(self, which: Mask | Ints) -> PairSet:
        return PairSet(self.size, self.keys[which], self.weights[which])

    def ends(self) -> tuple[Ints, Ints]:
        return np.divmod(self.keys, self.size)

    def holds(self, other: PairSet) -> Mask:
        found = np.append(self.keys, -1)[np.searchsorted(self.keys, other.keys)]
        return np.asarray(found == other.keys)

    def reversed(self) -> PairSet:
        first, second = self.ends()
        return PairSet.of(self.size, second, first, self.weights)

    def unordered(self) -> PairSet:
        """Each pair once, the lower position first."""
        ends = self.ends()
        return PairSet.of(self.size, np.minimum(*ends), np.maximum(*ends), self.weights)

    def completed_by(self, other: PairSet) -> PairSet:
        """With those of `other` that are not here yet."""
        new = other[~self.holds(other)]
        first, second = np.divmod(np.append(self.keys, new.keys), self.size)
        return PairSet.of(self.size, first, second, np.append(self.weights, new.weights))

    def is_symmetric(self) -> bool:
        outgoing, incoming = (np.bincount(end, minlength=self.size) for end in self.ends())
        if not np.array_equal(outgoing, incoming):  # settles most cases without sorting
            return False
        other = self.reversed()
        same_pairs = np.array_equal(self.keys, other.keys)
        return same_pairs and np.allclose(self.weights, other.weights, rtol=1e-6, atol=0)

    def among(self, genes: Mask) -> PairSet:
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

    def holds(self, pairs: PairSet) -> Mask:
        first, second = pairs.ends()
        forward = self.sources[first] & self.targets[second]
        return forward if self.directed else forward | (self.sources[second] & self.targets[first])

    def unordered(self) -> Block:
        return Block(self.sources, self.targets, directed=False)

    def among(self, genes: Mask) -> Block:
        return Block(self.sources & genes, self.targets & genes, self.directed)


def share_with_common_set(edges: PairSet, sets: Sequence[Ints], genes: Mask) -> tuple[float, float]:
    """The share of `edges`, and of all pairs of `genes`, that lie together in one of `sets`.

    The gene × gene table of who has a set in common is built as bits, a strip of columns at a time.
    """
    size, (first, second) = edges.size, edges.ends()
    members = [kept for one in sets if len(kept := one[genes[one]]) > 1]
    width = 8 * max(1, _BYTES_PER_STRIP // size)
    on_edges = on_all_pairs = 0
    for start in range(0, size, width):
        columns = min(width, size - start)
        together = np.zeros((size, (columns + 7) // 8), np.uint8)
        for one in members:
            row = np.zeros(size, bool)
            row[one] = True
            together[one] |= np.packbits(row[start : start + columns], bitorder="little")
        on_all_pairs += int(np.bitwise_count(together).sum())
        inside = (start <= second) & (second < start + columns)
        byte, bit = np.divmod(second[inside] - start, 8)
        on_edges += int((together[first[inside], byte] >> bit & 1).sum())
    on_all_pairs -= len(np.unique(np.concatenate([first[:0], *members])))  # a gene with itself
    if not len(edges):
        return np.nan, np.nan
    count = int(genes.sum())
    return on_edges / len(edges), on_all_pairs / (count * (count - 1))


@dataclass(frozen=True, eq=False)
class Genes:
    """The genes of several lists, sorted, and the position of each spelling among them."""

    names: pd.Index[str]
    spellings: pd.Series[int]

    @classmethod
    def of(cls, *lists: Collection[str]) -> Genes:
        """A name that differs from one in an earlier list only by case is the same gene."""
        called: dict[str, str] = {}
        for names in map(set, lists):
            new = sorted(names - called.keys())
            free = sorted(set(called.values()) - {called[name] for name in names & called.keys()})
            matches = zip(new, match_genes(new, free), strict=True)
            called |= {name: free[at] if at >= 0 else name for name, at in matches}
        genes = pd.Index(sorted(set(called.values())), dtype=object)
        return cls(genes, pd.Series(genes.get_indexer(pd.Index(called.values())), list(called)))

    def positions(self, names: Collection[str]) -> Ints:
        return np.asarray(self.spellings, np.int64)[
            self.spellings.index.get_indexer(pd.Index(names))
        ]

    def mask(self, names: Collection[str]) -> Mask:
        return np.isin(np.arange(len(self.names)), self.positions(names))

    def pairs(self, edges: pd.DataFrame) -> PairSet:
        """By the size of their weights. An undirected edge stands for both directions."""
        ends = self.positions(edges["source"]), self.positions(edges["target"])
        weights = edges["weight"].abs().to_numpy(float)
        listed = PairSet.of(len(self.names), *ends, weights)
        if "directed" not in edges or edges["directed"].all():
            return listed
        either = ~edges["directed"].to_numpy(bool)
        mirrored = PairSet.of(listed.size, ends[1][either], ends[0][either], weights[either])
        return listed.completed_by(mirrored)

    def table(self, pairs: PairSet) -> pd.DataFrame:
        first, second = pairs.ends()
        ends = {"source": self.names[first], "target": self.names[second]}
        return pd.DataFrame({**ends, "weight": pairs.weights})
