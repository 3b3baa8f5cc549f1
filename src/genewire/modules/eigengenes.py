"""Module eigengenes and membership (kME), and how they prune, reassign and merge modules."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genewire.association.catalogue import Measure
from genewire.compute.engine import Engine, read_block
from genewire.compute.rows import unit_rows
from genewire.compute.stored import Triangle
from genewire.compute.tiles import Tile, inner_products, spans
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.labels import members_by_module, number_by_size
from genewire.modules.linkage import average_linkage
from genewire.modules.options import RefineOptions

_NEIGHBOURS = 10
_LEAST_OBSERVED_SHARE = 0.2
"""A sample seen in fewer of a module's genes than this says too little about the others."""

_erfc = np.vectorize(math.erfc, otypes=[float])


class Eigengenes:
    """The eigengenes of groups of genes in one table. Each group is computed only once."""

    def __init__(self, values: Floats, measure: Measure, engine: Engine) -> None:
        self.values, self.measure, self._engine = values, measure, engine
        self._known: dict[bytes, Floats] = {}

    def of(self, groups: list[Ints]) -> Floats:
        """Groups × samples."""
        for genes in groups:
            if genes.tobytes() not in self._known:
                self._known[genes.tobytes()] = eigengene(impute(self.values[genes], self._engine))
        return np.array([self._known[genes.tobytes()] for genes in groups])

    def similarity(self, groups: list[Ints]) -> Floats32:
        """Groups × groups: the measure between their eigengenes."""
        whole = slice(0, len(groups))
        return self.measure.prepare(self.of(groups)).block(Tile(whole, whole))

    def membership(self, genes: Ints, eigengenes: Floats) -> Floats:
        """Genes × eigengenes: the measure between the two, on the values as they were observed."""
        matrix = self.measure.prepare(np.vstack([self.values[genes], eigengenes]))
        cols = slice(len(genes), matrix.size)
        tiles = (Tile(rows, cols) for rows in spans(len(genes), self._engine.tile_size))
        blocks = [block for _, block in self._engine.map(read_block, matrix, tiles, local=True)]
        return np.vstack(blocks, dtype=np.float64)


def eigengene(values: Floats) -> Floats:
    """The leading singular vector of the standardised genes, pointing along their mean."""
    rows = unit_rows(values)
    if len(rows) < rows.shape[1]:
        leading = _leading_eigenvector(inner_products(rows, rows)) @ rows
    else:
        leading = _leading_eigenvector(inner_products(rows.T, rows.T))
    oriented: Floats = leading / np.copysign(np.linalg.norm(leading), leading @ rows.sum(axis=0))
    return oriented


def _leading_eigenvector(gram: Floats) -> Floats:
    return np.linalg.eigh(gram).eigenvectors[:, -1]


def impute(values: Floats, engine: Engine) -> Floats:
    """Fill each missing value with the mean of the gene's ten nearest genes in that sample.

    If none of them has the sample, its mean over the module stands in. Where the module as a
    whole hardly has the sample, each gene's own mean does.
    """
    missing = np.isnan(values)
    incomplete = np.flatnonzero(missing.any(axis=1))
    if len(incomplete) == 0:
        return values
    observed, zeroed = 1.0 - missing, np.where(missing, 0, values)
    filled = values.copy()
    if len(values) > 1:
        batch = max(1, engine.tile_size**2 // len(values), engine.tile_size // 16)
        batches = (incomplete[span] for span in spans(len(incomplete), batch))
        shared = zeroed, zeroed**2, observed
        for genes, means in engine.map(_neighbour_means, shared, batches):
            filled[genes] = np.where(missing[genes], means, values[genes])
    sample_means = zeroed.sum(axis=0) / np.maximum(observed.sum(axis=0), 1)
    filled = np.where(np.isnan(filled), sample_means, filled)
    hardly_seen = missing & (observed.mean(axis=0) < _LEAST_OBSERVED_SHARE)
    return np.where(hardly_seen, np.nanmean(values, axis=1, keepdims=True), filled)


def _neighbour_means(shared: tuple[Floats, Floats, Floats], genes: Ints) -> Floats:
    """By sample, the mean of each gene's neighbours; NaN where none of them is observed."""
    zeroed, squared, observed = shared
    distances = (
        inner_products(squared[genes], observed)
        + inner_products(observed[genes], squared)
        - 2 * inner_products(zeroed[genes], zeroed)
    ) / inner_products(observed[genes], observed)
    distances[np.arange(len(genes)), genes] = np.inf
    count = min(_NEIGHBOURS, len(zeroed) - 1)
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    seen = observed[nearest].sum(axis=1)
    means: Floats = zeroed[nearest].sum(axis=1) / np.where(seen > 0, seen, np.nan)
    return means


@dataclass(frozen=True)
class JointEigengenes:
    """Eigengenes in matrices of the same genes. A `quantile` of 0 lets the weakest decide."""

    matrices: Sequence[Eigengenes]
    quantile: float

    def similarity(self, groups: list[Ints]) -> Floats32:
        return self.agreed(np.array([matrix.similarity(groups) for matrix in self.matrices]))

    def agreed[Real: np.floating](self, by_matrix: NDArray[Real]) -> NDArray[Real]:
        """The quantile over the first axis."""
        agreed = (
            by_matrix[0] if len(by_matrix) == 1 else np.quantile(by_matrix, self.quantile, axis=0)
        )
        return np.asarray(agreed, by_matrix.dtype)

    def membership(self, groups: list[Ints]) -> Floats:
        """Matrices × genes × groups."""
        genes = np.arange(len(self.matrices[0].values))
        return np.array([matrix.membership(genes, matrix.of(groups)) for matrix in self.matrices])


def refine(
    labels: Ints,
    eigengenes: JointEigengenes,
    samples: Sequence[int],
    min_size: float,
    signed: bool,
    options: RefineOptions,
) -> tuple[Ints, Ints]:
    """The labels after pruning and reassignment, and then after merging."""
    if not labels.any():
        return labels, labels
    kme = eigengenes.membership(list(members_by_module(labels).values()))
    kme = kme if signed else np.abs(kme)
    labels = prune(labels, eigengenes.agreed(kme), min_size, options)
    labels = reassign(labels, kme, samples, options.reassign_threshold, min_size)
    return labels, number_by_size(merge_close_modules(labels, eigengenes, options.merge_height))


def prune(labels: Ints, kme: Floats, min_size: float, options: RefineOptions) -> Ints:
    """Drop genes that hardly follow their eigengene, and modules with too weak a core.

    Column l − 1 of `kme` belongs to label l.
    """
    own = _own(labels, kme)
    least_core = min_size / 3 if options.min_core_kme_size is None else options.min_core_kme_size
    has_core = np.bincount(labels, own > options.min_core_kme) >= least_core
    staying = np.where(has_core[labels] & (own >= options.min_kme_to_stay), labels, 0)
    return np.where(np.bincount(staying)[staying] >= min_size, staying, 0)


def reassign(
    labels: Ints, kme: Iterable[Floats], samples: Sequence[int], threshold: float, min_size: float
) -> Ints:
    """Move the genes that every expression matrix, with its `kme` and `samples`, would move alike.

    A module that its departures leave too small is dissolved, along with its arrivals.
    """
    if not labels.any():
        return labels
    wishes = np.array(
        [_preferred(labels, *own, threshold) for own in zip(kme, samples, strict=True)]
    )
    moved = np.where((wishes == wishes[0]).all(axis=0), wishes[0], labels)
    return np.where(np.bincount(labels, moved == labels)[moved] >= min_size, moved, 0)


def _preferred(labels: Ints, kme: Floats, samples: int, threshold: float) -> Ints:
    """Each gene's module, or another in which its kME is more significant by this factor."""
    modules = np.unique(labels[labels > 0])
    best = modules[kme[:, modules - 1].argmax(axis=1)]
    own_kme, best_kme = _own(labels, kme), _own(best, kme)
    movers = np.flatnonzero((labels > 0) & (best_kme > own_kme))
    p_best, p_own = _p_value(best_kme[movers], samples), _p_value(own_kme[movers], samples)
    return np.where(
        np.isin(np.arange(len(labels)), movers[p_best < threshold * p_own]), best, labels
    )


def merge_close_modules(labels: Ints, eigengenes: JointEigengenes, height: float) -> Ints:
    """Unite modules whose eigengenes cluster at or below `height`, until none do."""
    while True:
        modules = members_by_module(labels)
        if len(modules) < 2:
            return labels
        between = eigengenes.similarity(list(modules.values()))
        # Linkage takes similarities in [0, 1]: (1 + r)/2 halves each height 1 − r.
        similarity = Triangle(len(modules))
        whole = slice(0, len(modules))
        similarity.put(Tile(whole, whole), (1 + between) / np.float32(2))
        tree = average_linkage(similarity)
        close = tree.children[2 * tree.heights <= height]
        if len(close) == 0:
            return labels
        # A united module takes the label of its first leaf.
        label_of_node = list(modules)
        for first, second in close:
            label_of_node.append(label_of_node[first])
            labels = np.where(labels == label_of_node[second], label_of_node[first], labels)


def _own(labels: Ints, kme: Floats) -> Floats:
    return kme[np.arange(len(labels)), labels - 1]


def _p_value(correlation: Floats, samples: int) -> Floats:
    """Two-sided, by Fisher's transformation."""
    with np.errstate(divide="ignore", under="ignore"):
        p: Floats = _erfc(np.abs(np.arctanh(correlation)) * math.sqrt((samples - 3) / 2))
    return p
