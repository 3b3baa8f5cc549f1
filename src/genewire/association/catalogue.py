"""Every measure, declared once. Kernels are imported only when a measure is used."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genewire.compute.tiles import TiledMatrix
    from genewire.model.arrays import Floats


def _any_size(samples: int) -> int:
    return sys.maxsize


@dataclass(frozen=True)
class Measure:
    """A symmetric measure of association.

    Attributes
    ----------
    prepare
        Takes genes × samples, NaN where missing, and returns the gene × gene matrix.
    in_nats
        Whether the values are information, from 0 up. Otherwise their magnitudes are at most 1.
    parameters
        The options that this measure alone reads, which are keywords of `prepare`.
    largest_tile
        By number of samples, the side of a block that takes about a second.
    settings
        The options by which it was chosen, for a fingerprint.
    """

    name: str
    title: str
    prepare: Callable[..., TiledMatrix]
    signed: bool = False
    in_nats: bool = False
    parameters: tuple[str, ...] = ()
    largest_tile: Callable[[int], int] = _any_size
    settings: tuple[object, ...] = ()

    def bounded(self) -> Measure:
        """The measure on the scale of a correlation, as an adjacency needs it."""
        if not self.in_nats:
            return self
        return replace(self, prepare=partial(_as_correlation, self.prepare), in_nats=False)


def _pearson(values: Floats) -> TiledMatrix:
    from genewire.association.correlation import Pearson

    return Pearson(values)


def _spearman(values: Floats) -> TiledMatrix:
    from genewire.association.ranks import Spearman

    return Spearman(values)


def _bicor(
    values: Floats, max_p_outliers: float = 1, pearson_fallback: str = "individual"
) -> TiledMatrix:
    from genewire.association.correlation import Bicor

    return Bicor(values, max_p_outliers, fall_back=pearson_fallback != "none")


def _distance_correlation(values: Floats) -> TiledMatrix:
    from genewire.association.distance_correlation import DistanceCorrelation

    return DistanceCorrelation(values)


def _dcor_tile(samples: int) -> int:
    from genewire.association.distance_correlation import largest_tile

    return largest_tile(samples)


def _gaussian(correlation: Callable[[Floats], TiledMatrix], values: Floats) -> TiledMatrix:
    from genewire.association.ranks import GaussianInformation

    return GaussianInformation(correlation(values))


def _binned(values: Floats, bins: int | None = None) -> TiledMatrix:
    from genewire.association.ranks import BinnedInformation

    return BinnedInformation(values, bins)


def _as_correlation(information: Callable[[Floats], TiledMatrix], values: Floats) -> TiledMatrix:
    from genewire.association.ranks import InformationCorrelation

    return InformationCorrelation(information(values))


PEARSON = Measure("pearson", "Pearson correlation", _pearson, signed=True)
SPEARMAN = Measure("spearman", "Spearman correlation", _spearman, signed=True)
BICOR = Measure(
    "bicor",
    "biweight midcorrelation",
    _bicor,
    signed=True,
    parameters=("max_p_outliers", "pearson_fallback"),
)
DCOR = Measure("dcor", "distance correlation", _distance_correlation, largest_tile=_dcor_tile)
MI_PEARSON = Measure(
    "mi-pearson", "Gaussian mutual information", partial(_gaussian, _pearson), in_nats=True
)
MI_SPEARMAN = Measure(
    "mi-spearman",
    "Gaussian mutual information of ranks",
    partial(_gaussian, _spearman),
    in_nats=True,
)
MI_BINNED = Measure(
    "mi-binned", "binned mutual information", _binned, in_nats=True, parameters=("bins",)
)

MEASURES = {
    measure.name: measure
    for measure in (PEARSON, SPEARMAN, BICOR, DCOR, MI_PEARSON, MI_SPEARMAN, MI_BINNED)
}
