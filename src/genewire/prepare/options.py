"""How values are prepared for analysis."""

from dataclasses import dataclass

from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class PrepareOptions(Options):
    """The scale on which genes are compared."""

    transform: str = option(
        "auto",
        "log2 is log2(x + 1); counts also drops rarely seen genes and scales samples to equal "
        "totals; auto chooses from the values.",
        choices=("auto", "none", "log2", "counts"),
    )
