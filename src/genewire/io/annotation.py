"""Which columns of a table annotate its rows, rather than measure them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genewire.io.vocabulary import (
    ANY_GENE_ANNOTATION,
    SAMPLE_ANNOTATION,
    TOTALS,
    WHOLE_GENE_ANNOTATION,
    stem,
)
from genewire.model.arrays import Floats, Mask
from genewire.model.errors import GenewireError
from genewire.model.wording import a_few

_MOSTLY = 0.8


def find_annotation(names: Sequence[str], values: Floats, textual: Mask, genes_in: str) -> Mask:
    """Columns of text, columns with a telling name, and leading columns of out-of-place integers.

    A column that is named like the measured ones, but for its digits, is never annotation.
    """
    is_number = np.isfinite(values)
    whole = ~np.any(is_number & (values != np.round(values)), axis=0)
    stems = list(map(stem, names))
    measured_stems = Counter(stems[column] for column in np.flatnonzero(~textual))
    has_siblings = np.array([measured_stems[s] for s in stems]) > ~textual
    unusual = ~(has_siblings & np.array(list(map(bool, names))))

    if genes_in == "rows":
        told = np.array([name in ANY_GENE_ANNOTATION for name in names])
        told |= whole & np.array([name in WHOLE_GENE_ANNOTATION for name in names])
    else:
        told = np.array([name in SAMPLE_ANNOTATION for name in names])
    told |= np.array([name in TOTALS for name in names])
    annotation: Mask = unusual & (textual | told)

    if not annotation.all() and np.mean(~whole[~annotation]) >= _MOSTLY:
        nonzero = np.any(is_number & (values != 0), axis=0)
        annotation |= np.logical_and.accumulate(annotation | (unusual & whole & nonzero))
    return annotation


def named_annotation(names: Sequence[str], given: str | Sequence[str], source: str) -> Mask:
    """The columns that the user has named."""
    if isinstance(given, str):
        given = [] if given == "none" else [name.strip() for name in given.split(",")]
    if unknown := [name for name in given if name not in names]:
        raise GenewireError(
            f"{source}: --annotation names {a_few(unknown)}, but the columns after the "
            f"identifiers are {a_few(names, 10)}."
        )
    return np.array([name in given for name in names], bool)
