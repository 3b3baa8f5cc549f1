"""How modules are related to traits and gene sets."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from genewire.model.options import Options, option


@dataclass(frozen=True, kw_only=True)
class InterpretOptions(Options):
    """What the modules are tested against."""

    traits: str | Sequence[str] | None = option(
        None,
        "The traits to test, separated by commas. Default: every column of --samples but "
        "identifiers, dates and notes.",
    )
    formula: str | None = option(
        None,
        "Test the terms of one model, such as 'sex + time*tissue + (1|mouse)', in place of each "
        "trait alone.",
    )
    subject: str | None = option(
        None,
        "The column that tells which samples come from one subject, or 'none'. Default: a column "
        "with a name such as mouse or patient, if it has repeats.",
    )
    gene_sets: Path | str | Mapping[str, Iterable[str]] | None = option(
        None, "Gene sets to look for in the modules: GMT, GAF, GO slim, or columns set and gene."
    )
    ontology: Path | str | None = option(
        None, "An OBO file, which names the terms of --gene-sets and adds their ancestors."
    )
    min_set_size: int = option(
        5, "Test only sets with at least this many analysed genes.", within=(1, math.inf)
    )
    hub_count: int = option(10, "How many hubs to list for each module.", within=(1, math.inf))
