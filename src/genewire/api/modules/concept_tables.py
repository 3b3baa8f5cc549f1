"""From module labels to the labelled tables of network concepts."""

from typing import Any

import numpy as np
import pandas as pd

from genewire.api.job import Job
from genewire.api.modules.graph import Graph
from genewire.api.modules.options import DetectionOptions
from genewire.model.arrays import Ints
from genewire.model.errors import GenewireError
from genewire.model.labels import members_by_label
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.topology.concepts import BYTES_PER_PAIR, NetworkConcepts, describe, describe_pairs
from genewire.topology.matrix_square import require_for_square
from genewire.topology.observations import observations, size_correlations

_Described = dict[Any, tuple[Ints, NetworkConcepts]]
"""By module: its genes and its concepts."""


def concept_tables(
    labels: Ints,
    graph: Graph,
    options: DetectionOptions,
    job: Job[Any],
    names: list[Any] | None = None,
) -> dict[str, Any]:
    """The fields of a `Concepts` result. `names` has what to call each label, from 0."""
    called, engine = pd.Index(names or range(labels.max() + 1), name="module"), job.engine
    members = members_by_label(labels)
    largest = max(map(len, members.values()))
    require_for_square(largest, engine, f"Describing {counted(largest, 'gene')}")
    with job.journal.stage("concepts"):
        described = {
            called[label]: (genes, describe(graph.described(genes), engine))
            for label, genes in engine.track(members.items(), len(members), "Network concepts")
        }
    by_module = pd.DataFrame([d.of_network for _, d in described.values()], called[list(members)])
    by_module["hub"] = graph.genes[[genes[d.hub] for genes, d in described.values()]]
    _warn_of_stars(by_module, job.journal)

    by_gene = _by_gene(described, graph)
    by_gene.insert(0, "module", called[of_given(labels, graph)])
    by_pair = _by_pair(described, graph, options, job)
    return {
        "concepts": by_module,
        "gene_concepts": by_gene,
        "observations": observations(by_module, by_gene.loc[graph.genes], by_pair),
        "size_correlations": size_correlations(by_module),
        "pair_concepts": by_pair,
    }


def of_given(labels: Ints, graph: Graph) -> Ints:
    """The labels of the given genes: those that were set aside are unassigned."""
    return pd.Series(labels, graph.genes).reindex(graph.given, fill_value=0).to_numpy()


def _by_gene(described: _Described, graph: Graph) -> pd.DataFrame:
    members, concepts = zip(*described.values(), strict=True)
    columns = {
        name: np.concatenate([each.of_genes[name] for each in concepts])
        for name in concepts[0].of_genes
    }
    table = pd.DataFrame(columns, graph.genes[np.concatenate(members)])
    return table.reindex(graph.given.rename("gene"))


def _by_pair(
    described: _Described, graph: Graph, options: DetectionOptions, job: Job[Any]
) -> pd.DataFrame | None:
    asked = options.pair_concepts
    if asked is None:
        return None
    wanted = asked if isinstance(asked, list | tuple | range) else str(asked).split(",")
    wanted = [str(name).strip() for name in wanted]
    chosen = [m for m in described if str(m) in wanted or (wanted == ["all"] and m != 0)]
    if absent := [name for name in wanted if name not in ["all", *map(str, chosen)]]:
        message = f"There is no module {a_few(absent)}, so its pairs are not described."
        job.journal.warn("pair_concepts", absent, message, "--pair-concepts")
    pairs = sum(len(described[module][0]) ** 2 // 2 for module in chosen)
    try:
        job.engine.require(pairs * BYTES_PER_PAIR, f"Describing {counted(pairs, 'pair')}")
    except GenewireError as error:  # the modules, which may have taken hours, are not given up
        job.journal.warn(
            "pair_concepts", None, f"No pairs are described. {error}", "--pair-concepts"
        )
        return None
    tables = []
    for module in chosen:
        genes, concepts = described[module]
        source, target = (graph.genes[genes[end]] for end in np.triu_indices(len(genes), 1))
        columns = describe_pairs(graph.described(genes), concepts, job.engine)
        tables.append(
            pd.DataFrame({"module": module, "source": source, "target": target} | columns)
        )
    return pd.concat(tables, ignore_index=True) if tables else None


def _warn_of_stars(by_module: pd.DataFrame, journal: Journal) -> None:
    if unsettled := by_module.index[~by_module["converged"]].tolist():
        message = (
            f"Conformity did not converge in module {a_few(unsettled)}: one gene dominates, as in "
            "a star. Do not rely on conformity or the _cf concepts there."
        )
        journal.warn("conformity_not_converged", unsettled, message)
