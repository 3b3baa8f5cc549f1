"""The choice of edge method, and the methods' parameters."""

import math
from collections.abc import Collection
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path

from genewire.association.options import TimeOptions
from genewire.inference.catalogue import METHODS, Method
from genewire.model.errors import GenewireError
from genewire.model.options import ByGene, Frame, flag, option


@dataclass(frozen=True, kw_only=True)
class EdgeOptions(TimeOptions):
    """Which pairs of genes become edges."""

    method: str = option("auto", "The edge method.", choices=tuple(METHODS))
    regulators: Path | str | Collection[str] | None = option(
        None, "The known regulators: a file with one name a line. Edges point away from them."
    )
    perturbations: Path | str | Frame | None = option(
        None,
        "Which gene was knocked out, down or up in which sample: a table with the columns sample "
        "and gene.",
    )
    top: int | None = option(None, "Keep this many of the best edges.", within=(1, math.inf))
    all: bool = option(False, "Keep every pair that the method scores above zero.")
    edge_threshold: float | None = option(
        None,
        "Ignore pairs that score below this. In dcntc and ldcnet it is θ, by default the start of "
        "the fullest tenth of [0, 1].",
        within=(0, math.inf),
    )
    neighbours: int | None = option(
        None,
        "Partners that a gene keeps: N in symmetric-n, Np in asymmetric-n. Default: 5.",
        within=(1, math.inf),
    )
    regulator_neighbours: int | None = option(
        None,
        "Partners that a regulator keeps: Nc in asymmetric-n. Default: 2 × --neighbours.",
        within=(1, math.inf),
    )
    neighbourhoods: Path | str | ByGene | None = option(
        None, "Partners that particular genes keep: a table with the columns gene and size."
    )
    direction: str | None = option(
        None,
        "What directs the edges of symmetric-n and asymmetric-n that the regulators leave open: "
        "nothing, the genes' ranks of each other, or which leads. Default: lag under --lag.",
        choices=("regulators", "ranks", "lag"),
    )
    alpha: float | None = option(
        None,
        "In dcntc and ldcnet, the share of the pairs above θ that are neighbours. Default: 0.2.",
        within=(0, 1),
    )
    tolerance: float | None = option(
        None,
        "In aracne, how much stronger both ties to a third gene must be. Default: 0.",
        within=(0, math.inf),
    )
    seed: int = option(0, "Seed of every random choice.", within=(0, math.inf))

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.regulators, PathLike | Collection | None):
            raise GenewireError("regulators must be a path or a list of names.")
        if self.top is not None and self.all:
            raise GenewireError("--top and --all exclude each other. Give one of them.")
        if self.direction == "lag" and not self.lag:
            raise GenewireError("--direction lag needs --lag, such as --lag 1.")
        self._check_parameters(self.chosen_method)

    @property
    def chosen_method(self) -> Method:
        return METHODS[self.method]

    @property
    def uses_time_order(self) -> bool:
        return self.chosen_method.uses_time_order or super().uses_time_order

    def _check_parameters(self, method: Method) -> None:
        for field in fields(EdgeOptions):
            readers = [name for name, other in METHODS.items() if field.name in other.parameters]
            value = getattr(self, field.name)
            is_given = value is not None if field.default is None else value != field.default
            if is_given and readers and method.name not in readers:
                raise GenewireError(
                    f"{flag(field.name)} has no meaning for {method.name}. Leave it out, or give "
                    f"--method {' or '.join(readers)}."
                )
