"""Which columns of a table annotate its rows, rather than measure them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genewire.io.body import Body
from genewire.io.likeness import compare_columns
from genewire.io.orientation import Known
from genewire.io.vocabulary import (
    ANY_GENE_ANNOTATION,
    GENE_LABEL,
    SAMPLE_ANNOTATION,
    TOTALS,
    WHOLE_GENE_ANNOTATION,
    Words,
    stem,
)
from genewire.model.arrays import Floats, Mask
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few

_MOSTLY = 0.8
_REACH = 20
"""How far from either end of the table a column's values are examined."""


def find_annotation(body: Body, genes_in: str, known: Known, journal: Journal) -> Mask:
    """Columns of text, with a telling name, or at either end with values that are out of place.

    A column that is named like the measured ones, but for its digits, is never annotation; nor is
    one that the user's other files name.
    """
    names, textual = body.names, body.textual_columns()
    stems = list(map(stem, names))
    measured_stems = Counter(stems[column] for column in np.flatnonzero(~textual))
    in_series = np.array([measured_stems[s] for s in stems]) > ~textual
    in_series &= np.array(list(map(bool, names)))
    listed = set(known.samples if genes_in == "rows" else known.genes)
    unusual = ~in_series & ~np.array([name in listed for name in names])

    whole, nonzero = _whole_and_nonzero(body.values)
    words = ANY_GENE_ANNOTATION if genes_in == "rows" else SAMPLE_ANNOTATION
    annotation: Mask = unusual & (textual | _called(words | TOTALS, names))
    if genes_in == "rows":
        told = unusual & ~annotation & whole & _called(WHOLE_GENE_ANNOTATION | GENE_LABEL, names)
        peers = ~(annotation | told)
        annotation |= told & ~compare_columns(body.values, body.labels, told, peers).alike
    if not annotation.all() and np.mean(~whole[~annotation]) >= _MOSTLY:
        annotation |= np.logical_and.accumulate(annotation | (unusual & whole & nonzero))
    if genes_in == "rows" and body.table.names and not annotation.all():
        annotation |= _out_of_place(body, annotation, unusual, whole, journal)
    return annotation


def _out_of_place(
    body: Body, annotation: Mask, unusual: Mask, whole: Mask, journal: Journal
) -> Mask:
    """Columns of numbers under unknown names. It takes both the name and the values to tell."""
    names, measured = np.array(body.names, object), ~annotation
    position = np.arange(len(names))
    near_end = np.minimum(position, position[::-1]) < _REACH
    odd = measured & _at_either_end(annotation | unusual) & near_end
    series = measured & ~unusual
    has_series = series.sum() >= max(3, measured.sum() / 2)
    peers = series if has_series else measured
    alike, unlike = compare_columns(body.values, body.labels, odd, peers)
    if not has_series:
        if (doubtful := unlike & _at_either_end(annotation | unlike)).any():
            raise GenewireError(
                f"{body.table.source}: cannot tell whether {a_few(names[doubtful])} is a sample: "
                "its values are unlike the others'. If it is not, give --annotation "
                f'"{",".join(names[annotation | doubtful])}"; if it is, --annotation '
                f'"{",".join(names[annotation]) or "none"}".'
            )
        return doubtful
    found: Mask = unlike | (odd & ~alike & ~whole & whole[series].all())
    if found.any():
        message = (
            f"Not read as a sample, being unlike them in name and values: {a_few(names[found])}."
        )
        journal.warn("unlike_samples", list(names[found]), message, "--annotation")
    if (kept := odd & ~found).any() and np.array_equal(measured & unusual, odd):
        message = f"Read as a sample, though named unlike the others: {a_few(names[kept])}."
        journal.warn("odd_samples", list(names[kept]), message, "--annotation")
    return found


def _whole_and_nonzero(values: Floats) -> tuple[Mask, Mask]:
    """For each column, whether all its values are whole, and whether any is not 0."""
    whole = ~np.any(values[:200] > np.floor(values[:200]), axis=0)
    rest = values if whole.all() else values[:, whole]
    whole[whole] = ~np.any(rest > np.floor(rest), axis=0)
    return whole, np.asarray(np.fmax.reduce(values) > 0) | (np.fmin.reduce(values) < 0)


def _called(words: Words, names: Sequence[str]) -> Mask:
    return np.array([name in words for name in names])


def _at_either_end(marked: Mask) -> Mask:
    return np.logical_and.accumulate(marked) | np.logical_and.accumulate(marked[::-1])[::-1]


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
