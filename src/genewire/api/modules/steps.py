"""From a network to the fields of a `Modules` result."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from genewire.api.cost import announce, module_cost
from genewire.api.data import Data
from genewire.api.interpretation.steps import (
    InterpretationPlan,
    gene_symbols,
    interpret_modules,
    plan_interpretation,
)
from genewire.api.job import Job
from genewire.api.modules.coexpression import Coexpression
from genewire.api.modules.concept_tables import concept_tables, of_given
from genewire.api.modules.graph import Graph
from genewire.api.modules.options import DetectionOptions, TableModuleOptions
from genewire.api.modules.tree_tables import Tree, load_earlier, tree_of
from genewire.compute.checkpoints import digest
from genewire.compute.tiles import Tile
from genewire.model.arrays import Floats, Ints
from genewire.model.labels import color_names, members_by_label, members_by_module
from genewire.model.results.modules import Modules
from genewire.modules.chance import weed_out
from genewire.modules.detection import refine, require_for_modules
from genewire.modules.eigengenes import Eigengenes

_HUBS = 12
_LINKS_AMONG_HUBS = 30


class ModulePlan(NamedTuple):
    """What has been read and checked before the heavy work."""

    options: TableModuleOptions
    earlier: Modules | None
    interpretation: InterpretationPlan


def plan_modules(options: TableModuleOptions, data: Data, job: Job[Any]) -> ModulePlan:
    """Stop for all that can be known to fail."""
    earlier = check_detection(len(data.analysed.genes), options, job)
    return ModulePlan(options, earlier, plan_interpretation(options, data, job))


def module_fields(plan: ModulePlan, data: Data, job: Job[Any]) -> dict[str, Any]:
    """All fields of `Modules`, for an expression table."""
    graph = Coexpression(data, plan.options, job)
    found = coexpression_modules(graph, plan.earlier, plan.options, job)
    found["fingerprints"] = found["fingerprints"] | {"values": values_fingerprint(data)}
    modules, eigengenes = found["modules"], found["eigengenes"]
    return found | interpret_modules(plan.interpretation, graph.data, job, modules, eigengenes)


def values_fingerprint(data: Data) -> str:
    return digest(data.analysed.genes.tolist(), [data.analysed.values])


def announce_detection(
    earlier: Modules | None, options: DetectionOptions, data: Data, job: Job[Any]
) -> None:
    """Say what to expect, unless an earlier tree may spare most of the work."""
    if earlier is None:
        announce(job, module_cost(options, data.analysed.values, job.engine))


def check_detection(genes: int, options: DetectionOptions, job: Job[Any]) -> Modules | None:
    """Require the memory, and return the result to recut, if any."""
    require_for_modules(min(genes, options.most_connected or genes), job.engine)
    return load_earlier(options.recut)


def network_modules(
    graph: Graph, earlier: Modules | None, options: DetectionOptions, job: Job[Any]
) -> dict[str, Any]:
    """The branches of a given network's tree, which has no eigengenes to refine them by."""
    tree = tree_of(graph, earlier, options, job)
    return _tables(tree.labels(options), tree, graph, options, job) | {"power": options.power}


def coexpression_modules(
    graph: Coexpression, earlier: Modules | None, options: DetectionOptions, job: Job[Any]
) -> dict[str, Any]:
    data, tree = graph.data, tree_of(graph, earlier, options, job)
    graph.release()
    eigengenes = Eigengenes(data.analysed.values, graph.measure, job.engine)
    with job.journal.stage("refinement"):
        samples = len(data.given.samples)
        unmerged, labels = refine(tree.labels(options), eigengenes, samples, options)
        labels = weed_out(labels, [eigengenes], options.drops_chance, job.journal)
    found = _tables(labels, tree, graph, options, job)
    with job.journal.stage("eigengenes"):
        modules = members_by_label(labels)
        profiles = eigengenes.of(list(modules.values()))
        kme = eigengenes.membership(np.arange(len(labels)), profiles)
    own_kme = kme[np.arange(len(labels)), np.searchsorted(list(modules), labels)]
    found["modules"].insert(2, "kme", pd.Series(own_kme, graph.genes))
    found["modules"]["unmerged"] = of_given(unmerged, graph)
    if (symbols := gene_symbols(data)) is not None:
        found["modules"]["symbol"] = symbols
    by_sample = pd.DataFrame(profiles.T, data.analysed.samples, [f"ME{m}" for m in modules])
    by_gene = pd.DataFrame(kme, graph.genes, [f"kME{m}" for m in modules], np.float32)
    return found | {
        "eigengenes": by_sample.reindex(data.given.samples.rename("sample")),
        "kme": by_gene.reindex(found["modules"].index),
        "soft_threshold": graph.scan,
        "power": graph.options.power,
    }


def _tables(
    labels: Ints, tree: Tree, graph: Graph, options: DetectionOptions, job: Job[Any]
) -> dict[str, Any]:
    concepts = concept_tables(labels, graph, options, job)
    modules = concepts["gene_concepts"][["module", "connectivity", "conformity"]].copy()
    modules.insert(1, "color", np.array(color_names(labels.max()))[modules["module"]])
    modules["leaf"] = pd.Series(tree.leaves, graph.genes, "Int64")
    return concepts | {
        "modules": modules,
        "tree": tree.tree,
        "overlap_map": tree.overlap_map,
        "cuts": None if tree.cuts is None else tree.cuts.reindex(modules.index, fill_value=0),
        "fingerprints": tree.fingerprints,
        "hub_links": _hub_links(labels, modules["connectivity"][graph.genes].to_numpy(), graph),
    }


def _hub_links(labels: Ints, degree: Floats, graph: Graph) -> pd.DataFrame:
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
