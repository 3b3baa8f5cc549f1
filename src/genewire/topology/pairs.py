"""The concepts of each pair of genes in a network."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.tiles import TiledMatrix
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Floats
from genewire.topology.concepts import NetworkConcepts
from genewire.topology.overlap import overlap_of, topological_overlap

BYTES_PER_PAIR = 250
"""The columns, their temporaries and the table made of them."""


def describe_pairs(
    adjacency: TiledMatrix, concepts: NetworkConcepts, engine: Engine
) -> dict[str, Floats]:
    """Pairs come in the order of ``np.triu_indices``."""
    network, n = engine.store(adjacency, "Module adjacency"), adjacency.size
    i, j = np.triu_indices(n, 1)
    genes, k = concepts.of_genes, concepts.of_genes["connectivity"]

    def factorized(c: Floats, paths: Floats | float, degree: Floats) -> Floats:
        direct = c[i] * c[j]
        return overlap_of(direct * paths, direct, degree[i], degree[j])

    c, scaled_k = genes["conformity"], genes["conformity_expected"]
    return {
        "adjacency": Triangle.of(network).values.astype(float),
        "overlap": Triangle.of(topological_overlap(network, engine)).values.astype(float),
        "overlap_cf": factorized(c, c @ c - c[i] ** 2 - c[j] ** 2, genes["connectivity_cf"]),
        "overlap_cf_app": factorized(c, float(c @ c), genes["connectivity_cf_app"]),
        "overlap_expected": (
            np.maximum(k[i], k[j]) * (1 + concepts.of_network["heterogeneity"] ** 2) / n
        ),
        "overlap_of_connectivity": factorized(scaled_k, float(scaled_k @ scaled_k), k),
    }
