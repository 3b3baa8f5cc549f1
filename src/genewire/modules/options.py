"""The parameters of module detection. All default as in WGCNA's ``blockwiseModules``."""

import math
from dataclasses import dataclass

from genewire.model.options import Options, option
from genewire.topology.options import OverlapOptions

DEEP_SPLITS = range(5)

_USUAL_MIN_SIZE = 20
_UNIT = (0, 1)


@dataclass(frozen=True, kw_only=True)
class CutOptions(Options):
    """How the tree is cut into branches."""

    tree_cut: str = option(
        "dynamic",
        "Follow the shape of the branches, or cut them all at --cut-height.",
        choices=("dynamic", "fixed"),
    )
    min_module_size: int | None = option(
        None,
        "Fewest genes in a module. Default: 20, or half the genes if that is less.",
        within=(2, math.inf),
    )
    deep_split: int = option(2, "How readily branches are split, from 0 to 4.", within=(0, 4))
    cut_height: float = option(0.995, "Ignore the merges above this height.", within=_UNIT)
    relative_cut_height: float | None = option(
        None,
        "--cut-height as a share of the way from the 5th percentile of heights to the highest.",
        within=_UNIT,
    )
    max_core_scatter: float | None = option(
        None,
        "Largest scatter of a branch's core, as a share of the way from the 5th percentile of "
        "heights to the cut. Default: by --deep-split.",
        within=_UNIT,
    )
    min_gap: float | None = option(
        None,
        "Smallest gap between a branch's core and its merge, likewise. Default: by --deep-split.",
        within=_UNIT,
    )
    min_split_height: float = option(
        0.0, "Branches that merge below this are one, likewise.", within=_UNIT
    )
    max_abs_core_scatter: float | None = option(
        None, "--max-core-scatter as a height.", within=_UNIT
    )
    min_abs_gap: float | None = option(None, "--min-gap as a difference of heights.", within=_UNIT)
    min_abs_split_height: float | None = option(
        None, "--min-split-height as a height.", within=_UNIT
    )
    pam: bool = option(True, "Let leftover genes join the nearest module.")
    pam_respects_tree: bool = option(
        True, "Let a leftover gene join only modules on its own branch of the tree."
    )
    pam_small_groups: bool = option(True, "Let a tight but small branch join a module as one.")
    pam_medoids: bool = option(
        False, "Measure the distance to a module's medoid, not the mean one to its genes."
    )
    max_pam_distance: float | None = option(
        None,
        "Within this distance, a gene may join a module even from outside its radius. Default: "
        "the cut height.",
        within=_UNIT,
    )

    def min_size(self, genes: int) -> float:
        return self.min_module_size or min(_USUAL_MIN_SIZE, genes / 2)


@dataclass(frozen=True, kw_only=True)
class RefineOptions(Options):
    """What eigengenes change after the cut."""

    refine: bool | None = option(
        None, "Prune, reassign and merge by eigengenes. Default: after a dynamic cut only."
    )
    min_core_kme: float = option(
        0.5, "A module's core is its genes with a kME above this.", within=(-1, 1)
    )
    min_core_kme_size: float | None = option(
        None,
        "Dissolve a module with a smaller core. Default: a third of --min-module-size.",
        within=(0, math.inf),
    )
    min_kme_to_stay: float = option(
        0.3, "A gene with a lower kME leaves its module.", within=(-1, 1)
    )
    reassign_threshold: float = option(
        1e-6,
        "Move a gene to a module that fits it better by this ratio of p-values; 0 never moves.",
        within=_UNIT,
    )
    merge_height: float = option(
        0.15, "Merge modules whose eigengenes correlate at 1 minus this, or more.", within=_UNIT
    )
    drop_chance: bool | None = option(
        None,
        "Dissolve the modules that noise could form, which WGCNA keeps. Default: only if the power "
        "is chosen automatically.",
    )


@dataclass(frozen=True, kw_only=True)
class ModuleOptions(RefineOptions, CutOptions, OverlapOptions):
    """How a measure becomes modules."""

    @property
    def refines(self) -> bool:
        return self.tree_cut == "dynamic" if self.refine is None else self.refine

    @property
    def drops_chance(self) -> bool:
        automatic = self.power is None and self.threshold is None
        return automatic if self.drop_chance is None else self.drop_chance
