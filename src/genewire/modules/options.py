"""The parameters of module detection. All default as in WGCNA's ``blockwiseModules``."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genewire.model.messages import flag
from genewire.model.options import Idle, Options, option
from genewire.modules.catalogue import MODULE_METHODS, ModuleMethod
from genewire.topology.options import TomOptions

DEEP_SPLITS = range(5)

_USUAL_MIN_SIZE = 20
_OF_ANY_CUT = {"tree_cut", "min_module_size", "cut_height", "relative_cut_height"}
_OF_PAM = ("pam_respects_tree", "pam_small_groups", "pam_medoids", "max_pam_distance")
_REPLACED_BY = {
    "cut_height": "relative_cut_height",
    "max_core_scatter": "max_abs_core_scatter",
    "min_gap": "min_abs_gap",
    "min_split_height": "min_abs_split_height",
}


class CutOptions(Options):
    """How the tree is cut into branches."""

    section = "Dynamic tree cut"

    tree_cut: str = option("dynamic", choices=("dynamic", "fixed"))
    """Follow the shape of the branches, or cut them all at --cut-height."""
    min_module_size: int | None = option(None, least=2, tier="main")
    """Fewest genes in a module. Default: 20, or half the genes if that is less."""
    deep_split: int = option(2, least=0, most=4)
    """How readily branches are split, from 0 to 4."""
    cut_height: float = option(0.995, least=0, most=1)
    """Ignore the merges above this height."""
    relative_cut_height: float | None = option(None, least=0, most=1)
    """--cut-height as a share of the way from the 5th percentile of heights to the highest."""
    max_core_scatter: float | None = option(None, least=0, most=1, tier="expert")
    """Largest scatter of a branch's core, as a share of the way from the 5th percentile of heights
    to the cut. Default: by --deep-split."""
    min_gap: float | None = option(None, least=0, most=1, tier="expert")
    """Smallest gap between a branch's core and its merge, likewise. Default: by --deep-split."""
    min_split_height: float = option(0.0, least=0, most=1, tier="expert")
    """Branches that merge below this are one, likewise."""
    max_abs_core_scatter: float | None = option(None, least=0, most=1, tier="expert")
    """--max-core-scatter as a height."""
    min_abs_gap: float | None = option(None, least=0, most=1, tier="expert")
    """--min-gap as a difference of heights."""
    min_abs_split_height: float | None = option(None, least=0, most=1, tier="expert")
    """--min-split-height as a height."""
    pam: bool = True
    """Let leftover genes join the nearest module."""
    pam_respects_tree: bool = True
    """Let a leftover gene join only modules on its own branch of the tree."""
    pam_small_groups: bool = option(True, tier="expert")
    """Let a tight but small branch join a module as one."""
    pam_medoids: bool = option(False, tier="expert")
    """Measure the distance to a module's medoid, not the mean one to its genes."""
    max_pam_distance: float | None = option(None, least=0, most=1, tier="expert")
    """Within this distance, a gene may join a module even from outside its radius. Default: the cut
    height."""

    def min_size(self, genes: int) -> float:
        return self.min_module_size or min(_USUAL_MIN_SIZE, genes / 2)

    def idle(self) -> Iterator[Idle]:
        if self.tree_cut == "fixed":
            yield Idle(set(self.names()) - _OF_ANY_CUT, "needs --tree-cut dynamic")
        if not self.pam:
            yield Idle(_OF_PAM, "has no effect with --no-pam")
        for name, other in _REPLACED_BY.items():
            if getattr(self, other) is not None:
                yield Idle([name], f"has no effect beside {flag(other)}. Give one of them")
        scatter, gap = (
            (self.max_core_scatter, self.max_abs_core_scatter),
            (self.min_gap, self.min_abs_gap),
        )
        if (None, None) not in (scatter, gap):
            yield Idle(["deep_split"], "has no effect once the core scatter and the gap are given")


class RefineOptions(Options):
    """What eigengenes change after the cut."""

    section = "Module membership (kME) and merging"

    refine: bool | None = None
    """Prune, reassign and merge by eigengenes. Default: after a dynamic cut only."""
    min_core_kme: float = option(0.5, least=-1, most=1)
    """A module's core is its genes with a membership above this."""
    min_core_kme_size: float | None = option(None, least=0, tier="expert")
    """Dissolve a module with a smaller core. Default: a third of --min-module-size."""
    min_kme_to_stay: float = option(0.3, least=-1, most=1)
    """A gene with a lower module membership leaves its module."""
    reassign_threshold: float = option(1e-6, least=0, most=1)
    """Move a gene to a module that fits it better by this ratio of p-values; 0 never moves."""
    merge_height: float = option(0.15, least=0, most=1)
    """Merge modules whose eigengenes correlate at 1 minus this, or more."""
    drop_chance: bool | None = None
    """Dissolve the modules that noise could form, which WGCNA keeps. Default: only if the power is
    chosen automatically."""


class ModuleOptions(Options):
    """How a network becomes modules."""

    section = "Modules"

    module_method: str = option("wgcna", choices=tuple(MODULE_METHODS), tier="expert")
    """The method that finds the modules."""
    recut: Path | str | Any = None
    """An earlier result on the same input, whose tree is reused where it still holds."""
    tom: TomOptions = TomOptions()
    cut: CutOptions = CutOptions()
    refinement: RefineOptions = RefineOptions()

    @property
    def chosen_method(self) -> ModuleMethod:
        return MODULE_METHODS[self.module_method]

    @property
    def refines(self) -> bool:
        asked = self.refinement.refine
        return self.cut.tree_cut == "dynamic" if asked is None else asked

    def idle(self) -> Iterator[Idle]:
        yield from super().idle()
        if not self.refines:
            yield Idle(set(RefineOptions.names()) - {"refine", "drop_chance"}, "needs --refine")


class AgreementOptions(Options):
    """How several expression matrices come to one TOM."""

    section = "Consensus"

    consensus_quantile: float = option(0.0, least=0, most=1, tier="main")
    """Which of the matrices' TOMs counts: 0 the weakest, 0.5 the median."""
    calibrate: bool = True
    """Raise each matrix's TOM to the power that equalises their 95th percentiles."""


class ReferenceOptions(Options):
    """Where the data behind a result is."""

    section = "The data behind the modules"

    reference: Path | Any = option(None, tier="main")
    """The expression matrix that the modules were found in. Default: the file on record."""
    reference_samples: Path | Any = option(None, tier="expert")
    """The --samples table that it was prepared with. Default: the file on record."""


class ResampleOptions(Options):
    """The subsets of the samples in which modules are found again."""

    section = "Stability"

    resamples: int = option(20, least=2, most=10_000, tier="main")
    """Subsets of the samples to find modules in."""
    fraction: float = option(0.63, least=0.1, most=1, tier="main")
    """The share of the samples in each subset."""
    seed: int = option(0, least=0)
    """Seed of the random draws."""
