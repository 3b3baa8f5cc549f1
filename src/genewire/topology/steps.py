"""The single steps to a TOM, as the values that a user gets."""

import sys

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.gathering import Dense, leading_rows, require_whole
from genewire.compute.tiles import TiledMatrix
from genewire.compute.workspace import Workspace
from genewire.model.arrays import Ints
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError, counted
from genewire.model.results.analysis import PowerScan
from genewire.topology.graph import Coexpression, coexpression_network
from genewire.topology.options import AdjacencyOptions, CoexpressionOptions, TomOptions
from genewire.topology.tom import require_for_square, tom_of

_ROUNDING = 1e-6


def power_scan(data: Prepared, options: CoexpressionOptions, work: Workspace) -> PowerScan:
    """The scan alone. No other pass follows, so no memory is spent on caching the measure."""
    network = coexpression_network(data, options, work, reserve=sys.maxsize)
    assert network.scan is not None
    return PowerScan(soft_threshold=network.scan, power=int(network.rule.power or 0), prepared=data)


def adjacency_frame(network: Coexpression, engine: Engine) -> pd.DataFrame:
    network.pairs.release()
    order = network.data.input_order(network.genes)
    engine = engine.with_tiles_up_to(network.largest_tile)
    return _labelled(network.adjacency(order), network.genes[order], engine, "Adjacency")


def tom_frame(network: Coexpression, options: TomOptions, engine: Engine) -> pd.DataFrame:
    order = network.data.input_order(network.genes)
    require_for_square(len(order), engine, f"The TOM of {counted(len(order), 'gene')}")
    tom = network.tom(options, engine.with_tiles_up_to(network.largest_tile)).matrix
    return _labelled(tom, network.genes, engine, "Collecting the TOM", order)


def tom_of_adjacency(adjacency: pd.DataFrame, options: TomOptions, engine: Engine) -> pd.DataFrame:
    require_whole(len(adjacency), engine)
    links = adjacency.to_numpy(np.float32)
    if not (links.min() >= 0 and links.max() <= 1 + _ROUNDING):
        raise GenewireError(
            "An adjacency has values from 0 to 1, and none missing. Give that of gw.adjacency, or "
            "the expression matrix itself."
        )
    tom = tom_of(Dense(links), AdjacencyOptions(power=1), options, engine)
    return _labelled(tom, adjacency.index, engine, "Collecting the TOM")


def _labelled(
    matrix: TiledMatrix, genes: pd.Index, engine: Engine, label: str, order: Ints | None = None
) -> pd.DataFrame:
    """With ones on the diagonal, as in WGCNA. `order` rearranges the genes without a copy."""
    require_whole(matrix.size, engine)
    values = leading_rows(matrix, matrix.size, engine, label, order)
    np.fill_diagonal(values, 1)
    genes = genes if order is None else genes[order]
    return pd.DataFrame(values, genes.rename("gene"), genes.rename(None), copy=False)
