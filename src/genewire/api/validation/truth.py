"""A network against the true one: which pairs are scored, and how they came out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genewire.model.arrays import Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import counted
from genewire.reading.networks import NetworkTable
from genewire.validation.metrics import Ranking
from genewire.validation.pairs import Block, Genes, PairSet

_OUTCOMES = ["true_positive", "false_positive", "unscored", "false_negative"]


@dataclass(frozen=True, eq=False)
class Truth:
    """The true edges and the pairs that are scored, in words too."""

    edges: PairSet
    scored: PairSet | Block
    wording: str
    source: str

    def among(self, genes: Mask) -> "Truth":
        return Truth(self.edges.among(genes), self.scored.among(genes), self.wording, self.source)

    def unordered(self) -> "Truth":
        return Truth(self.edges.unordered(), self.scored.unordered(), self.wording, self.source)


def truth_of(table: NetworkTable, genes: Genes, rule: str) -> Truth:
    """A list of 0s and 1s, as DREAM's, or a matrix says which pairs were examined."""
    listed = genes.pairs(table.edges)
    edges = listed[listed.weights > 0]
    edges = PairSet(edges.size, edges.keys, np.ones(len(edges)))
    lists_false_pairs = len(edges) < len(listed) and np.isin(listed.weights, (0, 1)).all()
    rows, columns = (
        genes.mask(table.genes if names is None else names) for names in (table.rows, table.columns)
    )
    if rule == "auto" and table.rows is not None:
        rule = "listed" if rows.sum() == columns.sum() else "regulators"
    elif rule == "auto":
        rule = "listed" if lists_false_pairs else "all"

    scored: PairSet | Block
    if rule == "all":
        every = np.ones(edges.size, bool)
        scored, wording = Block(every, every), "of all the genes named"
    elif rule == "regulators":
        sources, targets = (np.isin(np.arange(edges.size), end) for end in edges.ends())
        scored = Block(sources, sources | targets)
        wording = "from a true regulator to a gene with a true edge"
    elif lists_false_pairs:
        scored, wording = listed, "that the truth lists"
    else:
        scored, wording = Block(rows, columns), "of the truth's genes"
    return Truth(edges, scored, wording, table.source)


def rank_against(edges: PairSet, truth: Truth, journal: Journal) -> Ranking:
    if not len(truth.edges):
        raise GenewireError(
            f"{truth.source}: there is no true edge to find. Give the network first and the truth "
            "second, and check --genes."
        )
    scored = edges[truth.scored.holds(edges)]
    message = f"Scored the {counted(len(truth.scored), 'pair')} {truth.wording}, "
    message += f"{len(truth.edges):,} of them true."
    if len(scored) < len(edges):
        message += f" Of {counted(len(edges), 'predicted edge')}, {len(scored):,} are among them."
    journal.decide("scored_pairs", len(truth.scored), message, "--pairs, --genes")
    return Ranking.of(
        scored.weights, truth.edges.holds(scored), len(truth.edges), len(truth.scored)
    )


def comparison_table(edges: PairSet, truth: Truth, genes: Genes) -> pd.DataFrame:
    order, missed = edges.ranks(), truth.edges[~edges.holds(truth.edges)]
    outcomes = np.select([truth.edges.holds(edges), truth.scored.holds(edges)], [0, 1], 2)
    parts = [genes.table(edges[order]), genes.table(missed).assign(weight=np.nan)]
    codes = np.append(outcomes[order], np.full(len(missed), 3))
    table = pd.concat([part for part in parts if len(part)], ignore_index=True)
    return table.assign(outcome=pd.Categorical.from_codes(codes, pd.Index(_OUTCOMES)))
