"""The overlap that several tables agree on (Langfelder and Horvath 2007)."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.tiles import spans
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Ints, Singles

_CALIBRATION_QUANTILE = 0.95
_CHUNK = 2**18
_LOW_BITS = 16


def overlaps_held(tables: int, quantile: float) -> int:
    """The weakest overlap can be kept as the tables go by; any other quantile needs them all."""
    return 2 if quantile == 0 else tables


def consensus_overlap(
    overlaps: Iterable[Triangle], quantile: float, calibrate: bool, engine: Engine
) -> tuple[Triangle, list[float]]:
    """The `quantile` of each entry, and the exponent that calibrated each table to the first.

    The overlaps are overwritten.
    """
    held: list[Triangle] = []
    levels, exponents = [], []
    for overlap in overlaps:
        levels.append(_upper_level(overlap.values, engine) if calibrate else 0.0)
        exponents.append(_exponent(levels[-1], levels[0]))
        if exponents[-1] != 1:
            np.power(overlap.values, np.float32(exponents[-1]), out=overlap.values)
        if held and quantile == 0:
            np.minimum(held[0].values, overlap.values, out=held[0].values)
        else:
            held.append(overlap)
        del overlap  # or it would live on while the next one is computed
    if len(held) > 1:
        shared = [overlap.values for overlap in held], quantile
        for span, values in engine.map(_across, shared, spans(len(held[0].values), _CHUNK)):
            held[0].values[span] = values
    return held[0], exponents


def _exponent(level: float, target: float) -> float:
    """The power that takes `level` to `target`; 1 if there is none."""
    return math.log(target) / math.log(level) if 0 < level < 1 and 0 < target < 1 else 1.0


def _upper_level(values: Singles, engine: Engine) -> float:
    """The exact calibration quantile, without a copy: such floats sort as their bits do."""
    parts, bits = spans(len(values), _CHUNK), values.view(np.int32)
    ends = np.cumsum(sum(counts for _, counts in engine.map(_count_high_bits, bits, parts)))
    position = _CALIBRATION_QUANTILE * (len(values) - 1)
    ranks = np.array([math.floor(position), math.ceil(position)])
    first, last = np.searchsorted(ends, ranks, side="right").tolist()
    shared = bits, first << _LOW_BITS, (last + 1) << _LOW_BITS
    near = np.concatenate([found for _, found in engine.map(_between, shared, parts)])
    low, high = np.sort(near)[ranks - (ends[last] - len(near))].tolist()
    return float(low + (high - low) * (position % 1))


def _count_high_bits(bits: NDArray[np.int32], span: slice) -> Ints:
    return np.bincount(bits[span] >> _LOW_BITS, minlength=2 ** (31 - _LOW_BITS))


def _between(shared: tuple[NDArray[np.int32], int, int], span: slice) -> Singles:
    bits, start, stop = shared[0][span], *shared[1:]
    return bits[(bits >= start) & (bits < stop)].view(np.float32)


def _across(shared: tuple[list[Singles], float], span: slice) -> Singles:
    tables, quantile = shared
    ordered = np.sort(np.stack([values[span] for values in tables], axis=1))
    position = quantile * (len(tables) - 1)
    low, high = ordered[:, math.floor(position)], ordered[:, math.ceil(position)]
    between: Singles = low + (high - low) * np.float32(position % 1)
    return between
