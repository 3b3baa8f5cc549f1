"""A result as an object of SciPy, NetworkX or AnnData, each imported only when asked for."""

from __future__ import annotations

import json
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from genewire.exports.network import ExportedNetwork, signed_weights
from genewire.model.errors import GenewireError
from genewire.model.results.base import Result
from genewire.model.version import __version__
from genewire.model.wording import a_few

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def adjacency(graph: ExportedNetwork, genes: pd.Index[str]) -> csr_array:
    """Signed weights from row to column, among `genes`, which may repeat or be unknown."""
    from scipy.sparse import csr_array

    arcs, linked = graph.arcs, graph.linked
    rows, columns = (linked.get_indexer(pd.Index(arcs[end])) for end in ("source", "target"))
    size = len(linked) + 1  # the last row and column are empty, and serve genes without an edge
    matrix = csr_array(
        (np.asarray(signed_weights(arcs), np.float64), (rows, columns)), shape=(size, size)
    )
    positions = linked.get_indexer(genes)
    return csr_array(matrix[positions][:, positions])


def networkx_graph(graph: ExportedNetwork) -> Any:
    networkx = _extra("networkx")
    edges, kind = (graph.arcs, "DiGraph") if graph.is_directed else (graph.edges, "Graph")
    network = networkx.from_pandas_edgelist(
        edges, edge_attr=True, create_using=getattr(networkx, kind)
    )
    network.add_nodes_from(graph.genes.to_dict("index").items())
    return network


def annotated(adata: Any, graph: ExportedNetwork, result: Result, key: str) -> Any:
    """`adata`, or a new AnnData without ``X``, with the result in the slots that scverse uses."""
    from scipy.sparse import csr_matrix

    eigengenes, kme = result.tables.get("eigengenes"), result.tables.get("kme")
    if adata is None:
        samples = pd.Index([], dtype=object) if eigengenes is None else eigengenes.index
        obs, var = pd.DataFrame(index=samples), pd.DataFrame(index=graph.all_genes)
        adata = _extra("anndata").AnnData(obs=obs, var=var)
    genes = adata.var_names
    if len(graph.all_genes) and not genes.isin(graph.all_genes).any():
        raise GenewireError(
            f"The AnnData has none of the result's genes: its var_names are {a_few(genes)}; the "
            f"result has {a_few(graph.all_genes)}. Use the same identifiers in both."
        )
    for name, column in _by_gene(graph, genes).items():
        adata.var[f"{key}_{name}"] = column.array
    adata.varp[f"{key}_network"] = csr_matrix(adjacency(graph, genes))
    if kme is not None:
        adata.varm[f"{key}_kme"] = kme.reindex(genes)
    if eigengenes is not None and adata.obs_names.isin(eigengenes.index).any():
        adata.obsm[f"{key}_eigengenes"] = eigengenes.reindex(adata.obs_names)
    parameters = {
        # h5ad cannot hold every nesting of lists and mappings.
        name: json.dumps(value) if isinstance(value, list | dict) else value
        for name, value in result.record.parameters.items()
        if value is not None
    }
    adata.uns[key] = {
        "command": result.record.command,
        "version": __version__,
        "params": parameters,
    }
    return adata


def write_h5ad(adata: Any, path: Path) -> None:
    """The strings of pandas 3 are of a type that anndata writes only on request."""
    with _extra("anndata").settings.override(allow_write_nullable_strings=True):
        adata.write_h5ad(path)


def _by_gene(graph: ExportedNetwork, genes: pd.Index[str]) -> pd.DataFrame:
    """Genes that the result lacks are unassigned, as are those that it set aside."""
    table = graph.genes.reindex(genes)
    if "module" not in table:
        return table
    modules, colors = table["module"].fillna(0).astype(np.int64), table["color"].fillna("grey")
    table = table.assign(module=modules.array, color=colors.array)
    # In h5ad, text can have gaps only as categories.
    return table.astype({name: "category" for name in table if table[name].dtype.kind == "O"})


def _extra(library: str) -> Any:
    try:
        return import_module(library)
    except ModuleNotFoundError:
        raise GenewireError(f"This needs {library}: pip install {library}") from None
