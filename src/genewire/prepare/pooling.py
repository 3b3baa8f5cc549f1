"""Pooling cells into pseudobulk samples or metacells. A sparse table stays sparse."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Ints
from genewire.model.errors import GenewireError
from genewire.model.expression import Expression, Labelled
from genewire.model.record import Journal
from genewire.model.wording import counted
from genewire.prepare.columns import as_levels, columns_named, is_categorical
from genewire.prepare.filtering import MIN_SAMPLES, report
from genewire.prepare.metacells import embed, split_evenly
from genewire.prepare.options import PrepareOptions

_ENOUGH_CELLS = 10
"""A pool is too small if it has fewer cells than this, and under a quarter of the usual number."""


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
    return pd.DataFrame(columns, pd.RangeIndex(pool_of_cell.max() + 1)).dropna(axis=1, how="all")
