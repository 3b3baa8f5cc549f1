"""Topological overlap (Zhang and Horvath 2005)."""

import numpy as np
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.tiles import Real, TiledMatrix
from genewire.compute.triangle import Triangle
from genewire.topology.adjacency import connectivity
from genewire.topology.paths import two_step_paths


def topological_overlap(network: TiledMatrix, engine: Engine, denominator: str = "min") -> Triangle:
    """The overlap of all pairs. Where the network has signs, opposed paths cancel."""
    k = connectivity(network, engine).astype(np.float32)
    overlap = Triangle(network.size)
    for tile, term in two_step_paths(network, engine, "Topological overlap"):
        overlap.add(tile, term)
    for tile, direct in engine.blocks(network, "Scaling the overlap"):
        ends = k[tile.rows, None], k[tile.cols]
        overlap.put(tile, overlap_of(overlap.block(tile), direct, *ends, denominator))
    return overlap


def overlap_of(
    paths: NDArray[Real],
    direct: NDArray[Real],
    k_first: NDArray[Real],
    k_second: NDArray[Real],
    denominator: str = "min",
) -> NDArray[Real]:
    """|A² + A|ᵢⱼ / (min(kᵢ, kⱼ) + 1 − |Aᵢⱼ|), or with the mean of the two connectivities."""
    k = np.minimum(k_first, k_second) if denominator == "min" else (k_first + k_second) / 2
    overlap: NDArray[Real] = np.abs(paths + direct) / (k + (1 - np.abs(direct)))
    return overlap
