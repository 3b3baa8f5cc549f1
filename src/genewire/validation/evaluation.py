"""Scoring a network: against the true one, by its genes' common sets, and as a power law."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Mask
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.model.results.checks import Evaluation
from genewire.preparation.identifiers import match_sets
from genewire.reading.gene_lists import read_gene_list
from genewire.reading.gene_sets import GeneSets, read_gene_sets
from genewire.reading.networks import GivenEdges, NetworkTable, network_of
from genewire.topology.scale_free import degree_frequencies, fit_power_law
from genewire.validation.metrics import Ranking
from genewire.validation.options import ScoringOptions
from genewire.validation.pairs import Block, Genes, PairSet, share_with_common_set

_OUTCOMES = ["true_positive", "false_positive", "unscored", "false_negative"]

_UNKNOWN_PROCESS = "GO:0008150"
"""The ontology's root, under which genes are listed whose process is not known."""

type Rows = dict[str, tuple[float, float]]
"""By metric, its value and its mean by chance."""


@dataclass(frozen=True, eq=False)
class Truth:
    """The true edges and the pairs that are scored, in words too."""

    edges: PairSet
    scored: PairSet | Block
    wording: str
    source: str

    def among(self, genes: Mask) -> Truth:
        return Truth(self.edges.among(genes), self.scored.among(genes), self.wording, self.source)

    def unordered(self) -> Truth:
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


class Aligned(NamedTuple):
    """The network and the truth among one list of genes, of which `own` are the network's."""

    genes: Genes
    own: Mask
    edges: PairSet
    truth: Truth | None
    directed: bool


def score_network(
    edges: GivenEdges, truth: GivenEdges | None, options: ScoringOptions, journal: Journal
) -> Evaluation:
    with journal.stage("reading"):
        sets = None if options.gene_sets is None else read_gene_sets(options.gene_sets)
        network = network_of(edges, journal)
        true_table = None if truth is None else network_of(truth, journal, network.genes)
    with journal.stage("scoring"):
        aligned = _align(network, true_table, options, journal)
        rows: Rows = {"edges": (len(aligned.edges), np.nan)}
        comparison = curve = None
        if aligned.truth is not None:
            ranking = rank_against(aligned.edges, aligned.truth, journal)
            rows |= _against_truth(ranking, len(aligned.edges))
            comparison = comparison_table(aligned.edges, aligned.truth, aligned.genes)
            curve = pd.DataFrame(ranking.curve()).astype({"predicted": int}).set_index("predicted")
        if sets is not None:
            rows |= _common_set_share(aligned, sets, journal)
        rows |= _power_laws(aligned, network.edges)
    metrics = pd.DataFrame(rows, ["value", "chance"], dtype=float).T.rename_axis("metric")
    return Evaluation(
        metrics=metrics, comparison=comparison, curve=curve, directed=aligned.directed
    )


def _against_truth(ranking: Ranking, edges: int) -> Rows:
    values, chance, predicted = ranking.metrics(), ranking.chance(), edges or np.nan
    rows = {name: (value, chance[name]) for name, value in values.items()}
    return rows | {"published_share": (values["tp"] / predicted, chance["tp"] / predicted)}


def _chosen_genes(options: ScoringOptions) -> list[str] | None:
    if isinstance(options.genes, str | PathLike):
        return read_gene_list(Path(options.genes))
    return None if options.genes is None else list(map(str, options.genes))


def _align(
    network: NetworkTable,
    true_table: NetworkTable | None,
    options: ScoringOptions,
    journal: Journal,
) -> Aligned:
    chosen = _chosen_genes(options)
    genes = Genes.of(network.genes, () if true_table is None else true_table.genes, chosen or ())
    if (network.edges["weight"] < 0).any():
        journal.decide("negative_weights", True, "Negative weights count by their size.")
    edges, truth = genes.pairs(network.edges), None
    edges = edges[edges.weights > 0]
    if true_table is not None:
        _require_overlap(network, true_table.genes, true_table.source, genes)
        truth = truth_of(true_table, genes, options.pairs)
    own = genes.mask(network.genes if chosen is None else chosen)
    if chosen is not None:
        _require_overlap(network, chosen, "--genes", genes)
        edges, truth = edges.among(own), truth and truth.among(own)
    directed = _is_directed(edges, truth, options, journal)
    if not directed:
        edges, truth = edges.unordered(), truth and truth.unordered()
    if options.top is not None:
        edges = edges[np.sort(edges.ranks()[: options.top])]
    return Aligned(genes, own, edges, truth, directed)


def _require_overlap(
    network: NetworkTable, names: Collection[str], source: str, genes: Genes
) -> None:
    if len(network.genes) and not (genes.mask(network.genes) & genes.mask(names)).any():
        raise GenewireError(
            f"{network.source} and {source} have no gene in common: the one has "
            f"{a_few(network.genes)}, the other {a_few(names)}. Use the same identifiers in both."
        )


def _is_directed(
    edges: PairSet, truth: Truth | None, options: ScoringOptions, journal: Journal
) -> bool:
    if options.directed is not None:
        return options.directed
    if truth is not None and truth.edges.is_symmetric():
        directed, message = False, "Direction is ignored, since the truth has none."
    elif edges.is_symmetric():
        directed, message = False, "Direction is ignored, since the network has none."
    else:
        directed, message = True, "Direction is scored; an undirected edge counts both ways."
    journal.decide("directed", directed, message, "--no-directed" if directed else "--directed")
    return directed


def _common_set_share(aligned: Aligned, sets: GeneSets, journal: Journal) -> Rows:
    is_process = np.array([one.aspect == "P" for one in sets.sets])
    used = is_process if is_process.any() else ~is_process
    used &= [_UNKNOWN_PROCESS not in one.name for one in sets.sets]
    members = list(compress(match_sets(sets, aligned.genes.names), used))
    annotated = aligned.own[np.unique(np.concatenate(members))].sum() if members else 0
    if not annotated:
        raise GenewireError(
            f"{sets.source} holds no gene of the network: it has {a_few(sets.genes())}. Use the "
            "same identifiers in both."
        )
    message = (
        f"Used the {used.sum():,} {'biological processes' if is_process.any() else 'sets'} of "
        f"{sets.source}, which hold {annotated:,} of the {aligned.own.sum():,} genes."
    )
    journal.decide("gene_sets", int(used.sum()), message)
    shares = share_with_common_set(aligned.edges.unordered(), members, aligned.own)
    return {"common_set_share": shares}


def _power_laws(aligned: Aligned, given: pd.DataFrame) -> Rows:
    edges = aligned.edges
    directed = np.full(len(edges), aligned.directed)
    if aligned.directed and "directed" in given:
        directed = aligned.genes.pairs(given[given["directed"]]).holds(edges)
    sources, targets = edges.ends()
    table = pd.DataFrame({"source": sources, "target": targets, "directed": directed})
    frequencies, rows = degree_frequencies(table), {}
    for kind in ("in", "out", "mixed") if directed.any() else ("mixed",):
        law = fit_power_law(frequencies[kind])
        rows[f"{kind}_degree_gamma"] = (law.gamma, np.nan)
        rows[f"{kind}_degree_r_squared"] = (law.r_squared, np.nan)
    return rows
