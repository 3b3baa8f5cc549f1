"""How a network is scored, and how data is simulated."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from genewire.model.options import Idle, Options, option


class ScoringOptions(Options):
    """Which pairs are scored, and against what."""

    section = "Scoring"

    directed: bool | None = option(None, tier="main")
    """Score the two directions of a pair apart. Default: if both networks have direction."""
    pairs: str = option("auto", choices=("auto", "listed", "regulators", "all"), tier="main")
    """The pairs to score: those that the truth lists; those from its regulators to its connected
    genes, as in DREAM5; or all. Default: by the form of the truth."""
    genes: Path | str | Iterable[str] | None = option(None, tier="main")
    """Score only pairs of these genes, such as those that were analysed."""
    top: int | None = option(None, least=1, tier="main")
    """Score only this many of the best edges."""
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None = option(None, tier="main")
    """Also give the share of edges whose genes have one of these sets in common; of a GO
    annotation, a biological process."""


class SimulationOptions(Options):
    """The model, and the size of the data."""

    section = "Simulation"

    model: str = option("core-periphery", choices=("core-periphery", "modules"), tier="main")
    """A time series from a scale-free network, or independent samples with planted modules."""
    genes: int | None = option(None, least=3, most=10**6, tier="main")
    """How many genes. Default: 100, or 600 with modules."""
    samples: int | None = option(None, least=4, most=10**5, tier="main")
    """How many samples. Default: 25, or 80 with modules."""
    core: int | None = option(None, least=1, most=1000, tier="main")
    """How many genes form the scale-free network's core. Default: 10."""
    modules: int | None = option(None, least=1, tier="main")
    """How many modules to plant. Default: 5."""
    seed: int = option(0, least=0)
    """Seed of the random draws."""

    def idle(self) -> Iterator[Idle]:
        if self.model == "modules":
            yield Idle(["core"], "needs --model core-periphery")
        else:
            yield Idle(["modules"], "needs --model modules")
