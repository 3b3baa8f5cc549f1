"""The tables that other tools expect."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from genewire.io.exports.graph import Graph, signed_weights

_RELATIONS = np.array([["correlates", "anticorrelates"], ["activates", "represses"]], object)


def pyscenic(graph: Graph) -> pd.DataFrame:
    names = {"source": "TF", "target": "target", "weight": "importance"}
    return graph.regulations()[list(names)].rename(columns=names).reset_index(drop=True)


def decoupler(graph: Graph) -> pd.DataFrame:
    arcs = graph.regulations()
    return arcs[["source", "target"]].assign(weight=signed_weights(arcs)).reset_index(drop=True)


def dream(graph: Graph) -> pd.DataFrame:
    return graph.arcs[["source", "target", "weight"]]


def sif(graph: Graph) -> pd.DataFrame:
    edges = graph.edges
    relations = _RELATIONS[edges["directed"].astype(int), (signed_weights(edges) < 0).astype(int)]
    relation = relations if "sign" in edges else "linked"
    return edges.assign(relation=relation)[["source", "relation", "target"]]


def gephi_edges(graph: Graph) -> pd.DataFrame:
    """Gephi warns of negative weights, so the sign stays a column of its own."""
    edges = graph.edges.rename(columns={"source": "Source", "target": "Target", "weight": "Weight"})
    edges.insert(2, "Type", np.where(edges.pop("directed"), "Directed", "Undirected"))
    return edges


def gephi_nodes(graph: Graph) -> pd.DataFrame:
    """Gephi reads a column called color as a colour, and knows few of WGCNA's."""
    nodes = graph.genes.reindex(graph.linked).rename(columns={"color": "module_color"})
    nodes.insert(0, "Label", nodes.index)
    return nodes.rename_axis("Id").reset_index()


TABLES: dict[str, Callable[[Graph], pd.DataFrame]] = {
    layout.__name__: layout for layout in (pyscenic, decoupler, dream, sif)
}
