"""A dendrogram from left to right, and the similarities in that order."""

from typing import NamedTuple

import numpy as np

from genewire.compute.jit import kernel
from genewire.compute.stored import Slab, Stored
from genewire.model.arrays import Floats, Ints
from genewire.modules.linkage import Dendrogram


class Layout(NamedTuple):
    """By node: the place of its first leaf, and its number of leaves."""

    start: Ints
    size: Ints

    @property
    def places(self) -> Ints:
        """Each leaf's place from the left."""
        return self.start[: (len(self.start) + 1) // 2]


def lay_out(tree: Dendrogram) -> Layout:
    nodes = 2 * len(tree.heights) + 1
    layout = Layout(np.zeros(nodes, np.int64), np.ones(nodes, np.int64))
    _place(np.ascontiguousarray(tree.children), layout.start, layout.size)
    return layout


def group_means(similarity: Stored, groups: Ints) -> Floats:
    """Groups × groups: the mean similarity of distinct genes; 1 within a group of one."""
    sizes = np.bincount(groups)
    sums = np.zeros((len(sizes), len(sizes)))
    for slab in similarity.slabs():
        _sum_pairs(slab, groups.astype(np.uint32), sums)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return np.where(pairs > 0, (sums + sums.T) / np.maximum(pairs, 1), 1)


@kernel
def _place(children: Ints, start: Ints, size: Ints) -> None:
    n = len(children) + 1
    for merge in range(n - 1):
        size[n + merge] = size[children[merge, 0]] + size[children[merge, 1]]
    for merge in range(n - 2, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        start[left], start[right] = start[n + merge], start[n + merge] + size[left]


@kernel
def _sum_pairs(slab: Slab, groups: Ints, sums: Floats) -> None:
    for i in range(slab.start, slab.stop):
        row = slab.values[slab.offsets[i] + i + 1 :]
        later_groups, own = groups[i + 1 :], sums[groups[i]]
        for j in range(len(later_groups)):
            own[later_groups[j]] += row[j]
