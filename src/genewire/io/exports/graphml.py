"""GraphML, for Cytoscape, Gephi, igraph and NetworkX."""

from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import numpy as np
import pandas as pd

from genewire.compute.tiles import spans
from genewire.io.exports.graph import Graph

_TYPES = {"b": "boolean", "i": "int", "f": "double"}
_ROWS_PER_BATCH = 2**16


def write_graphml(graph: Graph, path: Path) -> None:
    """Few readers take mixed graphs, so each edge's own direction is the attribute ``directed``."""
    nodes = graph.genes.reindex(graph.linked).assign(name=graph.linked)
    edges = graph.edges.drop(columns=["source", "target"])
    ids = pd.Series([quoteattr(gene) for gene in graph.linked], graph.linked, object)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        file.writelines([*_keys("node", nodes), *_keys("edge", edges)])
        direction = "directed" if graph.is_directed else "undirected"
        file.write(f'<graph id="genewire" edgedefault="{direction}">\n')
        file.writelines("<node id=" + ids + ">" + _data("node", nodes) + "</node>\n")
        for rows in spans(len(edges), _ROWS_PER_BATCH):
            source, target = (graph.edges[end].iloc[rows].map(ids) for end in ("source", "target"))
            data = _data("edge", edges.iloc[rows])
            file.writelines(
                "<edge source=" + source + " target=" + target + ">" + data + "</edge>\n"
            )
        file.write("</graph>\n</graphml>\n")


def _keys(owner: str, table: pd.DataFrame) -> Iterator[str]:
    for name, column in table.items():
        kind = _TYPES.get(column.dtype.kind, "string")
        yield f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'


def _data(owner: str, table: pd.DataFrame) -> "pd.Series[str]":
    """Each row's attributes, without those that are missing."""
    elements = pd.Series("", table.index, object)
    for name, column in table.items():
        codes, values = pd.factorize(column)
        is_truth = column.dtype.kind == "b"
        texts = [text.lower() if is_truth else escape(text) for text in map(str, values.to_numpy())]
        cells = [f'<data key="{owner}_{name}">{text}</data>' for text in texts]
        elements += np.array([*cells, ""], object)[codes]
    return elements
