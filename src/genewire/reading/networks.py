"""From an edge list or a matrix, as a file or in memory, to a `NetworkTable`."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.reading.cells import is_mostly_text, is_number, is_whole_number
from genewire.reading.edge_lists import HEADER_WORDS, Cells, names_both_genes, read_edges
from genewire.reading.rows import has_header, read_cells, read_frame
from genewire.reading.vocabulary import TOTALS

if TYPE_CHECKING:
    from scipy.sparse import sparray, spmatrix

NetworkSource: TypeAlias = "str | PathLike[str] | pd.DataFrame | NDArray[Any] | sparray | spmatrix"

_ROWS_TO_JUDGE_BY = 200


@dataclass(frozen=True, eq=False)
class NetworkTable:
    """A network as it was given: with its direction, self-loops, repeats and zero weights.

    Attributes
    ----------
    edges
        In the order given: source, target and weight, which is 1 if there is none; sign and
        directed where the list has them.
        Of a matrix, the entries that are neither zero nor missing, with the genes as categories.
    genes
        Every gene that is named. Those of a matrix without names are G1, G2 and so on.
    rows, columns
        Of a matrix, its sources and targets; None for an edge list. The sources are the rows, or
        the shorter side if the matrix is not square.
    """

    edges: pd.DataFrame
    genes: pd.Index[str]
    source: str
    rows: pd.Index[str] | None = None
    columns: pd.Index[str] | None = None


def read_network(
    source: NetworkSource, journal: Journal, known_genes: Collection[str] = ()
) -> NetworkTable:
    """Read any source. Where a file has several identifiers, `known_genes` choose among them."""
    if isinstance(source, str | PathLike):
        return _of_file(Path(source), journal, known_genes)
    if isinstance(source, pd.DataFrame):
        return _of_frame(source, "the DataFrame", journal, known_genes)
    if hasattr(source, "tocoo"):
        return _of_matrix(source.tocoo(), None, None, "the sparse matrix", journal)
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return _of_frame(pd.DataFrame(source), "the array", journal, known_genes)
    raise GenewireError(
        "A network must be a path, a DataFrame, a two-dimensional array or a sparse matrix, "
        f"not {type(source).__name__}."
    )


def _of_file(path: Path, journal: Journal, known_genes: Collection[str]) -> NetworkTable:
    def read(header: bool | None) -> Cells:
        frame = read_frame(path, HEADER_WORDS, header)
        return Cells.of(frame, has_header(frame), str(path))

    cells = _sif_cells(path) if ".sif" in map(str.lower, path.suffixes) else read(None)
    if cells.body.empty or cells.body.shape[1] < 2:
        raise GenewireError(
            f"{path}: found no edges. Give two genes on each line, or a matrix, separated by "
            "tabs, commas, semicolons or spaces."
        )
    if names_both_genes(cells.header or []) or not _is_matrix(cells.body):
        if cells.header and cells.body[[0, 1]].isin(cells.header[:2]).any(axis=None):
            cells = read(False)  # the genes have names such as gene1 and gene2
        return _of_edges(cells, journal, known_genes)
    cells = cells._replace(body=cells.body[[name not in TOTALS for name in cells.body[0]]])
    corners = cells.body.iloc[0, [0, -1]]
    if cells.header is None and corners.eq("").sum() == 1:  # the genes are numbered
        cells = read(True)
    header, body = cells.header, cells.body
    if header is None:
        return _of_matrix(cells.numbers(slice(None)), None, None, cells.source, journal)
    if header[0] and len(header) == len(body) and all(map(is_number, body[0])):
        return _of_matrix(cells.numbers(slice(None)), header, header, cells.source, journal)
    return _of_matrix(cells.numbers(slice(1, None)), body[0], header[1:], cells.source, journal)


def _sif_cells(path: Path) -> Cells:
    """Cytoscape's format: a source, the type of interaction, and any number of targets."""
    cells = read_cells(path)
    pairs = cells.melt([0], list(cells.columns[2:]), ignore_index=False).sort_index(kind="stable")
    return Cells.of(pairs.loc[pairs["value"] != "", [0, "value"]], False, str(path))


def _is_matrix(body: pd.DataFrame) -> bool:
    """An edge list's second column holds names, or whole numbers that serve as names."""
    height, width = body.shape
    first, second = (body[column].head(_ROWS_TO_JUDGE_BY).tolist() for column in (0, 1))
    if width < 3 or is_mostly_text(second):
        return False
    numbered = all(map(is_whole_number, first + second))
    square = height <= width <= height + 1
    return not numbered or (square and (width > 3 or set(second) <= {"0", "1"}))


def _of_frame(
    frame: pd.DataFrame, source: str, journal: Journal, known_genes: Collection[str]
) -> NetworkTable:
    named = not isinstance(frame.columns, pd.RangeIndex)
    cells = Cells.of(frame.set_axis(range(1, len(frame) + 1)), named, source, "row")
    header, body = cells.header, cells.body
    has_labels = frame.index.dtype.kind not in "iu"
    numeric = [dtype.kind in "biuf" for dtype in frame.dtypes]
    if len(numeric) < 2:
        raise GenewireError(f"{source}: a network needs at least two columns, source and target.")
    if not names_both_genes(header or []) and all(numeric[1:]):
        if header and not numeric[0] and len(header) > 2:
            return _of_matrix(cells.numbers(slice(1, None)), body[0], header[1:], source, journal)
        if numeric[0] and (has_labels or frame.shape[0] == frame.shape[1]):
            labels = frame.index if has_labels else header
            return _of_matrix(cells.numbers(slice(None)), labels, header or labels, source, journal)
    if all(numeric) and len(numeric) > 3 and not names_both_genes(header or []):
        labels = frame.index if header else None
        return _of_matrix(cells.numbers(slice(None)), labels, header, source, journal)
    return _of_edges(cells, journal, known_genes)


def _of_edges(cells: Cells, journal: Journal, known_genes: Collection[str]) -> NetworkTable:
    edges = read_edges(cells, journal, known_genes)
    weighted = "weight" in edges
    if not weighted:
        edges.insert(2, "weight", 1.0)
    genes = pd.Index(pd.concat([edges["source"], edges["target"]]).unique())
    message = (
        f"Read {cells.source} as a list of {counted(len(edges), 'pair')} among "
        f"{counted(len(genes), 'gene')}, {'with' if weighted else 'without'} weights."
    )
    journal.decide("network_layout", "edges", message)
    return NetworkTable(edges, genes, cells.source)


def _of_matrix(
    values: Any,
    row_names: Collection[object] | None,
    column_names: Collection[object] | None,
    source: str,
    journal: Journal,
) -> NetworkTable:
    """`values` is an array, or a sparse matrix in coordinate form."""
    labelled, (height, width) = row_names is not None, values.shape
    if not labelled and height != width:
        raise GenewireError(
            f"{source}: a matrix without names must be square, not {height:,} × {width:,}. Name "
            "its rows and columns, or give an edge list."
        )
    rows, columns = _names(row_names, height, source), _names(column_names, width, source)
    message = f"Read {source} as a {height:,} × {width:,} matrix."
    if width < height:
        values, rows, columns = values.T, columns, rows
        message += " Its columns, being fewer, are the sources."
    journal.decide("network_layout", "matrix", message)
    genes = rows.append(columns).unique()
    sources, targets, weights = _entries(values, genes.get_indexer(columns).astype(np.int32))
    if np.isinf(weights).any():
        raise GenewireError(f"{source}: the matrix has an infinite entry. Give finite weights.")
    ends = (pd.Categorical.from_codes(codes, genes) for codes in (sources, targets))
    table = pd.DataFrame(
        {"source": next(ends), "target": next(ends), "weight": weights}, copy=False
    )
    return NetworkTable(table, genes, source, rows, columns)


def _entries(values: Any, codes: NDArray[np.int32]) -> tuple[NDArray[Any], ...]:
    """Row by row, the row, the column's code and the value of what is neither 0 nor missing."""
    if isinstance(values, np.ndarray):
        parts = np.broadcast_arrays(np.arange(len(values), dtype=np.int32)[:, None], codes, values)
    else:
        entries = values.astype(float).tocsr().tocoo()  # sums repeats, and orders by row
        parts = (entries.row, codes[entries.col], entries.data)
    kept = (parts[2] > 0) | (parts[2] < 0)
    return tuple(part[kept] for part in parts)


def _names(given: Collection[object] | None, count: int, source: str) -> pd.Index[str]:
    names = pd.Index([f"G{n + 1}" for n in range(count)] if given is None else [*map(str, given)])
    if names.has_duplicates:
        raise GenewireError(
            f"{source}: read as a matrix, but {a_few(names[names.duplicated()].unique())} occurs "
            "twice. Name each gene once or, for an edge list, call the columns source and target."
        )
    return names
