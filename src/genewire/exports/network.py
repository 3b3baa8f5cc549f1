"""The part of a result that other tools take, and its objects of SciPy, NetworkX and AnnData."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from genewire.model.messages import GenewireError, Journal, a_few
from genewire.model.results.base import Result

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_ENDS = ["source", "target"]


@dataclass(frozen=True, eq=False)
class ExportedNetwork:
    """`edges` are a network's, best first. `genes` is the table of modules, or is empty."""

    edges: pd.DataFrame
    genes: pd.DataFrame
    regulators: tuple[str, ...]

    @classmethod
    def of(cls, result: Result, journal: Journal) -> Self:
        tables = result.tables
        if "edges" in tables:
            edges = tables["edges"]
        elif "hub_links" in tables:
            edges = tables["hub_links"][[*_ENDS, "weight"]].assign(directed=False)
            edges = edges.sort_values("weight", ascending=False, kind="stable", ignore_index=True)
            message = "This result has no inferred network: its edges are the links among hubs."
            journal.decide("edges", "hub_links", message)
        elif "consensus_modules" in tables:
            edges = pd.DataFrame(columns=[*_ENDS, "weight", "directed"])
            edges = edges.astype({"weight": float, "directed": bool})
        else:
            raise GenewireError(
                f"The result of {result.record.command} has neither edges nor modules. Export "
                "that of run, infer, modules or consensus."
            )
        no_genes = pd.DataFrame(index=pd.Index([], dtype=object, name="gene"))
        genes = tables.get("modules", tables.get("consensus_modules", no_genes))
        regulators = getattr(result, "regulator_names", ())
        return cls(edges, genes.drop(columns=["leaf", "unmerged"], errors="ignore"), regulators)

    def best(self, count: int | None) -> Self:
        return replace(self, edges=self.edges[:count])

    def within(self, module: str) -> Self:
        """One module, given by its number or its colour."""
        labels = self.modules().astype(str)
        chosen = (labels == module.casefold()).any(axis=1)
        if not chosen.any():
            known = labels.drop_duplicates().sort_values("module")
            raise GenewireError(
                f"There is no module {module!r}. Give a number or a colour, such as "
                f"{a_few(known.to_numpy().ravel(), 6)}."
            )
        genes = self.genes[chosen]
        inside = self.edges["source"].isin(genes.index) & self.edges["target"].isin(genes.index)
        return replace(self, edges=self.edges[inside], genes=genes)

    def modules(self) -> pd.DataFrame:
        if "module" not in self.genes:
            raise GenewireError("This result has no modules. Export that of run or modules.")
        return self.genes[["module", "color"]]

    @cached_property
    def linked(self) -> pd.Index[str]:
        """The genes that have an edge, sorted."""
        genes = {*self.edges["source"].unique(), *self.edges["target"].unique()}
        return pd.Index(sorted(map(str, genes)), name="gene")

    @cached_property
    def all_genes(self) -> pd.Index[str]:
        """In input order where the result keeps it."""
        return self.genes.index.append(self.linked).unique()

    @cached_property
    def is_directed(self) -> bool:
        """Whether any edge is, or a pair has a weight of its own in each direction."""
        return bool(self.edges["directed"].any()) or len(self.arcs) < 2 * len(self.edges)

    @cached_property
    def arcs(self) -> pd.DataFrame:
        """The edges, each undirected one followed by its reverse unless that is listed itself."""
        edges = self.edges.reset_index(drop=True)
        mirrored = edges[~edges["directed"]].rename(
            columns={"source": "target", "target": "source"}
        )
        both = pd.concat([edges, mirrored]).drop_duplicates(_ENDS) if len(mirrored) else edges
        return both.sort_index(kind="stable", ignore_index=True)

    def regulations(self) -> pd.DataFrame:
        """The arcs; given a regulator list, only those from a regulator."""
        arcs = self.arcs
        return arcs[arcs["source"].isin(self.regulators)] if self.regulators else arcs


def signed_weights(edges: pd.DataFrame) -> pd.Series[float]:
    weights = edges["weight"]
    return weights.mask(edges["sign"] < 0, -weights) if "sign" in edges else weights


def weight_matrix(graph: ExportedNetwork, genes: pd.Index[str]) -> csr_array:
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
    adata.varp[f"{key}_network"] = csr_matrix(weight_matrix(graph, genes))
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
        "version": result.record.version,
        "params": parameters,
    }
    return adata


def _by_gene(graph: ExportedNetwork, genes: pd.Index[str]) -> pd.DataFrame:
    """Genes that the result lacks are unassigned, as are those that it set aside."""
    table = graph.genes.reindex(genes)
    if "module" not in table:
        return table
    modules, colors = table["module"].fillna(0).astype(np.int64), table["color"].fillna("grey")
    table = table.assign(module=modules.array, color=colors.array)
    # In h5ad, text can have missing values only as categories.
    return table.astype({name: "category" for name in table if table[name].dtype.kind == "O"})


def _extra(library: str) -> Any:
    try:
        return import_module(library)
    except ModuleNotFoundError:
        raise GenewireError(f"This needs {library}: pip install {library}") from None
