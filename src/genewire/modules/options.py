"""The parameters of module detection. All default as in WGCNA's ``blockwiseModules``."""

import math
from dataclasses import dataclass

from genewire.model.options import option
from genewire.topology.options import AdjacencyOptions


@dataclass(frozen=True, kw_only=True)
class ModuleOptions(AdjacencyOptions):
    """How the network is cut into modules."""

    overlap_type: str = option(
        "signed",
        "Whether paths of opposite sign cancel in the overlap of an unsigned network.",
        choices=("signed", "unsigned"),
    )
    min_module_size: int | None = option(
        None,
        "Fewest genes in a module. Default: 20, or half the genes if that is less.",
        within=(2, math.inf),
    )
    deep_split: int = option(2, "How readily branches are split, from 0 to 4.", within=(0, 4))
    pam_respects_tree: bool = option(
        True, "Let a leftover gene join only modules on its own branch of the tree."
    )
    reassign_threshold: float = option(
        1e-6,
        "Move a gene to a module that fits it better by this ratio of p-values; 0 never moves.",
        within=(0, 1),
    )
    merge_height: float = option(
        0.15, "Merge modules whose eigengenes correlate at 1 minus this, or more.", within=(0, 1)
    )
