"""The networks that are evaluated, as pairs among one list of genes."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genewire.model.arrays import Ints, Mask
from genewire.prepare.matching import match_genes
from genewire.validation.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Genes:
    """The genes of several lists, sorted, and the position of each spelling among them."""

    names: "pd.Index[str]"
    spellings: "pd.Series[int]"

    @classmethod
    def of(cls, *lists: Collection[str]) -> "Genes":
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

    def pairs(self, edges: pd.DataFrame) -> Pairs:
        """By the size of their weights. An undirected edge stands for both directions."""
        ends = self.positions(edges["source"]), self.positions(edges["target"])
        weights = edges["weight"].abs().to_numpy(float)
        listed = Pairs.of(len(self.names), *ends, weights)
        if "directed" not in edges or edges["directed"].all():
            return listed
        either = ~edges["directed"].to_numpy(bool)
        mirrored = Pairs.of(listed.size, ends[1][either], ends[0][either], weights[either])
        return listed.completed_by(mirrored)

    def table(self, pairs: Pairs) -> pd.DataFrame:
        first, second = pairs.ends()
        ends = {"source": self.names[first], "target": self.names[second]}
        return pd.DataFrame({**ends, "weight": pairs.weights})
