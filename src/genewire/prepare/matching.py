"""Finding the genes that another file names."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genewire.model.arrays import Ints


def match_genes(names: Sequence[str], genes: Sequence[str]) -> Ints:
    """Each name's position among `genes`, or −1. Case is ignored where that is unambiguous."""
    exact = {gene: position for position, gene in enumerate(genes)}
    spellings = Counter(map(str.casefold, genes))
    folded = {gene.casefold(): at for gene, at in exact.items() if spellings[gene.casefold()] == 1}
    return np.array([exact.get(name, folded.get(name.casefold(), -1)) for name in names], np.int64)
