"""Every measure, declared once. Kernels are imported only when a measure is used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genewire.compute.tiles import TiledMatrix
    from genewire.model.arrays import Floats


@dataclass(frozen=True)
class Measure:
    """A symmetric measure of association with magnitudes in [0, 1].

    `prepare` takes genes × samples, NaN where missing, and returns the gene × gene matrix.
    """

    name: str
    title: str
    signed: bool
    prepare: Callable[[Floats], TiledMatrix]


def _pearson(values: Floats) -> TiledMatrix:
    from genewire.association.pearson import Pearson

    return Pearson(values)


def _distance_correlation(values: Floats) -> TiledMatrix:
    from genewire.association.distance_correlation import DistanceCorrelation

    return DistanceCorrelation(values)


PEARSON = Measure("pearson", "Pearson correlation", signed=True, prepare=_pearson)
DCOR = Measure("dcor", "distance correlation", signed=False, prepare=_distance_correlation)

MEASURES = {measure.name: measure for measure in (PEARSON, DCOR)}
