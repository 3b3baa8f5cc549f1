"""Finding the genes and samples that another file names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from genewire.model.arrays import Ints

_FILE_PARTS = re.compile(
    r"^.*[/\\]|([._]?(aligned|sorted|sortedbycoord|out|markdup))*\.(bam|sam|cel|txt)(\.gz)?$",
    re.IGNORECASE,
)


def match_genes(names: Sequence[str], genes: Sequence[str]) -> Ints:
    """Each name's position among `genes`, or −1. Case is ignored where that is unambiguous."""
    exact = {gene: position for position, gene in enumerate(genes)}
    spellings = Counter(map(str.casefold, genes))
    folded = {gene.casefold(): at for gene, at in exact.items() if spellings[gene.casefold()] == 1}
    return np.array([exact.get(name, folded.get(name.casefold(), -1)) for name in names], np.int64)


def match_samples(names: Sequence[str], samples: Sequence[str]) -> Ints:
    """Each name's position among `samples`, or −1.

    Names that are spelt alike match first. The rest match by what R, a spreadsheet or an aligner
    leaves of them, where just one name and one sample have that spelling.
    """
    exact = {sample: position for position, sample in enumerate(samples)}
    found = {name: exact[name] for name in names if name in exact}
    for spell in (_as_mangled, _without_file_parts):
        taken = set(found.values())
        free = _sole_by_spelling((s for s, at in exact.items() if at not in taken), spell)
        if free:
            unmatched = _sole_by_spelling(set(names) - found.keys(), spell)
            found |= {name: exact[free[key]] for key, name in unmatched.items() if key in free}
    return np.array([found.get(name, -1) for name in names], np.int64)


def _sole_by_spelling(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    spelt = [(spell(name), name) for name in names]
    times = Counter(key for key, _ in spelt)
    return {key: name for key, name in spelt if key and times[key] == 1}


def _as_mangled(name: str) -> str:
    """Without case, the kind of punctuation, R's leading X, and a number's leading zeros."""
    spelling = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", name.strip().casefold()))
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", spelling)


def _without_file_parts(name: str) -> str:
    return _as_mangled(_FILE_PARTS.sub("", name))
