"""Filling a module's gaps from each gene's nearest neighbours, for its eigengene alone."""

import numpy as np

from genewire.compute.engine import Engine
from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Ints

_NEIGHBOURS = 10
_LEAST_OBSERVED_SHARE = 0.2
"""A sample seen in fewer of a module's genes than this says too little about the others."""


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
