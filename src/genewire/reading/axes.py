"""What a table's rows and columns are: genes, samples or annotation. By evidence, or not at all."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.arrays import Floats, Mask
from genewire.model.messages import GenewireError, Journal, a_few
from genewire.reading.table import ValueBlock
from genewire.reading.vocabulary import (
    ANY_GENE_ANNOTATION,
    DERIVED,
    GENE_LABEL,
    LIKELY_GENE_ANNOTATION,
    SAMPLE_ANNOTATION,
    SAMPLE_LABEL,
    TOTALS,
    WHOLE_GENE_ANNOTATION,
    ColumnNames,
    look_like_genes,
    look_like_samples,
    loosely,
    names_labels,
    stem,
)

_LOPSIDED = 4
"""How many times longer one axis must be than the other for the shape to count as evidence."""

_ANNOTATION_REACH = 2
_FEWEST_GENES_BY_SHAPE = 500
_MANY_SAMPLES = 1000

_FEWEST_ROWS = 20
_MOST_ROWS = 2000
_FEWEST_PEERS = 3

_AGREEMENT = 0.7
"""The rank correlation with the median sample from which samples are said to agree."""

_CHANCE = 0.2

_MOSTLY = 0.8
_FEWEST_SAMPLES = 4
_REACH = 20
"""How far from either end of the table annotation in numbers is looked for."""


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


class Resemblance(NamedTuple):
    """For each column, whether it is clearly a sample, and whether it is clearly none."""

    alike: Mask
    unlike: Mask


def compare_columns(values: Floats, labels: list[str], tested: Mask, samples: Mask) -> Resemblance:
    """Compare the `tested` columns with the `samples`, on rows spread evenly by label.

    A sample follows the others in which genes are high or, if it is of another kind, still has
    their distribution. A gene's length or score does neither. Nor does a failed library, but
    that shows in its many zeros.
    """
    alike, unlike = np.zeros((2, len(tested)), bool)
    if len(values) < _FEWEST_ROWS or samples.sum() < _FEWEST_PEERS or not tested.any():
        return Resemblance(alike, unlike)
    order = np.argsort(np.array(labels, object)) if labels else np.arange(len(values))
    rows = order[:: -(-len(values) // _MOST_ROWS)]
    some = np.flatnonzero(samples)[:: -(-int(samples.sum()) // 50)]
    peers, columns = (pd.DataFrame(values[np.ix_(rows, c)]) for c in (some, np.flatnonzero(tested)))
    distinct = columns.nunique().to_numpy()
    is_shallow = ((columns == 0).mean().to_numpy() > 1 / 3) & (distinct > 10)

    profile = peers.rank(pct=True).median(axis=1)
    usual, own = np.median(_agreement(peers, profile)), _agreement(columns, profile)
    usual_distance, distance = np.median(_distance(peers, peers)), _distance(columns, peers)
    alike[tested] = (usual >= _AGREEMENT) & (own > 0.9 * usual)
    follows = own > max(0.6 * usual, _CHANCE)
    apart = distance > max(0.25 if usual >= _AGREEMENT else 0.4, 3 * usual_distance)
    unlike[tested] = apart & ~follows & ~is_shallow & (distinct > 1)
    return Resemblance(alike, unlike)


def _agreement(columns: pd.DataFrame, profile: pd.Series) -> Floats:
    """The correlation of each column's ranks with the profile; NaN counts as the middle."""
    ranks = np.column_stack([profile, columns.rank(pct=True)])
    centred = np.nan_to_num(ranks - pd.DataFrame(ranks).mean().to_numpy())
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    return np.asarray(unit[:, 0] @ unit[:, 1:])


def _distance(columns: pd.DataFrame, peers: pd.DataFrame) -> Floats:
    """How far each column's distribution function gets from the peers' median one."""
    pooled = peers.to_numpy()[np.isfinite(peers.to_numpy())]
    points = np.quantile(pooled, np.linspace(0, 1, 41)) if pooled.size else np.zeros(1)

    def shares(frame: pd.DataFrame) -> Floats:
        below = (frame.to_numpy() <= points[:, None, None]).sum(axis=1)
        return np.asarray(below / np.maximum(frame.count().to_numpy(), 1))

    return np.asarray(abs(shares(columns) - np.median(shares(peers), axis=1)[:, None]).max(axis=0))


class _Columns(NamedTuple):
    """What is known of each column. A *series* is of names that differ only in their digits."""

    names: NDArray[np.object_]
    textual: Mask
    unlisted: Mask
    unusual: Mask
    whole: Mask

    def called(self, words: ColumnNames) -> Mask:
        return np.asarray(self.unusual & [name in words for name in self.names])

    def have_series(self, measured: Mask) -> bool:
        return bool((measured & ~self.unusual).sum() >= max(3, measured.sum() / 2))

    def near_an_end(self) -> Mask:
        position = np.arange(len(self.names))
        return np.asarray(np.minimum(position, position[::-1]) < _REACH)


def find_annotation(body: ValueBlock, genes_in: str, known: Known, journal: Journal) -> Mask:
    """Columns of text, with a telling name, or at either end with values that are out of place.

    Only a `DERIVED` name tells in a series, and none in a column that the user's other files name.
    """
    textual, (whole, nonzero) = body.textual_columns(), _whole_and_nonzero(body.values)
    listed = set(known.samples if genes_in == "rows" else known.genes)
    unlisted = np.array([name not in listed for name in body.names])
    unusual = ~_in_series(body.names, textual) & unlisted
    columns = _Columns(np.array(body.names, object), textual, unlisted, unusual, whole)
    annotation = _about_genes(body, columns) if genes_in == "rows" else _about_samples(columns)
    if not annotation.all() and np.mean(~whole[~annotation]) >= _MOSTLY:
        outermost = np.logical_and.accumulate if genes_in == "rows" else _at_either_end
        annotation |= outermost(annotation | (unusual & whole & nonzero))
    if annotation.all() or not body.table.names:
        return annotation
    odd = ~annotation & _at_either_end(annotation | unusual) & columns.near_an_end()
    if genes_in == "rows":
        annotation |= _out_of_place(body, columns, annotation, odd, journal)
    kept = odd & ~annotation
    if (
        kept.any()
        and columns.have_series(~annotation)
        and np.array_equal(unusual & ~annotation, kept)
    ):
        noun, names = "sample" if genes_in == "rows" else "gene", list(columns.names[kept])
        message = f"Read as a {noun}, though named unlike the others: {a_few(names)}."
        journal.warn("odd_columns", names, message, "--annotation")
    return annotation


def _in_series(names: Sequence[str], textual: Mask) -> Mask:
    stems = list(map(stem, names))
    measured = Counter(compress(stems, ~textual))
    has_siblings = np.array([measured[s] for s in stems]) > ~textual
    return np.asarray(has_siblings & np.array(list(map(bool, names))))


def _about_genes(body: ValueBlock, columns: _Columns) -> Mask:
    """A word such as ``Start`` or ``Total`` can also name a sample, which its values then show."""
    certain = (columns.unusual & columns.textual) | columns.called(ANY_GENE_ANNOTATION)
    positional = columns.whole & columns.called(WHOLE_GENE_ANNOTATION | GENE_LABEL)
    likely = columns.called(LIKELY_GENE_ANNOTATION)
    derived = columns.unlisted & [name in DERIVED for name in columns.names]
    if np.sum(~(certain | positional | derived)) >= _FEWEST_SAMPLES:
        certain |= derived
    peers = ~(certain | positional | likely)
    alike = compare_columns(body.values, body.labels, positional | likely, peers).alike
    if columns.have_series(peers):
        certain |= likely
    for column in np.flatnonzero(likely & alike):
        total = np.nansum(body.values[:100, peers], axis=1)
        certain[column] |= np.allclose(body.values[:100, column], total, rtol=0.01)
    return certain | ((positional | likely) & ~alike)


def _about_samples(columns: _Columns) -> Mask:
    """Amid the genes, such a word is one of them: flies have ``rin``.

    Traits stand together, so the numbers that come before a leading column of text are traits too.
    """
    told = columns.called(SAMPLE_ANNOTATION | TOTALS) & columns.near_an_end()
    text = columns.unusual & columns.textual
    leading = text & (np.arange(len(text)) < min(_REACH, len(text) / 4))
    return text | told | (np.logical_or.accumulate(leading[::-1])[::-1] & columns.unusual)


def _out_of_place(
    body: ValueBlock, columns: _Columns, annotation: Mask, odd: Mask, journal: Journal
) -> Mask:
    """Columns of numbers under unknown names. It takes both the name and the values to tell."""
    names, measured = columns.names, ~annotation
    has_series = columns.have_series(measured)
    peers = measured & ~columns.unusual if has_series else measured
    alike, unlike = compare_columns(body.values, body.labels, odd, peers)
    found: Mask = unlike | (odd & ~alike & ~columns.whole & columns.whole[peers].all())
    found &= has_series | _at_either_end(annotation | found)
    if found.any() and not has_series:
        raise GenewireError(
            f"{body.table.source}: cannot tell whether {a_few(names[found])} is a sample: its "
            "values are unlike the others'. If it is not, give --annotation "
            f'"{",".join(names[annotation | found])}"; if it is, --annotation '
            f'"{",".join(names[annotation]) or "none"}".'
        )
    if found.any():
        message = (
            f"Not read as a sample, being unlike them in name and values: {a_few(names[found])}."
        )
        journal.warn("unlike_samples", list(names[found]), message, "--annotation")
    return found


def _whole_and_nonzero(values: Floats) -> tuple[Mask, Mask]:
    """For each column, whether all its values are whole, and whether any is not 0."""
    whole = ~np.any(values[:200] > np.floor(values[:200]), axis=0)
    rest = values if whole.all() else values[:, whole]
    whole[whole] = ~np.any(rest > np.floor(rest), axis=0)
    return whole, np.asarray(np.fmax.reduce(values) > 0) | (np.fmin.reduce(values) < 0)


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
