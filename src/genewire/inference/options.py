"""The choice of edge method, and the methods' parameters."""

from collections.abc import Collection, Iterator
from pathlib import Path

from genewire.association.options import MeasureOptions, TimeOptions
from genewire.inference.catalogue import METHODS, Method
from genewire.model.messages import GenewireError
from genewire.model.options import ByGene, Frame, Idle, Options, option


class EdgeOptions(Options):
    """Which pairs of genes become edges."""

    section = "Gene regulatory network"

    method: str = option("auto", choices=tuple(METHODS), tier="main")
    """The method that infers the edges."""
    regulators: Path | str | Collection[str] | None = option(None, tier="main")
    """Transcription factors, one name a line. Edges point away from them."""
    perturbations: Path | str | Frame | None = None
    """Which gene was knocked out, down or up in which sample: a table with the columns sample and
    gene."""
    top: int | None = option(None, least=1, tier="main")
    """Keep this many of the best edges."""
    all: bool = False
    """Keep every pair that the method scores above zero."""
    edge_threshold: float | None = option(None, least=0)
    """Ignore pairs that score below this. In dcntc and ldcnet it is θ, by default the start of the
    fullest tenth of [0, 1]."""
    neighbours: int | None = option(None, least=1)
    """Partners that a gene keeps: N in symmetric-n, Np in asymmetric-n. Default: 5."""
    regulator_neighbours: int | None = option(None, least=1)
    """Partners that a regulator keeps: Nc in asymmetric-n. Default: 2 × --neighbours."""
    neighbourhoods: Path | str | ByGene | None = None
    """Partners that particular genes keep: a table with the columns gene and size."""
    direction: str | None = option(None, choices=("regulators", "ranks", "lag"))
    """What directs the edges of symmetric-n and asymmetric-n that the regulators leave open:
    nothing, the genes' ranks of each other, or which leads. Default: lag under --lag."""
    alpha: float | None = option(None, least=0, most=1)
    """In dcntc and ldcnet, the share of the pairs above θ that are neighbours. Default: 0.2."""
    tolerance: float | None = option(None, least=0)
    """In aracne, how much stronger both associations with a third gene must be. Default: 0."""
    seed: int = option(0, least=0)
    """Seed of the random draws."""

    @property
    def chosen_method(self) -> Method:
        return METHODS[self.method]

    def check(self) -> None:
        if self.top is not None and self.all:
            raise GenewireError("--top and --all exclude each other. Give one of them.")
        if self.chosen_method.needs_regulators and self.regulators is None:
            raise GenewireError(
                f"--method {self.method} needs --regulators. Without a list, use symmetric-n."
            )


class InferenceOptions(Options):
    """How prepared values become a gene regulatory network."""

    association: MeasureOptions = MeasureOptions()
    edges: EdgeOptions = EdgeOptions()
    time_series: TimeOptions = TimeOptions()

    @property
    def uses_time_order(self) -> bool:
        return self.edges.chosen_method.uses_time_order or self.time_series.compares_in_time

    def check(self) -> None:
        super().check()
        if self.edges.direction == "lag" and not self.time_series.lag:
            raise GenewireError("--direction lag needs --lag, such as --lag 1.")

    def idle(self) -> Iterator[Idle]:
        yield from super().idle()
        method = self.edges.chosen_method
        for name in sorted({name for other in METHODS.values() for name in other.parameters}):
            if name not in method.parameters:
                readers = " or ".join(m.name for m in METHODS.values() if name in m.parameters)
                reason = (
                    f"has no meaning for {method.name}. Leave it out, or give --method {readers}"
                )
                yield Idle([name], reason)
        if not method.uses_time_order:
            yield from self.time_series.unread_columns()
