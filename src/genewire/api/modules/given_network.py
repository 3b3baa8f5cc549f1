"""A network that the user supplies, as an adjacency in [0, 1]."""

from __future__ import annotations

from dataclasses import fields

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.api.modules.graph import most_connected
from genewire.api.modules.options import GivenNetworkOptions
from genewire.association.options import MeasureOptions
from genewire.compute.checkpoints import Parts, digest
from genewire.compute.engine import Engine
from genewire.compute.stored import Stored
from genewire.compute.tiles import TiledMatrix
from genewire.model.arrays import Floats, Ints
from genewire.model.errors import GenewireError
from genewire.model.options import flag
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.modules.options import RefineOptions
from genewire.preparation.options import PrepareOptions
from genewire.reading.networks import NetworkTable
from genewire.reading.options import ReadOptions
from genewire.topology.links import LinkOverlap, Links, symmetric_links

_ENDS = ("source", "target")


class GivenNetwork:
    """A `Graph`: undirected, without self-loops, and weighted by magnitude."""

    def __init__(self, table: NetworkTable, options: GivenNetworkOptions, journal: Journal) -> None:
        _refuse_expression(table)
        _note_unused(options, journal)
        self.given, self.genes, self.source = table.genes, table.genes.sort_values(), table.source
        self._options = options
        first, second = (_positions(self.genes, table.edges[end]) for end in _ENDS)
        weights = _weights(table, options, journal)
        self._links = symmetric_links(len(self.genes), first, second, weights)
        if options.most_connected and options.most_connected < len(self.genes):
            degree = self._links.astype(float).sum(axis=1)
            kept = most_connected(degree, options.most_connected, journal)
            self.genes, self._links = self.genes[kept], self._links[kept][:, kept]

        n, links = len(self.genes), self._links.nnz // 2
        if n < 3 or links == 0:
            raise GenewireError(
                f"{self.source}: there are {counted(links, 'link')} among {counted(n, 'gene')}. A "
                "network needs three genes and a link. Check the weights, and any --threshold."
            )
        is_sparse = links < n * (n - 1) / 4
        self._concepts_of = options.concepts_of or ("overlap" if is_sparse else "adjacency")
        message = (
            f"The network has {counted(links, 'link')} among {counted(n, 'gene')}, without "
            f"direction, repeats or self-loops. The concepts describe its {self._concepts_of}."
        )
        journal.decide("concepts_of", self._concepts_of, message, "--concepts-of")

    def adjacency(self, genes: Ints) -> TiledMatrix:
        return Links(self._links, genes)

    def described(self, genes: Ints) -> TiledMatrix:
        return self._overlap(genes) if self._concepts_of == "overlap" else self.adjacency(genes)

    def overlap(self, engine: Engine, parts: Parts) -> Stored:
        among = self.adjacency if self._options.overlap_type == "none" else self._overlap
        return engine.store(among(np.arange(len(self.genes))), "Topological overlap")

    def fingerprint(self) -> str:
        settings = self._options.overlap_type, self._options.overlap_denominator
        links = self._links
        return digest([*settings, self.genes.tolist()], [links.indptr, links.indices, links.data])

    def _overlap(self, genes: Ints) -> TiledMatrix:
        return LinkOverlap(self._links, genes, self._options.overlap_denominator)


def _refuse_expression(table: NetworkTable) -> None:
    rows, columns = table.rows, table.columns
    if rows is None or columns is None or rows.isin(columns).any():
        return
    if len(table.edges) > len(rows) * len(columns) / 2:
        raise GenewireError(
            f"{table.source} is no adjacency matrix: one side names {a_few(rows, 3)} and the other "
            f"{a_few(columns, 3)}. Name both alike; an expression table needs no --network."
        )


def _positions(genes: pd.Index[str], names: pd.Series) -> NDArray[np.int32]:
    codes, distinct = pd.factorize(names)
    return genes.get_indexer(pd.Index(list(distinct))).astype(np.int32)[codes]


def _weights(table: NetworkTable, options: GivenNetworkOptions, journal: Journal) -> Floats:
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


def _note_unused(options: GivenNetworkOptions, journal: Journal) -> None:
    groups = ReadOptions, PrepareOptions, MeasureOptions, RefineOptions
    declared = (field for group in groups for field in fields(group))
    given = [flag(f.name) for f in declared if not _same(getattr(options, f.name), f.default)]
    if given:
        message = (
            f"A given network has no expression values, so these do nothing: {', '.join(given)}."
        )
        journal.warn("unused_options", given, message)


def _same(value: object, default: object) -> bool:
    return value is None if default is None else value == default
