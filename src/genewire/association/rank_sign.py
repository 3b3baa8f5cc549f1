"""The direction of a tie between two genes, for measures that have no sign of their own."""

import numpy as np

from genewire.compute.jit import kernel
from genewire.model.arrays import Floats, Ints


def spearman_signs(values: Floats, first: Ints, second: Ints) -> Ints:
    """The sign (−1, 0 or 1) of each listed pair's Spearman correlation on its shared samples."""
    covariances = np.zeros(len(first))
    _rank_covariances(values, np.argsort(values, axis=1), first, second, covariances)
    return np.sign(covariances).astype(np.int64)


@kernel
def _rank_covariances(
    values: Floats, order: Ints, first: Ints, second: Ints, covariances: Floats
) -> None:
    ranks_x, ranks_y = np.empty(values.shape[1]), np.empty(values.shape[1])
    for pair in range(len(first)):
        x, y = first[pair], second[pair]
        shared = _rank_shared(values[x], order[x], values[y], ranks_x)
        _rank_shared(values[y], order[y], values[x], ranks_y)
        for k in range(len(ranks_x)):
            covariances[pair] += ranks_x[k] * ranks_y[k]
        covariances[pair] -= shared * ((shared + 1) / 2) ** 2


@kernel
def _rank_shared(profile: Floats, order: Ints, other: Floats, ranks: Floats) -> int:
    """Mean ranks from 1 among the samples that both genes have, else 0. Returns their number."""
    ranks[:] = 0
    ranked = start = 0
    while start < len(order) and not np.isnan(profile[order[start]]):
        stop, tied = start, 0
        while stop < len(order) and profile[order[stop]] == profile[order[start]]:
            tied += not np.isnan(other[order[stop]])
            stop += 1
        for sample in order[start:stop]:
            if not np.isnan(other[sample]):
                ranks[sample] = ranked + (tied + 1) / 2
        ranked, start = ranked + tied, stop
    return ranked
