"""How a measure becomes a network."""

from dataclasses import dataclass

from genewire.model.errors import GenewireError
from genewire.model.options import Options, option

MAX_POWER = 30


@dataclass(frozen=True, kw_only=True)
class AdjacencyOptions(Options):
    """The soft or hard threshold, and what a negative association counts for."""

    power: float | None = option(
        None,
        "Soft-threshold power. Default: the lowest that gives a scale-free network.",
        within=(1, MAX_POWER),
    )
    threshold: float | None = option(
        None,
        "Hard threshold, in place of a power: link the pairs whose measure is at least this.",
        within=(0, 1),
    )
    network_type: str = option(
        "unsigned",
        "What is raised to the power: |r|, (1 + r)/2 or max(r, 0).",
        choices=("unsigned", "signed", "signed-hybrid"),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.power is not None and self.threshold is not None:
            raise GenewireError("--power and --threshold exclude each other. Give one of them.")


@dataclass(frozen=True, kw_only=True)
class OverlapOptions(AdjacencyOptions):
    """The similarity that genes are clustered by."""

    overlap_type: str = option(
        "signed",
        "Whether paths of opposite sign cancel in the overlap of an unsigned network; none "
        "clusters the adjacency itself.",
        choices=("signed", "unsigned", "none"),
    )
    overlap_denominator: str = option(
        "min",
        "Scale the overlap by the lower of two connectivities, or by their mean.",
        choices=("min", "mean"),
    )
