"""From an edge list or a matrix, as a file, in memory or in a result, to a `NetworkTable`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from genewire.model.arrays import Floats
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.model.results.base import Result
from genewire.reading.cells import (
    as_text,
    is_mostly_text,
    is_number,
    is_whole_number,
    numbers_in,
    text_of,
)
from genewire.reading.rows import column_called, has_header, read_cells, read_frame
from genewire.reading.vocabulary import GENE_LABEL, TOTALS, ColumnNames
from genewire.store.saving import load, saved_table

if TYPE_CHECKING:
    from scipy.sparse import sparray, spmatrix

_NODE = r"(genes?|nodes?|proteins?|interactor|partner|vertex|orf|symbol|name|id)"
_FROM = rf"(source|from|regulator|regulatory|tf|transcriptionfactor|bait){_NODE}*|{_NODE}+(1|a)"
_TO = rf"(target|to|regulated|prey){_NODE}*|{_NODE}+(2|b)"
_SOURCE, _TARGET = ColumnNames(f"{_FROM}|var1"), ColumnNames(f"{_TO}|var2")
HEADER_WORDS = ColumnNames(rf"{_FROM}|{_TO}|{_NODE}+|(v|var|col|column)1|.+interactor(a|b)")
_WEIGHT = ColumnNames(
    r"""(edge|combined|interaction)?(weights?|scores?)|importance|confidence|strength|value|mor
        |r|cor|corr|correlation"""
)
_SIGN, _DIRECTED = ColumnNames("sign"), ColumnNames("directed")
_STRING_SCORE, _STRING_SCALE = ColumnNames("combinedscore"), 1000
_BIOGRID_IDS = ("officialsymbol", "systematicname", "entrezgene")

type NetworkSource = str | PathLike[str] | pd.DataFrame | NDArray[Any] | sparray | spmatrix

type GivenEdges = NetworkSource | Result

_ROWS_TO_JUDGE_BY = 200
_NETWORK_TABLES = ("edges", "true_edges", "matrix")


class Cells(NamedTuple):
    """A network's cells. `body` is indexed by line or row number, and its columns count from 0."""

    header: list[str] | None
    body: pd.DataFrame
    source: str
    unit: str = "line"

    @classmethod
    def of(cls, frame: pd.DataFrame, has_header: bool, source: str, unit: str = "line") -> Self:
        header = list(map(str, frame.columns)) if has_header else None
        return cls(header, frame.set_axis(range(frame.shape[1]), axis=1), source, unit)

    def column(self, label: ColumnNames) -> int | None:
        return column_called(label, self.header or [])

    def place(self, row: int) -> str:
        return f"{self.source}, {self.unit} {self.body.index[row]}"

    def numbers(self, columns: slice) -> Floats:
        """These columns as numbers, with either decimal mark; NaN where a cell is empty."""
        cells = self.body.iloc[:, columns]
        try:
            return cells.to_numpy(float)
        except TypeError, ValueError:
            flat = numbers_in(pd.Series(cells.to_numpy().ravel()))
        values, is_text = flat[0].reshape(cells.shape), flat[1].reshape(cells.shape)
        if is_text.any():
            row, column = np.argwhere(is_text)[0]
            raise GenewireError(
                f"{self.place(row)}: {cells.iat[row, column]!r} is not a number. Give the network "
                "as source, target and an optional weight, or as a matrix of numbers."
            )
        return values


def names_both_genes(row: list[str]) -> bool:
    """Whether this is the header of an edge list."""
    return _named_ends(row) is not None or _is_biogrid(row)


def read_edges(cells: Cells, journal: Journal, known_genes: Collection[str]) -> pd.DataFrame:
    """Source and target, then those of weight, sign and directed that the list has."""
    if _is_biogrid(cells.header or []):
        return _biogrid_edges(cells, journal, known_genes)
    first = int(cells.header is not None and cells.header[0] == "" and len(cells.header) > 2)
    ends = _named_ends(cells.header or []) or (first, first + 1)
    edges = _ends(cells, *ends)
    weight = cells.column(_WEIGHT)
    if weight is None and (cells.header is None or len(cells.header) == max(ends) + 2):
        weight = _numbers_after(max(ends), cells)
    if weight is not None:
        edges["weight"] = _weights(cells, weight)
    if (sign := cells.column(_SIGN)) is not None:
        negative = cells.body[sign].astype(str).str.startswith(("-", "−")).to_numpy()
        edges["sign"] = np.where(negative, -1, 1)
    if (directed := cells.column(_DIRECTED)) is not None:
        said = cells.body[directed].astype(str).str.lower()
        edges["directed"] = said.isin(["true", "t", "yes", "1"]).to_numpy()
    return edges


def _named_ends(header: list[str]) -> tuple[int, int] | None:
    source, target = column_called(_SOURCE, header), column_called(_TARGET, header)
    if source is not None and target is None:  # as in "TF, gene"
        others = (c for c, name in enumerate(header) if c != source and name in GENE_LABEL)
        target = next(others, None)
    return None if source is None or target is None else (source, target)


def _ends(cells: Cells, source: int, target: int) -> pd.DataFrame:
    ends = as_text(cells.body[[source, target]])
    blank = (ends.to_numpy() == "").any(axis=1)
    if blank.any():
        raise GenewireError(
            f"{cells.place(int(blank.argmax()))}: a gene is missing. Give each edge two genes."
        )
    return ends.astype(str).set_axis(["source", "target"], axis=1).reset_index(drop=True)


def _numbers_after(column: int, cells: Cells) -> int | None:
    if column + 1 == cells.body.shape[1]:
        return None
    some = text_of(cells.body[column + 1].head(1000)).tolist()
    return column + 1 if any(some) and not is_mostly_text(some) else None


def _weights(cells: Cells, column: int) -> Floats:
    weights = cells.numbers(slice(column, column + 1))[:, 0]
    if not (finite := np.isfinite(weights)).all():
        raise GenewireError(
            f"{cells.place(int(finite.argmin()))}: the weight is missing or infinite. Give every "
            "edge a weight, or none."
        )
    in_thousandths = cells.column(_STRING_SCORE) == column and weights.max(initial=0) > 1
    return weights / _STRING_SCALE if in_thousandths else weights


def _is_biogrid(header: list[str]) -> bool:
    return column_called(ColumnNames("officialsymbolinteractora"), header) is not None


def _biogrid_edges(cells: Cells, journal: Journal, known_genes: Collection[str]) -> pd.DataFrame:
    """The physical interactions within the main organism, under the identifiers that fit best."""
    body = cells.body
    if (kind := cells.column(ColumnNames("experimentalsystemtype"))) is not None:
        physical = body[kind].str.lower() == "physical"
        body = body[physical] if physical.any() else body
    if organisms := _interactors(cells, "organism(id)?"):
        body = body[body[organisms].eq(body[organisms[0]].mode()[0]).all(axis=1)]
    known = {gene.casefold() for gene in known_genes}
    ends = max(
        filter(None, (_interactors(cells, name) for name in _BIOGRID_IDS)),
        key=lambda pair: len(known.intersection(body[pair[0]].astype(str).str.casefold())),
    )
    body = body[body[ends].ne("-").all(axis=1)]
    message = (
        f"Kept {len(body):,} of {counted(len(cells.body), 'BioGRID record')}: those within the "
        "main organism, and only physical ones if there are any. For others, give two columns."
    )
    journal.decide("biogrid", len(body), message)
    return _ends(cells._replace(body=body), *ends)


def _interactors(cells: Cells, name: str) -> list[int]:
    """The two columns of this name, or none."""
    first, second = (cells.column(ColumnNames(f"{name}interactor{side}")) for side in "ab")
    return [] if first is None or second is None else [first, second]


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


def network_of(
    source: GivenEdges, journal: Journal, known_genes: Collection[str] = ()
) -> NetworkTable:
    """An edge list, a matrix, or a result that holds one, saved or not."""
    table = None
    if isinstance(source, Result):
        table = _network_in(source, "This result")
    elif isinstance(source, str | PathLike):
        path = Path(source)
        table = _network_in(load(path), str(path)) if path.is_dir() else saved_table(path)
    if table is None:
        return read_network(cast(NetworkSource, source), journal, known_genes)
    network = read_network(table, Journal(), known_genes)
    return replace(network, source="the result" if isinstance(source, Result) else str(source))


def _network_in(result: Result, called: str) -> pd.DataFrame:
    for name in _NETWORK_TABLES:
        if name in result.tables:
            return result.tables[name]
    raise GenewireError(f"{called} has no edges. Give the result of run or infer.")
