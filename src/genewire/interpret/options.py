"""What modules are tested against: traits, gene sets, and another expression matrix."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from genewire.model.messages import GenewireError
from genewire.model.options import Idle, Options, option
from genewire.topology.options import MAX_POWER

FEWEST_GENES = 5
"""With fewer, a correlation between two lists of connectivities says next to nothing."""


class InterpretOptions(Options):
    """What the modules are tested against."""

    section = "Traits and gene sets"

    traits: str | Sequence[str] | None = None
    """The traits to test, separated by commas. Default: every column of --samples but identifiers,
    dates and notes."""
    formula: str | None = None
    """Test the terms of one model, such as 'sex + time*tissue + (1|mouse)', in place of each trait
    alone."""
    subject: str | None = None
    """The column that tells which samples come from one subject, or 'none'. Default: a column with
    a name such as mouse or patient, if it has repeats."""
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None = option(None, tier="main")
    """Gene sets to test for enrichment: GMT, GAF, GO slim, or columns set and gene."""
    ontology: Path | str | None = None
    """An OBO file, which names the terms of --gene-sets and adds their ancestors."""
    min_set_size: int = option(5, least=1)
    """Test only sets with at least this many analysed genes."""
    hub_count: int = option(10, least=1, tier="expert")
    """How many hub genes to list for each module."""

    def check(self) -> None:
        if self.formula is not None and self.traits is not None:
            raise GenewireError("Give either --formula or --traits: a formula names its traits.")

    def idle(self) -> Iterator[Idle]:
        if self.gene_sets is None:
            yield Idle(["ontology", "min_set_size"], "needs --gene-sets")


class PreservationOptions(Options):
    """How the modules are tested in the new expression matrix."""

    section = "Preservation"

    permutations: int = option(200, least=10, most=100_000, tier="main")
    """Random sets of genes that each module is set against."""
    max_module_size: int = option(1000, least=FEWEST_GENES)
    """Test a larger module on this many of its genes, drawn at random."""
    power: float | None = option(None, least=1, most=MAX_POWER)
    """The soft threshold in both matrices. Default: the one the modules were found with."""
    seed: int = option(0, least=0)
    """Seed of the random draws."""
