"""Finding the genes and samples that another file names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from genewire.model.arrays import Ints

_VERSIONED = re.compile(r"ENS[A-Z]*\d{6,}\.\d+")
_FILE_PARTS = re.compile(
    r"^.*[/\\]|([._]?(aligned|sorted|sortedbycoord|out|markdup))*\.(bam|sam|cel|txt)(\.gz)?$"
    r"|_S\d+_(L\d{3}|R[12]_001).*|.avg.signal$",
    re.IGNORECASE,
)


def match_genes(names: Sequence[str], genes: Sequence[str]) -> Ints:
    """Each name's position among `genes`, or −1.

    Case and Ensembl's versions are ignored where that is unambiguous.
    """
    exact = {gene: position for position, gene in enumerate(genes)}
    folded = {key: exact[gene] for key, gene in _sole_by_spelling(genes, _as_gene).items()}
    found = (exact[name] if name in exact else folded.get(_as_gene(name), -1) for name in names)
    return np.fromiter(found, np.int64, len(names))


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


def _as_gene(name: str) -> str:
    return (name.partition(".")[0] if _VERSIONED.fullmatch(name) else name).casefold()


def _as_mangled(name: str) -> str:
    """Without case, the kind of punctuation, R's leading X, and a number's leading zeros."""
    spelling = re.sub(r"^x(?=[\d.])", "", re.sub(r"[\W_]", ".", name.strip().casefold()))
    spelling = re.sub(r"([a-z]\.?)0+(?=[1-9])", r"\1", spelling)
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", spelling)


def _without_file_parts(name: str) -> str:
    """GEO's files begin with the sample's accession; Illumina's end with its number and lane."""
    return _as_mangled(re.sub(r"^(GSM\d+)_.*", r"\1", _FILE_PARTS.sub("", name)))
