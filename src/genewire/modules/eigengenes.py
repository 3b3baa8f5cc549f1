"""Module eigengenes, and each gene's membership (kME) in them."""

import numpy as np

from genewire.association.catalogue import Measure
from genewire.association.gaps import unit_rows
from genewire.compute.engine import Engine, read_block
from genewire.compute.tiles import Tile, inner_products, spans
from genewire.model.arrays import Floats, Ints, Singles
from genewire.modules.imputation import impute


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
