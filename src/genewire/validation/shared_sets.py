"""How often the two genes of an edge have a gene set in common."""

from collections.abc import Sequence

import numpy as np

from genewire.model.arrays import Ints, Mask
from genewire.validation.pairs import Pairs

_BYTES_PER_STRIP = 2**24


def share_with_common_set(edges: Pairs, sets: Sequence[Ints], genes: Mask) -> tuple[float, float]:
    """The share of `edges`, and of all pairs of `genes`, that lie together in one of `sets`.

    The gene × gene table of who has a set in common is built as bits, a strip of columns at a time.
    """
    size, (first, second) = edges.size, edges.ends()
    members = [kept for one in sets if len(kept := one[genes[one]]) > 1]
    width = 8 * max(1, _BYTES_PER_STRIP // size)
    on_edges = on_all_pairs = 0
    for start in range(0, size, width):
        columns = min(width, size - start)
        together = np.zeros((size, (columns + 7) // 8), np.uint8)
        for one in members:
            row = np.zeros(size, bool)
            row[one] = True
            together[one] |= np.packbits(row[start : start + columns], bitorder="little")
        on_all_pairs += int(np.bitwise_count(together).sum())
        inside = (start <= second) & (second < start + columns)
        byte, bit = np.divmod(second[inside] - start, 8)
        on_edges += int((together[first[inside], byte] >> bit & 1).sum())
    on_all_pairs -= len(np.unique(np.concatenate([first[:0], *members])))  # a gene with itself
    if not len(edges):
        return np.nan, np.nan
    count = int(genes.sum())
    return on_edges / len(edges), on_all_pairs / (count * (count - 1))
