"""The labelled tables of a network's modules: those that were found, or those that a user gave."""

import math
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genewire.association.catalogue import Measure
from genewire.compute.engine import Engine
from genewire.compute.tiles import Tile
from genewire.compute.workspace import Cost, Workspace, digest
from genewire.model.arrays import Floats, Ints
from genewire.model.expression import Prepared
from genewire.model.labels import colors_of, members_by_label, members_by_module
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.model.results.analysis import Concepts, Modules
from genewire.model.results.base import Result
from genewire.modules import wgcna
from genewire.modules.detection import Partition
from genewire.modules.eigengenes import Eigengenes
from genewire.preparation.identifiers import match_genes
from genewire.reading.cells import is_number, parse_number
from genewire.reading.gene_lists import read_module_table
from genewire.reading.gene_names import symbols_in
from genewire.topology.concept_tables import concept_tables
from genewire.topology.graph import Coexpression, WeightedGraph
from genewire.topology.options import ConceptOptions

_HUBS = 12
_LINKS_AMONG_HUBS = 30

_UNASSIGNED = {"", "na", "nan", "<na>", "none", "grey", "gray", "unassigned"}


def module_tables(
    graph: WeightedGraph, found: Partition, options: ConceptOptions, work: Workspace
) -> Modules:
    """The modules with their network concepts, yet to be interpreted."""
    labels = found.labels
    concepts = concept_tables(labels, graph, options, work)
    by_gene = concepts.gene_concepts[["module", "connectivity", "conformity"]].copy()
    by_gene.insert(1, "color", colors_of(by_gene["module"]))
    if found.leaves is not None:
        by_gene["leaf"] = pd.Series(found.leaves, graph.genes, "Int64")
    if found.unmerged is not None:
        by_gene["unmerged"] = graph.for_given_genes(found.unmerged)
    modules = Modules(
        modules=by_gene,
        hub_links=_hub_links(labels, by_gene["connectivity"][graph.genes].to_numpy(), graph),
        power=graph.rule.power,
        fingerprints=found.fingerprints,
        dendrogram=found.tree,
        topology=concepts,
    )
    if found.eigengenes is None:
        return modules
    with work.journal.stage("eigengenes"):
        return _with_eigengenes(
            modules, labels, graph.coexpression[0], found.eigengenes.matrices[0]
        )


def values_fingerprint(data: Prepared) -> str:
    return digest(data.analysed.genes.tolist(), [data.analysed.values])


def _with_eigengenes(
    modules: Modules, labels: Ints, network: Coexpression, eigengenes: Eigengenes
) -> Modules:
    members, every, analysed = members_by_label(labels), np.arange(len(labels)), network.analysed
    profiles = eigengenes.of(list(members.values()))
    kme = eigengenes.membership(every, profiles)
    by_gene = modules.modules.copy()
    by_gene.insert(
        2, "kme", pd.Series(kme[every, np.searchsorted(list(members), labels)], analysed.genes)
    )
    if (symbols := symbols_in(analysed.gene_annotation)) is not None:
        by_gene["symbol"] = symbols
    by_sample = pd.DataFrame(profiles.T, analysed.samples, [f"ME{m}" for m in members])
    membership = pd.DataFrame(kme, analysed.genes, [f"kME{m}" for m in members], np.float32)
    return replace(
        modules,
        modules=by_gene,
        eigengenes=by_sample.reindex(network.data.given.samples.rename("sample")),
        kme=membership.reindex(by_gene.index),
        soft_threshold=network.scan,
        fingerprints={**modules.fingerprints, "values": values_fingerprint(network.data)},
    )


def _hub_links(labels: Ints, degree: Floats, graph: WeightedGraph) -> pd.DataFrame:
    sources, targets, weights = [np.empty(0, int)], [np.empty(0, int)], [np.empty(0, np.float32)]
    for genes in members_by_module(labels).values():
        hubs = genes[np.argsort(-degree[genes], kind="stable")[:_HUBS]]
        first, second = np.triu_indices(len(hubs), 1)
        whole = slice(0, len(hubs))
        links = graph.adjacency(hubs).block(Tile(whole, whole))[first, second]
        best = np.argsort(-links, kind="stable")[: min(_LINKS_AMONG_HUBS, np.count_nonzero(links))]
        sources.append(hubs[first[best]])
        targets.append(hubs[second[best]])
        weights.append(links[best])
    source, target = np.concatenate(sources), np.concatenate(targets)
    return pd.DataFrame(
        {
            "module": labels[source],
            "source": graph.genes[source],
            "target": graph.genes[target],
            "weight": np.concatenate(weights),
        }
    )


def read_modules(given: Any) -> dict[str, str]:
    """A result, or its folder, stands for its table of modules."""
    if isinstance(given, str | PathLike):
        return read_module_table(
            Path(given, "modules.tsv") if Path(given).is_dir() else Path(given)
        )
    if isinstance(given, Result) and (found := given.part(Modules)):
        given = found.modules
    if isinstance(given, pd.DataFrame) and "module" in given:
        given = (given.set_index("gene") if "gene" in given else given)["module"]
    if not isinstance(given, Mapping | pd.Series):
        raise GenewireError(
            "modules must be a path, a result, a dict, a Series by gene, or a DataFrame with the "
            f"column 'module'; this {type(given).__name__} is none of them."
        )
    return {str(gene): str(module) for gene, module in given.items()}


def match_modules(
    modules: dict[str, str] | None, genes: pd.Index[str], source: str, journal: Journal
) -> pd.Series:
    """Each gene's module: 0 if `modules` leaves it out, and 1 for all if there are none."""
    if modules is None:
        return pd.Series(1, genes)
    positions = match_genes(list(modules), genes.tolist())
    if not (positions >= 0).any():
        raise GenewireError(
            f"--modules names no gene of {source}. It has {a_few(modules) or 'none'}; "
            f"the input has {a_few(genes)}. Use the same identifiers in both."
        )
    absent = [gene for gene, position in zip(modules, positions, strict=True) if position < 0]
    message = f"Modules are given for {counted(len(modules) - len(absent), 'gene')}"
    message += f"; not in the input: {a_few(absent)}." if absent else "."
    journal.decide("given_modules", {"absent": absent}, message)
    of_gene = np.full(len(genes), 0, object)
    of_gene[positions[positions >= 0]] = pd.Series(modules).map(_name)[positions >= 0]
    return pd.Series(of_gene, genes)


def describe_given(
    matched: pd.Series, graph: WeightedGraph, options: ConceptOptions, work: Workspace
) -> Concepts:
    """The network concepts of the modules that `match_modules` returned, under their own names."""
    for network in graph.coexpression:
        network.pairs.release()
    of_gene = matched[graph.genes].tolist()
    names = sorted({0, *of_gene}, key=lambda name: (isinstance(name, str), name))
    return concept_tables(
        pd.Index(names).get_indexer(pd.Index(of_gene)), graph, options, work, names
    )


def description_cost(matched: pd.Series, data: Prepared, measure: Measure, engine: Engine) -> Cost:
    """Describing a module costs about as much as WGCNA's finding modules among its genes."""
    labels = matched[data.analysed.genes]
    largest = data.analysed.values[labels == labels.value_counts().idxmax()]
    return wgcna.cost(measure, largest, len(largest), engine)


def _name(module: str) -> int | str:
    if module.lower() in _UNASSIGNED:
        return 0
    number = parse_number(module) if is_number(module) else math.nan
    return int(number) if number.is_integer() else module
