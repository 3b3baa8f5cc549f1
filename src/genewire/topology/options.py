"""How a measure, or a user's own network, becomes an adjacency and a TOM."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from genewire.association.options import MeasureOptions
from genewire.model.messages import GenewireError
from genewire.model.options import Idle, Options, option

MAX_POWER = 30


class AdjacencyOptions(Options):
    """The soft or hard threshold, and what a negative association counts for."""

    section = "Co-expression network and soft threshold"

    power: float | None = option(None, least=1, most=MAX_POWER, tier="main")
    """The soft threshold. Default: the lowest power that gives a scale-free network."""
    threshold: float | None = option(None, least=0, most=1)
    """A hard threshold, in place of a power: link the pairs whose measure is at least this."""
    network_type: str = option(
        "unsigned", choices=("unsigned", "signed", "signed-hybrid"), tier="main"
    )
    """What is raised to the power: |r|, (1 + r)/2 or max(r, 0)."""
    most_connected: int | None = option(None, least=3)
    """Keep only this many genes, those of highest connectivity."""

    @property
    def is_automatic(self) -> bool:
        return self.power is None and self.threshold is None

    def count_kept(self, genes: int) -> int:
        return min(genes, self.most_connected or genes)

    def check(self) -> None:
        if self.power is not None and self.threshold is not None:
            raise GenewireError("--power and --threshold exclude each other. Give one of them.")


class CoexpressionOptions(Options):
    """How prepared values become a co-expression network."""

    association: MeasureOptions = MeasureOptions()
    adjacency: AdjacencyOptions = AdjacencyOptions()

    def check(self) -> None:
        super().check()
        measure, network_type = self.association.chosen(), self.adjacency.network_type
        if not measure.signed and network_type != "unsigned":
            raise GenewireError(
                f"--network-type {network_type} needs a measure with a sign, and "
                f"{measure.title} has none. Use unsigned, or --measure pearson."
            )


class TomOptions(Options):
    """The similarity that genes are clustered by."""

    section = "Topological overlap matrix (TOM)"

    overlap_type: str = option("signed", choices=("signed", "unsigned", "none"))
    """Whether paths of opposite sign cancel in the TOM of an unsigned network; none takes the
    adjacency itself."""
    overlap_denominator: str = option("min", choices=("min", "mean"))
    """Scale the TOM by the lower of two connectivities, or by their mean."""

    def idle(self) -> Iterator[Idle]:
        if self.overlap_type == "none":
            yield Idle(["overlap_denominator"], "has no effect with --overlap-type none")


class ConceptOptions(Options):
    """What is described beyond modules and genes."""

    section = "Network concepts"

    pair_concepts: str | int | Sequence[int | str] | None = None
    """Also describe each pair of genes in these modules, such as 1,3; or in all."""


class GivenNetworkOptions(Options):
    """A network in place of the expression matrix."""

    section = "A network as input"

    network: Path | str | Any = option(None, tier="main")
    """An edge list, an adjacency or a result with edges, in place of an expression matrix."""
    concepts_of: str | None = option(None, choices=("overlap", "adjacency"))
    """Whether the concepts describe the TOM of --network or its adjacency. Default: the TOM, unless
    at least half of all pairs are linked."""

    def idle(self) -> Iterator[Idle]:
        if self.network is None:
            yield Idle(["concepts_of"], "needs --network")
