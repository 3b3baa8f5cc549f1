"""Network concepts (Dong and Horvath 2007) in their three families.

Fundamental concepts describe the network A. Conformity-based ones (``_cf``) describe
ccᵀ − diag(c²) and approximate ones (``_cf_app``) describe ccᵀ; both have closed forms in c.
"""

from typing import NamedTuple

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.stored import Stored, Triangle
from genewire.compute.tiles import Margins, Tile, TiledMatrix, summed_margins
from genewire.model.arrays import Floats, Floats32, ratio
from genewire.topology.conformity import closed_form_conformity, conformity
from genewire.topology.tom import overlap_of, panel_nbytes, topological_overlap, two_step_paths

BYTES_PER_PAIR = 250
"""The columns, their temporaries and the table made of them."""


class NetworkConcepts(NamedTuple):
    """The concepts of one network, by name."""

    of_network: dict[str, float | bool]
    of_genes: dict[str, Floats]
    hub: int


def describe(adjacency: TiledMatrix, engine: Engine) -> NetworkConcepts:
    """All concepts of one network, such as a module."""
    network = engine.store(adjacency, "Module adjacency", panel_nbytes(adjacency.size, engine))
    degree = network.times(np.ones(network.size))
    squares = engine.row_sums(_squares, network, network.size, "Link strengths", local=True)
    closed = two_step_paths(network, _closed, engine, "Clustering")
    triangles = summed_margins(
        network.size, ((tile, tile.margins(block)) for tile, block in closed)
    )
    c, converged = conformity(network, degree)

    s1, s2, s4 = c.sum(), np.sum(c**2), np.sum(c**4)
    families = {
        "": (degree, _clustering(triangles, degree**2, squares)),
        "_cf": (
            c * (s1 - c),
            _clustering((s2 - c**2) ** 2 - (s4 - c**4), (s1 - c) ** 2, s2 - c**2),
        ),
        "_cf_app": (c * s1, _clustering(np.full(len(c), s2**2), np.full(len(c), s1**2), 0 * c)),
    }
    of_network = {"size": network.size, "factorizability": ratio(s2**2 - s4, squares.sum())}
    of_genes = {"conformity": c}
    for suffix, (connectivity, clustering) in families.items():
        whole = {**concepts_of_connectivity(connectivity), "clustering": clustering.mean()}
        of_network |= {name + suffix: value for name, value in whole.items()}
        of_genes |= {"connectivity" + suffix: connectivity, "clustering" + suffix: clustering}
    hub = int(degree.argmax())
    with_hub = _overlap_with(hub, network, degree)
    of_network |= {
        "mean_conformity": c.mean(),
        "converged": converged,
        "hub_overlap": ratio(np.nansum(with_hub), network.size - 1),
        **_expected(of_network, degree),
    }
    of_genes |= {
        "hub_overlap": with_hub,
        "conformity_expected": degree / np.sqrt(degree.sum() or np.nan),
        "conformity_closed_form": closed_form_conformity(network, engine),
    }
    return NetworkConcepts(of_network, of_genes, hub)


def concepts_of_connectivity(degree: Floats) -> dict[str, float]:
    """The concepts that follow from the connectivities alone; NaN where undefined."""
    n = len(degree)
    return {
        "density": ratio(degree.mean(), n - 1),
        "centralization": ratio(n * (degree.max() - degree.mean()), (n - 1) * (n - 2)),
        "heterogeneity": ratio(degree.std(), degree.mean()),
    }


def _overlap_with(gene: int, network: Stored, degree: Floats) -> Floats:
    links = network.row(gene).astype(float)
    overlap = overlap_of(network.times(links), links, degree, degree[[gene]])
    overlap[gene] = np.nan
    return overlap


def _expected(concepts: dict[str, float | bool], degree: Floats) -> dict[str, float]:
    """What a factorizable network would have: equations 11 and 14, and Observation 4."""
    spread = 1 + concepts["heterogeneity"] ** 2
    return {
        "clustering_expected": spread**2 * concepts["density"],
        "hub_overlap_expected": spread * (concepts["centralization"] + concepts["density"]),
        "clustering_of_connectivity": ratio(np.sum(degree**2) ** 2, degree.sum() ** 3),
    }


def _squares(network: Stored, tile: Tile) -> Margins:
    return tile.margins(network.block(tile) ** 2)


def _closed(tile: Tile, paths: Floats32, direct: Floats32) -> Floats32:
    return paths * direct


def _clustering(triangles: Floats, all_pairs: Floats, repeated_pairs: Floats) -> Floats:
    """Closed pairs of neighbours over possible ones; 0 for a gene with under two neighbours."""
    possible = all_pairs - repeated_pairs
    lonely = possible <= 1e-6 * all_pairs
    return np.where(lonely, 0, triangles / np.where(lonely, 1, possible))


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
