"""A result as files and objects for other tools, and as figures."""

from typing import TYPE_CHECKING, Any, Literal, Unpack

import pandas as pd

from genewire.api.signatures import takes
from genewire.compute.options import MessageOptions
from genewire.console import observer_for
from genewire.exports.files import TABLES, Exported, export_files
from genewire.exports.network import ExportedNetwork, annotated, networkx_graph, weight_matrix
from genewire.exports.options import ExportOptions
from genewire.model.expression import SparseFloats
from genewire.model.messages import GenewireError, Journal
from genewire.report.options import FigureOptions
from genewire.store.saving import Saved, loaded

if TYPE_CHECKING:
    from genewire.keywords import ExportKeywords, SaveFigureKeywords
    from genewire.report.page import Drawn


@takes(ExportOptions)
def export(result: Saved, **keywords: Unpack[ExportKeywords]) -> Exported:
    """Write a result for another tool, such as Cytoscape, Gephi, pySCENIC or decoupler.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.

    Returns
    -------
    Exported
        The `files` that were written.

    Examples
    --------
    >>> network = gw.infer(gw.example().expression)
    >>> gw.export(network, output="network.graphml").files[0].name
    'network.graphml'
    """
    options = ExportOptions.of(keywords)
    with observer_for(options.messages) as observer:
        return export_files(result, options, Journal(observer))


@takes(FigureOptions)
def save_figure(result: Saved, **keywords: Unpack[SaveFigureKeywords]) -> Drawn:
    """Save a figure of a result, or its report; or list the figures that it offers.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.

    Returns
    -------
    Drawn
        By name, what each of the `figures` shows.

    Examples
    --------
    >>> modules = gw.find_modules(gw.example().expression)
    >>> list(gw.save_figure(modules, figure="dendrogram", output="tree.pdf").figures)
    ['dendrogram']
    """
    from genewire.report.page import draw_to_file

    return draw_to_file(result, FigureOptions.of(keywords))


def to_pandas(
    result: Saved, layout: Literal["matrix", "pyscenic", "decoupler", "dream", "sif"] = "matrix"
) -> pd.DataFrame:
    """Give a result's edges as a DataFrame.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.
    layout : {'matrix', 'pyscenic', 'decoupler', 'dream', 'sif'}, default 'matrix'
        A labelled matrix of signed weights, or the table that a tool expects.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> gw.to_pandas(gw.infer(gw.example().expression), "decoupler").columns.tolist()
    ['source', 'target', 'weight']
    """
    graph = _network(result)
    if layout == "matrix":
        return pd.DataFrame(
            weight_matrix(graph, graph.linked).toarray(), graph.linked, graph.linked
        )
    if layout not in TABLES:
        raise GenewireError(f"The layout must be matrix, {', '.join(TABLES)}; not {layout!r}.")
    return TABLES[layout](graph)


def to_scipy(result: Saved) -> tuple[SparseFloats, pd.Index]:
    """Give a result's edges as a sparse matrix.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.

    Returns
    -------
    weights : scipy.sparse.csr_array
        Signed weights, from row to column.
    genes : Index
        The genes of both axes.

    Examples
    --------
    >>> weights, genes = gw.to_scipy(gw.run(example=True))
    >>> weights.shape
    (600, 600)
    """
    graph = _network(result)
    return weight_matrix(graph, graph.all_genes), graph.all_genes


def to_networkx(result: Saved) -> Any:
    """Give a result's edges as a NetworkX graph, with what is known of each gene.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        In a directed graph, an undirected edge runs both ways.

    Examples
    --------
    >>> gw.to_networkx(gw.run(example=True)).is_directed()
    True
    """
    return networkx_graph(_network(result))


def to_anndata(result: Saved, adata: Any = None, *, key: str = "genewire") -> Any:
    """Add a result to an AnnData, in the slots that scverse uses.

    Parameters
    ----------
    result : Result or path
        A result, or where it was saved.
    adata : AnnData, optional
        It is changed in place, and matched by identifier. Default: a new one, without values.
    key : str, default 'genewire'
        What the names of the new entries begin with.

    Returns
    -------
    AnnData

    Examples
    --------
    >>> gw.to_anndata(gw.run(example=True)).obsm["genewire_eigengenes"].shape
    (80, 6)
    """
    found = loaded(result)
    return annotated(adata, _network(found), found, key)


def _network(result: Saved) -> ExportedNetwork:
    with observer_for(MessageOptions()) as observer:
        return ExportedNetwork.of(loaded(result), Journal(observer))
