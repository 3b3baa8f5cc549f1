"""A network that the user supplies, as an adjacency in [0, 1] that stays sparse."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from genewire.compute.engine import Engine
from genewire.compute.tiles import Tile, TiledMatrix, inner_products
from genewire.compute.workspace import UNSAVED, Parts, digest
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.networks import NetworkTable, network_of
from genewire.topology.graph import Tom, WeightedGraph, most_connected
from genewire.topology.options import AdjacencyOptions, GivenNetworkOptions, TomOptions
from genewire.topology.tom import overlap_of

_ENDS = ("source", "target")

_Ends = NDArray[np.integer[Any]]

_DENSE_SHARE = 0.05
"""Above this share of linked pairs, dense products are the faster."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GivenNetwork(WeightedGraph):
    """Undirected, without self-loops, and weighted by magnitude.

    Its concepts describe its TOM, if that has a `described_denominator`, and else its adjacency.
    """

    links: csr_array
    source: str
    described_denominator: str | None

    def adjacency(self, genes: Ints) -> TiledMatrix:
        return Links(self.links, genes)

    def described(self, genes: Ints) -> TiledMatrix:
        if self.described_denominator is None:
            return self.adjacency(genes)
        return LinkTom(self.links, genes, self.described_denominator)

    def tom(self, options: TomOptions, engine: Engine, parts: Parts = UNSAVED) -> Tom:
        every = np.arange(len(self.genes))
        if options.overlap_type == "none":
            return Tom(engine.store(self.adjacency(every), "Adjacency"))
        tom = LinkTom(self.links, every, options.overlap_denominator)
        return Tom(engine.store(tom, "Topological overlap"))

    def fingerprint(self, options: TomOptions) -> str:
        arrays = self.links.indptr, self.links.indices, self.links.data
        return digest([*options.values(), self.genes.tolist()], arrays)


def given_network(
    given: GivenNetworkOptions,
    rule: AdjacencyOptions,
    tom: TomOptions,
    journal: Journal,
    known_genes: Collection[str] = (),
) -> GivenNetwork:
    """Read the user's network. `known_genes` choose among the identifiers that a file has."""
    table = network_of(given.network, journal, known_genes)
    _refuse_expression(table)
    genes = table.genes.sort_values()
    first, second = (_positions(genes, table.edges[end]) for end in _ENDS)
    links = symmetric_links(len(genes), first, second, _weights(table, rule, journal))
    if (count := rule.count_kept(len(genes))) < len(genes):
        kept = most_connected(links.astype(float).sum(axis=1), count, journal)
        genes, links = genes[kept], links[kept][:, kept]

    n, pairs = len(genes), links.nnz // 2
    size = f"{counted(pairs, 'link')} among {counted(n, 'gene')}"
    if n < 3 or pairs == 0:
        raise GenewireError(
            f"{table.source}: there are {size}. A network needs three genes and a link. Check the "
            "weights, and any --threshold."
        )
    concepts_of = given.concepts_of or ("overlap" if pairs < n * (n - 1) / 4 else "adjacency")
    of_tom = concepts_of == "overlap"
    message = (
        f"The network has {size}, without direction, repeats or self-loops. The concepts describe "
        f"its {'TOM' if of_tom else 'adjacency'}."
    )
    journal.decide("concepts_of", concepts_of, message, "--concepts-of")
    return GivenNetwork(
        given=table.genes,
        genes=genes,
        rule=rule,
        links=links,
        source=table.source,
        described_denominator=tom.overlap_denominator if of_tom else None,
    )


def _refuse_expression(table: NetworkTable) -> None:
    rows, columns = table.rows, table.columns
    if rows is None or columns is None or rows.isin(columns).any():
        return
    if len(table.edges) > len(rows) * len(columns) / 2:
        raise GenewireError(
            f"{table.source} is no adjacency matrix: one side names {a_few(rows, 3)} and the other "
            f"{a_few(columns, 3)}. Name both alike; an expression matrix needs no --network."
        )


def _positions(genes: pd.Index[str], names: pd.Series) -> NDArray[np.int32]:
    codes, distinct = pd.factorize(names)
    return genes.get_indexer(pd.Index(list(distinct))).astype(np.int32)[codes]


def _weights(table: NetworkTable, options: AdjacencyOptions, journal: Journal) -> Floats:
    """The options apply to the weights as they would to a measure."""
    edges = table.edges
    weights: Floats = edges["weight"].to_numpy(float, copy=True)  # large, so changed in place
    if "sign" in edges:
        weights *= edges["sign"].to_numpy()
    weights[(edges["source"] == edges["target"]).to_numpy(bool)] = 0
    if negative := int((weights < 0).sum()):
        weights[weights < 0] *= -1 if options.network_type == "unsigned" else 0
        fate = "count by their size" if options.network_type == "unsigned" else "are left out"
        message = f"Negative weights {fate}: there are {negative:,}."
        journal.decide("negative_weights", negative, message, "--network-type")
    if (largest := float(weights.max(initial=0))) > 1:
        weights /= largest
        message = f"The weights are divided by the largest, {largest:g}, to lie from 0 to 1."
        journal.decide("weight_scale", largest, message)
    if options.threshold is not None:
        return ((weights >= options.threshold) & (weights > 0)).astype(float)
    weights **= options.power or 1
    return weights


def symmetric_links(size: int, first: _Ends, second: _Ends, weights: Floats) -> csr_array:
    """The adjacency matrix: each pair's largest weight in either direction, and no self-loops."""
    kept = (first != second) & (weights > 0)
    directed = _largest_of_repeats(
        size, first[kept], second[kept], weights.astype(np.float32)[kept]
    )
    return csr_array(directed.maximum(directed.T))


def _largest_of_repeats(size: int, first: _Ends, second: _Ends, weights: Floats32) -> csr_array:
    summed = csr_array((weights, (first, second)), (size, size))
    if summed.nnz == len(weights):  # nothing is repeated, which spares a large matrix the sorting
        return summed
    order = np.argsort(-weights)
    best = order[np.unique((first.astype(np.int64) * size + second)[order], return_index=True)[1]]
    return csr_array((weights[best], (first[best], second[best])), (size, size))


class Links:
    """The adjacency among some genes."""

    costly = False

    def __init__(self, links: csr_array, genes: Ints) -> None:
        self.size = len(genes)
        self._links = links[genes][:, genes]

    def block(self, tile: Tile) -> Floats32:
        return _dense(self._links[tile.rows, tile.cols])


class LinkTom:
    """The TOM among some genes, counting their neighbours in the whole network."""

    costly = True

    def __init__(self, links: csr_array, genes: Ints, denominator: str = "min") -> None:
        self.size = len(genes)
        self._direct, self._denominator = Links(links, genes), denominator
        rows = links[genes]
        self._degree = rows.astype(float).sum(axis=1).astype(np.float32)
        self._rows: Any = _dense(rows) if rows.nnz > _DENSE_SHARE * np.prod(rows.shape) else rows

    def block(self, tile: Tile) -> Floats32:
        left, right = self._rows[tile.rows], self._rows[tile.cols]
        is_dense = isinstance(left, np.ndarray)
        paths = inner_products(left, right) if is_dense else _dense(left @ right.T)
        ends = self._degree[tile.rows, None], self._degree[tile.cols]
        return overlap_of(paths, self._direct.block(tile), *ends, self._denominator)


def _dense(matrix: Any) -> Floats32:
    block: Floats32 = matrix.toarray(order="C")
    return block
