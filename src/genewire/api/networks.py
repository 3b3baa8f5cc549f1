"""A network that the user gives: a file, a table, a matrix or an earlier result."""

from collections.abc import Collection
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias, cast

import pandas as pd

from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.results.base import Result
from genewire.reading.networks import NetworkSource, NetworkTable, read_network
from genewire.store.loading import load, saved_table

Edges: TypeAlias = "NetworkSource | Result"

_NETWORK_TABLES = ("edges", "true_edges", "matrix")


def network_of(source: Edges, journal: Journal, known_genes: Collection[str] = ()) -> NetworkTable:
    """An edge list, a matrix, or a result that holds one, saved or not."""
    table = None
    if isinstance(source, Result):
        table = _network_in(source, "This result")
    elif isinstance(source, str | PathLike):
        path = Path(source)
        table = _network_in(load(path), str(path)) if path.is_dir() else saved_table(path)
    if table is None:
        return read_network(cast(NetworkSource, source), journal, known_genes)
    network = read_network(table, Journal(), known_genes)
    return replace(network, source="the result" if isinstance(source, Result) else str(source))


def _network_in(result: Result, called: str) -> pd.DataFrame:
    for name in _NETWORK_TABLES:
        if name in result.tables:
            return result.tables[name]
    raise GenewireError(f"{called} has no edges. Give the result of run or infer.")
