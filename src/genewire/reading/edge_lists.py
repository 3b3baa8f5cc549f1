"""Edge lists: which columns hold the two genes and the weight."""

from collections.abc import Collection
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats
from genewire.model.errors import GenewireError
from genewire.model.record import Journal
from genewire.model.wording import counted
from genewire.reading.cells import as_text, is_mostly_text, numbers_in, text_of
from genewire.reading.rows import column_called
from genewire.reading.vocabulary import GENE_LABEL, ColumnNames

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
        except (TypeError, ValueError):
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
