"""Topological overlap (Zhang and Horvath 2005)."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix
from genewire.compute.triangle import Triangle
from genewire.topology.adjacency import connectivity
from genewire.topology.paths import two_step_paths


def topological_overlap(network: TiledMatrix, engine: Engine) -> Triangle:
    """|A + A²|ᵢⱼ / (min(kᵢ, kⱼ) + 1 − |Aᵢⱼ|). Where A has signs, opposed paths cancel."""
    degree = connectivity(network, engine).astype(np.float32)
    overlap = Triangle(network.size)
    for tile, term in two_step_paths(network, engine, "Topological overlap"):
        overlap.add(tile, term)
    for tile, direct in engine.blocks(network, "Scaling the overlap"):
        most_possible = np.minimum.outer(degree[tile.rows], degree[tile.cols])
        most_possible += 1 - np.abs(direct)
        overlap.put(tile, np.abs(overlap.block(tile) + direct) / most_possible)
    return overlap
