"""Adjacency: a measure under a soft or a hard threshold."""

from dataclasses import dataclass

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import Derived, Margins, Tile, TiledMatrix
from genewire.model.arrays import Floats, Floats32
from genewire.topology.options import MAX_POWER, AdjacencyOptions

_NEGLIGIBLE = 1e-18
"""Smaller adjacencies become 0: their products would be denormal in float32, which is slow."""

_POWER_BITS = MAX_POWER.bit_length()


@dataclass(frozen=True)
class Adjacency(Derived):
    """A measure's `matrix` as a network, with entries in [0, 1] and a zero diagonal.

    With `keep_sign`, the entries of an unsigned network carry the sign of the measure.
    """

    rule: AdjacencyOptions
    keep_sign: bool = False

    def block(self, tile: Tile) -> Floats32:
        values = self.matrix.block(tile)
        unsigned = self.rule.network_type == "unsigned"
        if self.rule.threshold is not None:
            strength = np.abs(values) if unsigned else values
            links = (strength >= self.rule.threshold).astype(np.float32)
        else:
            assert self.rule.power is not None
            links = _raise(similarity(values, self.rule.network_type), self.rule.power)
        if self.keep_sign and unsigned:
            np.copysign(links, values, out=links)
        tile.clear_diagonal(links)
        return links


def similarity(values: Floats32, network_type: str) -> Floats32:
    """The base of the soft threshold, in [0, 1]."""
    if network_type == "unsigned":
        return np.abs(values)
    return (1 + values) / np.float32(2) if network_type == "signed" else np.maximum(values, 0)


def connectivity(network: TiledMatrix, engine: Engine) -> Floats:
    """Each gene's summed link strength."""
    return engine.row_sums(_margins, network, network.size, "Connectivity")


def _margins(network: TiledMatrix, tile: Tile) -> Margins:
    return tile.margins(np.abs(network.block(tile)))


def _raise(base: Floats32, power: float) -> Floats32:
    whole, fraction = divmod(float(power), 1)
    result = base ** np.float32(fraction) if fraction else np.ones_like(base)
    _multiply_by_power(result.reshape(-1), base.reshape(-1), int(whole))
    return result


@kernel
def _multiply_by_power(result: Floats32, base: Floats32, exponent: int) -> None:
    """Repeated squaring with a fixed number of steps, which vectorises where ``pow`` does not."""
    for i in range(len(base)):
        value, square = np.float64(result[i]), np.float64(base[i])
        for bit in range(_POWER_BITS):
            value *= square if exponent >> bit & 1 else 1.0
            square *= square
        result[i] = value if value > _NEGLIGIBLE else 0.0
