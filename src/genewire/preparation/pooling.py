"""Pooling cells into pseudobulk samples or metacells. A sparse matrix stays sparse.

No cell is in two pools, which would make up correlation.
"""

from typing import Any

import numpy as np
import pandas as pd

from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Ints
from genewire.model.expression import Expression, Labelled
from genewire.model.messages import GenewireError, Journal, counted
from genewire.preparation.columns import as_levels, columns_named, is_categorical
from genewire.preparation.filtering import MIN_SAMPLES, report
from genewire.preparation.options import PrepareOptions
from genewire.preparation.scale import library_sizes

_ENOUGH_CELLS = 10
"""A pool is too small if it has fewer cells than this, and under a quarter of the usual number."""

_GENES, _COMPONENTS = 1000, 30
_CELLS_PER_BLOCK = 4096


def pool(
    table: Labelled, traits: pd.DataFrame, scale: str, options: PrepareOptions, journal: Journal
) -> tuple[Expression, pd.DataFrame]:
    """The pools' values, which are sums of counts and means of anything else, and their traits."""
    by = columns_named(options.pool_by or (), traits, "--pool-by")
    pools = _groups(traits, by, journal)
    if options.metacells is not None:
        points = embed(table, scale)
        pools = {
            f"{name or 'metacell'}_{number}": cells[part]
            for name, cells in pools.items()
            for number, part in enumerate(split_evenly(points[cells], options.metacells), 1)
        }
    least = min(_ENOUGH_CELLS, np.median([len(cells) for cells in pools.values()] or [0]) / 4)
    small = [name for name, cells in pools.items() if len(cells) < least]
    report("small_pools", small, "pool", f"having under {np.ceil(least):.0f} cells", journal)
    pools = {name: cells for name, cells in pools.items() if len(cells) >= least}
    option = "--pool-by" if options.metacells is None else "--metacells"
    if len(pools) < MIN_SAMPLES:
        raise GenewireError(
            f"{table.source}: {option} makes {counted(len(pools), 'pool')} of "
            f"{counted(len(table.samples), 'cell')}, and at least {MIN_SAMPLES} are needed. "
            "Pool by more columns, or into smaller metacells."
        )
    names, cells = pd.Index(list(pools)), np.concatenate(list(pools.values()))
    sizes = np.array(list(map(len, pools.values())))
    pool_of_cell = np.repeat(np.arange(len(pools)), sizes)
    message = (
        f"Pooled {counted(len(cells), 'cell')} into {len(pools):,} samples of {sizes.min():,} to "
        f"{sizes.max():,} cells, by their {'sum' if scale == 'counts' else 'mean'}."
    )
    journal.decide("pools", dict(zip(pools, sizes.tolist(), strict=True)), message, option)
    values = _sums(table, cells, pool_of_cell)
    values /= 1 if scale == "counts" else sizes
    about = table.gene_annotation, pd.DataFrame(index=names)
    pooled = Expression(values, table.genes, names, *about, table.source, table.decisions)
    return pooled, _pooled_traits(traits.iloc[cells], pool_of_cell).set_axis(names)


def _groups(traits: pd.DataFrame, by: list[str], journal: Journal) -> dict[str, Ints]:
    """The cells of each combination of levels, in order of name."""
    by_name = np.argsort(traits.index.to_numpy(object))
    if not by:
        return {"": by_name}
    levels = pd.DataFrame({name: as_levels(traits[name]) for name in by}).iloc[by_name]
    known = levels.notna().all(axis=1)
    why = f"having no {' or '.join(by)}"
    report("unpooled_cells", levels.index[~known], "cell", why, journal, "--pool-by")
    groups: dict[str, Ints] = {}
    for key, own in levels.assign(_at=by_name)[known].groupby(by, observed=True)["_at"]:
        name = "_".join(map(str, key))
        while name in groups:  # a_b with c, and a with b_c
            name += "_"
        groups[name] = own.to_numpy()
    return groups


def _sums(table: Labelled, cells: Ints, pool_of_cell: Ints) -> Floats:
    from scipy.sparse import csr_array

    shape = len(table.samples), pool_of_cell.max() + 1
    membership = csr_array((np.ones(len(cells)), (cells, pool_of_cell)), shape)
    sums = table.values @ membership
    return np.ascontiguousarray(sums if isinstance(sums, np.ndarray) else sums.toarray())


def _pooled_traits(traits: pd.DataFrame, pool_of_cell: Ints) -> pd.DataFrame:
    """The mean of a number; a level only where all of the pool's cells share it."""

    def pooled(column: pd.Series[Any]) -> pd.Series[Any]:
        groups = column.groupby(pool_of_cell)
        shared = groups.first().where(groups.nunique() == 1)
        return shared if is_categorical(column) else shared.fillna(groups.mean())

    columns = {name: pooled(column) for name, column in traits.items()}
    return pd.DataFrame(columns, range(pool_of_cell.max() + 1)).dropna(axis=1, how="all")


def embed(table: Labelled, scale: str) -> Floats:
    """Cells × principal components of the most variable genes, on a log scale."""
    from scipy.sparse import csr_array

    logs = csr_array(table.values, copy=True)
    np.nan_to_num(logs.data, copy=False)
    if scale == "counts":
        totals = library_sizes(table)
        logs.data *= (totals.mean() / np.maximum(totals, 1e-9))[logs.indices]
    if scale != "none":
        np.log1p(logs.data.clip(0), out=logs.data)
    means = logs.mean(axis=1)
    variances = logs.power(2).mean(axis=1) - means**2
    genes = np.lexsort((table.genes.to_numpy(object), -variances))[:_GENES]
    by_cell, centre = logs[genes].T.tocsr(), means[genes]
    parts = spans(len(table.samples), _CELLS_PER_BLOCK)
    products = np.zeros((len(genes), len(genes)))
    for part in parts:
        block = (by_cell[part].toarray() - centre).T
        products += inner_products(block, block)
    axes = np.linalg.eigh(products).eigenvectors[:, -_COMPONENTS:]
    points: Floats = by_cell @ axes
    return points


def split_evenly(points: Floats, size: int) -> list[Ints]:
    """Groups of about `size` points, by cutting in two along the main axis, again and again."""
    groups, waiting = [], [(np.arange(len(points)), max(1, round(len(points) / size)))]
    while waiting:
        members, count = waiting.pop()
        if count == 1:
            groups.append(members)
            continue
        centred = points[members] - points[members].mean(axis=0)
        along = centred @ np.linalg.eigh(inner_products(centred.T, centred.T)).eigenvectors[:, -1]
        along *= np.sign(along[np.abs(along).argmax()])
        order = np.argsort(along, kind="stable")
        # Of the cuts that leave whole groups on both sides, the one that separates most.
        cuts = np.arange(1, count) * len(members) // count
        best = int(np.argmax(along[order].cumsum()[cuts - 1] ** 2 / (cuts * (len(members) - cuts))))
        first, second = np.split(members[order], [cuts[best]])
        waiting += [(np.sort(second), count - best - 1), (np.sort(first), best + 1)]
    return groups
