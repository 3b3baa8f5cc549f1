"""The overlap that several tables agree on (Langfelder and Horvath 2007)."""

import math
from collections.abc import Iterable

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import Tile
from genewire.model.arrays import Ints, Singles

_CALIBRATION_QUANTILE = 0.95
_LOW_BITS = 16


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
        levels.append(_upper_level(overlap, engine) if calibrate else 0.0)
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


def _upper_level(overlap: Stored, engine: Engine) -> float:
    """The exact calibration quantile, without a copy: positive floats sort as their bits do."""
    counted = engine.sweep(_count_by_bin, overlap, overlap.size, "Calibrating", local=True)
    ends = np.cumsum(sum(counts for _, counts in counted))
    position = _CALIBRATION_QUANTILE * (ends[-1] - 1)
    ranks = np.array([math.floor(position), math.ceil(position)])
    first, last = np.searchsorted(ends, ranks, side="right").tolist()
    if last == 0:  # nearly all pairs have no overlap, as under a hard threshold
        return 0.0
    found = engine.sweep(_in_bins, (overlap, first, last), overlap.size, "Calibrating", local=True)
    near = np.concatenate([values for _, values in found])
    low, high = np.sort(near)[ranks - (ends[last] - len(near))].tolist()
    return float(low + (high - low) * (position % 1))


def _pairs(overlap: Stored, tile: Tile) -> Singles:
    block = overlap.block(tile)
    return block[np.triu_indices(len(block), 1)] if tile.rows == tile.cols else block.ravel()


def _count_by_bin(overlap: Stored, tile: Tile) -> Ints:
    bins = _pairs(overlap, tile).view(np.int32) >> _LOW_BITS
    return np.bincount(bins, minlength=2 ** (31 - _LOW_BITS))


def _in_bins(shared: tuple[Stored, int, int], tile: Tile) -> Singles:
    overlap, first, last = shared
    values = _pairs(overlap, tile)
    bins = values.view(np.int32) >> _LOW_BITS
    return values[(bins >= first) & (bins <= last)]
