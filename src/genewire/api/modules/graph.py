"""What modules are found in and described from: a weighted network of named genes."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats, Ints
from genewire.model.record import Journal
from genewire.model.wording import counted


class Graph(Protocol):
    """A network over `genes`: the analysed part of the `given` ones, sorted by identifier."""

    given: pd.Index[str]
    genes: pd.Index[str]
    source: str

    def adjacency(self, genes: Ints) -> TiledMatrix:
        """The links among the genes at these positions."""

    def described(self, genes: Ints) -> TiledMatrix:
        """The matrix that network concepts are computed on."""

    def overlap(self, engine: Engine) -> Triangle:
        """The similarity that all genes are clustered by."""

    def fingerprint(self) -> str:
        """A digest of everything that the overlap depends on."""


def most_connected(degree: Floats, count: int, journal: Journal) -> Ints:
    """The positions of the `count` highest connectivities, rising."""
    message = f"Kept the {count:,} most connected of {counted(len(degree), 'gene')}."
    journal.decide("most_connected", count, message, "--most-connected")
    return np.sort(np.argsort(-degree, kind="stable")[:count])


def digest(settings: Iterable[object], arrays: Iterable[NDArray[Any]] = ()) -> str:
    """A power of 6 and one of 6.0 are the same setting."""
    plain = [float(value) if isinstance(value, int | np.number) else value for value in settings]
    hashed = hashlib.sha256(repr(plain).encode())
    for array in arrays:
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()
