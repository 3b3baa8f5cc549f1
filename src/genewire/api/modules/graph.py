"""What modules are found in and described from: a weighted network of named genes."""

from __future__ import annotations

from typing import Protocol

import numpy as np
import pandas as pd

from genewire.compute.checkpoints import Parts
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import TiledMatrix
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

    def overlap(self, engine: Engine, parts: Parts) -> Stored:
        """The similarity that all genes are clustered by. `parts` may save the work as it goes."""

    def fingerprint(self) -> str:
        """A digest of everything that the overlap depends on."""


def most_connected(degree: Floats, count: int, journal: Journal) -> Ints:
    """The positions of the `count` highest connectivities, rising."""
    message = f"Kept the {count:,} most connected of {counted(len(degree), 'gene')}."
    journal.decide("most_connected", count, message, "--most-connected")
    return np.sort(np.argsort(-degree, kind="stable")[:count])
