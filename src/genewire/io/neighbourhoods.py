"""A neighbourhood size for each of some genes."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from genewire.io.cells import numbers_in
from genewire.io.gene_lists import gene_and_value
from genewire.io.rows import read_frame
from genewire.io.vocabulary import GENE_LABEL, Words
from genewire.model.errors import GenewireError
from genewire.model.options import ByGene

_SIZE_LABEL = Words(r"(neighbou?r(s|hood)?)?(size)|neighbou?r(s|hood)|partners")
_LARGEST = 2**31


def read_neighbourhoods(source: Path | str | ByGene) -> dict[str, int]:
    """From the columns gene and size, or else the first two."""
    if isinstance(source, str | PathLike):
        frame = read_frame(Path(source), _SIZE_LABEL | GENE_LABEL)
        places = [f"{source}, line {line}" for line in frame.index]
    else:
        frame = pd.DataFrame(list(source.items()), columns=["gene", "size"]).astype(str)
        places = ["neighbourhoods"] * len(frame)
    genes, cells = gene_and_value(frame, _SIZE_LABEL, "number of partners", source)
    sizes: dict[str, int] = {}
    for place, gene, cell, size in zip(places, genes, cells, numbers_in(cells)[0], strict=True):
        if not (1 <= size < _LARGEST and size == np.round(size)):
            raise GenewireError(
                f"{place}: the size for {gene!r} must be a whole number from 1, not {cell!r}."
            )
        if sizes.setdefault(gene, int(size)) != size:
            raise GenewireError(f"{place}: {gene!r} has two sizes. Give each gene one.")
    return sizes
