"""The overlap that several tables agree on (Langfelder and Horvath 2007)."""

import math
from collections.abc import Iterable

import numpy as np

from genewire.compute import ranked
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import Tile
from genewire.model.arrays import Singles

_CALIBRATION_QUANTILE = 0.95


def overlaps_held(tables: int, quantile: float) -> int:
    """The weakest overlap can be kept as the tables go by; any other quantile needs them all."""
    return 2 if quantile == 0 else tables


def consensus_overlap(
    overlaps: Iterable[Stored], quantile: float, calibrate: bool, engine: Engine
) -> tuple[Stored, list[float]]:
    """The `quantile` of each entry, and the exponent that calibrated each table to the first.

    The first overlap is overwritten.
    """
    held: list[tuple[Stored, float]] = []
    levels, exponents = [], []
    for overlap in overlaps:
        levels.append(
            ranked.quantile(overlap, _CALIBRATION_QUANTILE, engine, "Calibrating")
            if calibrate
            else 0.0
        )
        exponents.append(_exponent(levels[-1], levels[0]))
        held.append((overlap, exponents[-1]))
        del overlap  # or it would live on while the next one is computed
        if quantile == 0:
            _fold(held, quantile, engine)
    _fold(held, quantile, engine)
    return held[0][0], exponents


def _fold(held: list[tuple[Stored, float]], quantile: float, engine: Engine) -> None:
    """Leave only the first of `held`, with the consensus of them all in it."""
    if len(held) > 1:
        first, shared = held[0][0], (held, quantile)
        for tile, block in engine.sweep(_agreed, shared, first.size, "Consensus", local=True):
            first.put(tile, block)
        del held[1:]


def _agreed(shared: tuple[list[tuple[Stored, float]], float], tile: Tile) -> Singles:
    """Entry by entry, a quantile of overlaps that are each raised to an exponent."""
    overlaps, quantile = shared
    blocks = [overlap.block(tile) ** exponent for overlap, exponent in overlaps]
    if quantile == 0:
        agreed: Singles = np.minimum.reduce(blocks)
    else:  # np.quantile is several times slower on so short an axis
        ordered, at = np.sort(np.stack(blocks, axis=-1)), quantile * (len(blocks) - 1)
        low, high = ordered[..., math.floor(at)], ordered[..., math.ceil(at)]
        agreed = low + (high - low) * np.float32(at % 1)
    return agreed


def _exponent(level: float, target: float) -> float:
    """The power that takes `level` to `target`; 1 if there is none."""
    return math.log(target) / math.log(level) if 0 < level < 1 and 0 < target < 1 else 1.0
