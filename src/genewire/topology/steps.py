"""The single steps to a TOM, as the values that a user gets."""

import sys

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.gathering import Dense, leading_rows, rearranged, require_whole
from genewire.compute.stored import Stored
from genewire.compute.workspace import Workspace
from genewire.model.arrays import Floats32, Ints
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
    values = leading_rows(network.adjacency(order), len(order), engine, "Adjacency")
    return _labelled(values, network.genes[order])


def tom_frame(network: Coexpression, options: TomOptions, engine: Engine) -> pd.DataFrame:
    order = network.data.input_order(network.genes)
    require_for_square(len(order), engine, f"The TOM of {counted(len(order), 'gene')}")
    tom = network.tom(options, engine.with_tiles_up_to(network.largest_tile)).matrix
    return _collected(tom, network.genes, order, engine)


def tom_of_adjacency(adjacency: pd.DataFrame, options: TomOptions, engine: Engine) -> pd.DataFrame:
    require_whole(len(adjacency), engine)
    links = adjacency.to_numpy(np.float32)
    if not (links.min() >= 0 and links.max() <= 1 + _ROUNDING):
        raise GenewireError(
            "An adjacency has values from 0 to 1, and none missing. Give that of gw.adjacency, or "
            "the expression matrix itself."
        )
    tom = tom_of(Dense(links), AdjacencyOptions(power=1), options, engine)
    return _collected(tom, adjacency.index, np.arange(tom.size), engine)


def _collected(tom: Stored, genes: pd.Index, order: Ints, engine: Engine) -> pd.DataFrame:
    require_whole(tom.size, engine)
    return _labelled(rearranged(tom, order, engine, "Collecting the TOM"), genes[order])


def _labelled(values: Floats32, genes: pd.Index) -> pd.DataFrame:
    """With ones on the diagonal, as in WGCNA."""
    np.fill_diagonal(values, 1)
    return pd.DataFrame(values, genes.rename("gene"), genes.rename(None), copy=False)
