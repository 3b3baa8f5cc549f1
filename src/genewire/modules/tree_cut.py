"""Cutting a dendrogram: at a fixed height, or by the Dynamic Hybrid method.

Either gives a label for each gene: 1 for the largest cluster, 0 for none.
"""

from collections.abc import Sequence

import numpy as np

from genewire.compute.stored import Stored
from genewire.model.arrays import Floats, Ints
from genewire.modules.branches import Criteria, find_branches
from genewire.modules.labels import number_by_size
from genewire.modules.layout import lay_out
from genewire.modules.leftovers import assign_leftovers, cluster_labels
from genewire.modules.linkage import Dendrogram
from genewire.modules.options import CutOptions

_RELATIVE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""By `deep_split`: the largest core scatter, between the reference and the cut height."""


def fixed_cut(tree: Dendrogram, options: CutOptions) -> Ints:
    """The branches at or below the cut height that are large enough."""
    layout, n = lay_out(tree), len(tree.heights) + 1
    above = tree.heights > _cut_height(tree.heights, options)
    begins_branch = np.zeros(n, np.int64)
    begins_branch[layout.start[tree.children[above, 1]]] = 1
    branch = 1 + np.cumsum(begins_branch)[layout.places]
    return number_by_size(np.where(np.bincount(branch)[branch] >= options.min_size(n), branch, 0))


def dynamic_cut(tree: Dendrogram, similarity: Stored, options: CutOptions) -> Ints:
    """Distinct branches become clusters, and nearby genes join them."""
    return dynamic_cuts(tree, similarity, options, [options.deep_split])[0]


def dynamic_cuts(
    tree: Dendrogram, similarity: Stored, options: CutOptions, deep_splits: Sequence[int]
) -> list[Ints]:
    """The cut at each of several depths, for one pass over the similarities."""
    criteria = [_criteria(tree.heights, options, depth) for depth in deep_splits]
    if np.count_nonzero(tree.heights <= criteria[0].cut_height) < criteria[0].min_size:
        return [np.zeros(similarity.size, np.int64) for _ in criteria]
    cuts = [find_branches(tree, similarity, each) for each in criteria]
    if not options.pam:
        return [number_by_size(cluster_labels(branches)) for branches in cuts]
    reach = _first_given(options.max_pam_distance, _cut_height(tree.heights, options))
    return [number_by_size(each) for each in assign_leftovers(cuts, similarity, reach, options)]


def _criteria(heights: Floats, options: CutOptions, deep_split: int) -> Criteria:
    low, top = _reference_height(heights), float(min(_cut_height(heights, options), heights[-1]))
    usual = _RELATIVE_SCATTER[deep_split]
    scatter = _first_given(options.max_core_scatter, usual)
    gap = _first_given(options.min_gap, 0.75 * (1 - usual))
    return Criteria(
        min_size=float(options.min_size(len(heights) + 1)),
        cut_height=top,
        lowest_split=_first_given(
            options.min_abs_split_height, low + options.min_split_height * (top - low)
        ),
        max_scatter=_first_given(options.max_abs_core_scatter, low + scatter * (top - low)),
        min_gap=_first_given(options.min_abs_gap, gap * (top - low)),
    )


def _reference_height(heights: Floats) -> float:
    return float(heights[max(1, round(0.05 * len(heights))) - 1])


def _cut_height(heights: Floats, options: CutOptions) -> float:
    if options.relative_cut_height is None:
        return options.cut_height
    low = _reference_height(heights)
    return float(low + options.relative_cut_height * (heights[-1] - low))


def _first_given(value: float | None, otherwise: float) -> float:
    return float(otherwise if value is None else value)
