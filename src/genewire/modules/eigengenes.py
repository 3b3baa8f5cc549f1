"""Module eigengenes, and each gene's membership (kME) in them."""

import numpy as np

from genewire.association.catalogue import Measure
from genewire.compute.engine import Engine, read_block
from genewire.compute.rows import unit_rows
from genewire.compute.tiles import Tile, inner_products, spans
from genewire.model.arrays import Floats, Ints, Singles

_NEIGHBOURS = 10
_LEAST_OBSERVED_SHARE = 0.2
"""A sample seen in fewer of a module's genes than this says too little about the others."""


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

    def similarity(self, groups: list[Ints]) -> Singles:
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
    """Fill each gap with the mean of the gene's ten nearest genes in that sample.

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
