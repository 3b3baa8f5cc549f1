"""Whether a table's genes are in its rows or in its columns: by evidence, or not at all."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from genewire.model.errors import GenewireError
from genewire.reading.vocabulary import (
    GENE_LABEL,
    SAMPLE_LABEL,
    look_like_genes,
    look_like_samples,
    loosely,
    names_labels,
)

_LOPSIDED = 4
"""How many times longer one axis must be than the other for the shape to count as evidence."""

_ANNOTATION_REACH = 2
_FEWEST_GENES_BY_SHAPE = 500
_MANY_SAMPLES = 1000


class Axes(NamedTuple):
    """A table's labels, empty where it has none, and its numbers of rows and columns."""

    corner: str
    rows: Sequence[str]
    columns: Sequence[str]
    shape: tuple[int, int]


class Orientation(NamedTuple):
    """Where the genes are, and the evidence for it."""

    genes_in: str
    reason: str


class Known(NamedTuple):
    """Names from the user's other files, such as regulators and the sample table."""

    genes: Collection[str] = ()
    samples: Collection[str] = ()


def find_orientation(axes: Axes, known: Known, source: str) -> Orientation:
    """Known names settle it. Else the labels must agree; the shape counts only after them."""
    if by_known_names := _by_known_genes(axes, known.genes) or _by_known_samples(
        axes, known.samples
    ):
        return by_known_names
    by_name, by_shape = _by_column_name(axes), _by_shape(axes)
    clues = [clue for clue in (by_name, _by_identifiers(axes), _by_bare_axis(axes)) if clue]
    if by_shape and (not clues or (not by_name and _outweighs(axes, clues))):
        clues.append(by_shape)
    if len({clue.genes_in for clue in clues}) == 1:
        return clues[0]
    doubts = ", but ".join(f"{reason} (genes in {where})" for where, reason in clues)
    raise GenewireError(
        f"{source}: cannot tell whether the genes are the {axes.shape[0]:,} rows or the "
        f"{axes.shape[1]:,} columns{': ' + doubts if doubts else ''}. "
        "Give --genes-in rows or --genes-in columns."
    )


def _where(in_rows: bool, in_columns: bool, reason: str) -> Orientation | None:
    return None if in_rows == in_columns else Orientation("rows" if in_rows else "columns", reason)


def _by_known_genes(axes: Axes, known_genes: Collection[str]) -> Orientation | None:
    wanted = {name.casefold() for name in known_genes}
    in_rows, in_columns = (
        len(wanted.intersection(map(str.casefold, labels))) for labels in (axes.rows, axes.columns)
    )
    return _where(in_rows > 2 * in_columns, in_columns > 2 * in_rows, "the listed genes are there")


def _by_known_samples(axes: Axes, known_samples: Collection[str]) -> Orientation | None:
    """Half of an axis must match, or half of the list in names that are more than numbers."""
    wanted = set(map(loosely, known_samples))

    def are_listed(labels: Sequence[str]) -> bool:
        found = wanted.intersection(map(loosely, labels)) if wanted else set()
        named = sum(not name.isdecimal() for name in found)
        return 2 * len(found) > len(labels) or 2 * named > len(wanted)

    in_rows, in_columns = are_listed(axes.rows), are_listed(axes.columns)
    return _where(in_columns, in_rows, "the listed samples are on the other axis")


def _by_column_name(axes: Axes) -> Orientation | None:
    """By the name above the row labels or, failing that, of an annotation column beside them."""
    name = axes.corner
    if name in SAMPLE_LABEL and look_like_samples(axes.columns) and look_like_genes(axes.rows):
        return None  # it names the header, as in UCSC Xena's files
    if not names_labels(name):
        name = next((name for name in axes.columns[:_ANNOTATION_REACH] if name in GENE_LABEL), "")
    return _where(name in GENE_LABEL, name in SAMPLE_LABEL, f"a column is called {name!r}")


def _by_identifiers(axes: Axes) -> Orientation | None:
    return _where(
        look_like_genes(axes.rows) or look_like_samples(axes.columns),
        look_like_genes(axes.columns) or look_like_samples(axes.rows),
        "the identifiers look that way",
    )


def _by_bare_axis(axes: Axes) -> Orientation | None:
    return _where(bool(axes.rows), bool(axes.columns), "only they have names")


def _by_shape(axes: Axes) -> Orientation | None:
    short, long = sorted(axes.shape)
    lopsided = long >= max(_FEWEST_GENES_BY_SHAPE, _LOPSIDED * short) and short < _MANY_SAMPLES
    if not lopsided or not (axes.rows or axes.columns):
        return None
    return _where(axes.shape[0] == long, axes.shape[1] == long, f"there are {long:,} of them")


def _outweighs(axes: Axes, clues: list[Orientation]) -> bool:
    """Whether the shape may contest the labels: one axis alone is weak against so long another."""
    recognised = [look_like_genes(a) or look_like_samples(a) for a in (axes.rows, axes.columns)]
    return len(clues) == 1 and not all(recognised) and max(axes.shape) >= _MANY_SAMPLES
