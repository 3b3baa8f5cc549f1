"""Groups of similar cells. No cell is in two groups, which would make up correlation."""

import numpy as np

from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Ints
from genewire.model.expression import Labelled
from genewire.prepare.scale import library_sizes

_GENES, _COMPONENTS = 1000, 30
_CELLS_PER_BLOCK = 4096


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
