"""The function behind ``evaluate``."""

from collections.abc import Collection
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.api.interpretation.membership import match_sets
from genewire.api.job import start
from genewire.api.keywords import takes
from genewire.api.networks import Edges, network_of
from genewire.api.validation.options import EvaluateOptions
from genewire.api.validation.truth import Truth, comparison_table, rank_against, truth_of
from genewire.model.arrays import Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.results.validation import Evaluation
from genewire.model.wording import a_few
from genewire.reading.gene_lists import read_gene_list
from genewire.reading.gene_sets import GeneSets, read_gene_sets
from genewire.reading.networks import NetworkTable
from genewire.topology.degree_fit import degree_frequencies, fit_power_law
from genewire.validation.pairs import Genes, PairSet, share_with_common_set

_UNKNOWN_PROCESS = "GO:0008150"
"""The ontology's root, under which genes are listed whose process is not known."""

Rows = dict[str, tuple[float, float]]
"""By metric, its value and its mean by chance."""


class Aligned(NamedTuple):
    """The network and the truth among one list of genes, of which `own` are the network's."""

    genes: Genes
    own: Mask
    edges: PairSet
    truth: Truth | None
    directed: bool


@takes(EvaluateOptions)
def evaluate(edges: Edges, truth: "Edges | None", options: EvaluateOptions) -> Evaluation:
    """Score a network: against the true one, by its genes' common sets, and as a power law."""
    with start("evaluate", Evaluation, options, edges=edges, truth=truth) as job:
        journal = job.journal
        with journal.stage("reading"):
            sets = None if options.gene_sets is None else read_gene_sets(options.gene_sets)
            network = network_of(edges, journal)
            true_table = None if truth is None else network_of(truth, journal, network.genes)
        with journal.stage("scoring"):
            aligned = _align(network, true_table, options, journal)
            rows, tables = _against_truth(aligned, journal)
            if sets is not None:
                rows |= _common_set_share(aligned, sets, journal)
            rows |= _power_laws(aligned, network.edges)
        rows = {"edges": (len(aligned.edges), np.nan)} | rows
        metrics = pd.DataFrame(rows, ["value", "chance"], dtype=float).T.rename_axis("metric")
        return job.finish(metrics=metrics, directed=aligned.directed, **tables)


def _against_truth(aligned: Aligned, journal: Journal) -> tuple[Rows, dict[str, pd.DataFrame]]:
    genes, _, edges, truth, _ = aligned
    if truth is None:
        return {}, {}
    ranking = rank_against(edges, truth, journal)
    values, chance = ranking.metrics(), ranking.chance()
    rows = {name: (value, chance[name]) for name, value in values.items()}
    predicted = len(edges) or np.nan
    rows["published_share"] = (values["tp"] / predicted, chance["tp"] / predicted)
    curve = pd.DataFrame(ranking.curve()).astype({"predicted": int}).set_index("predicted")
    return rows, {"comparison": comparison_table(edges, truth, genes), "curve": curve}


def _chosen_genes(options: EvaluateOptions) -> list[str] | None:
    if isinstance(options.genes, str | PathLike):
        return read_gene_list(Path(options.genes))
    return None if options.genes is None else list(map(str, options.genes))


def _align(
    network: NetworkTable,
    true_table: NetworkTable | None,
    options: EvaluateOptions,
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
    edges: PairSet, truth: Truth | None, options: EvaluateOptions, journal: Journal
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
