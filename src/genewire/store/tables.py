"""A result's tables as files, and the schemas by which they load back exactly."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import spans
from genewire.model.arrays import Floats32, Ints

type Schema = dict[str, Any]

_MISSING = "NA"
_CELLS_PER_BATCH, _FEWEST_ROWS = 2**20, 256
_BLOCK_BYTES = 2**24
"""Arrow reads in blocks, and a block must hold at least one row."""

_DECIMALS, _LARGEST_CELL = 7, 9.9
_WIDEST_CELL = len("\t-1.") + _DECIMALS
_CELLS_PER_TASK = 2**18
_TAB, _MINUS, _POINT, _ZERO, _N, _A = b"\t-.0NA"


def write_table(table: pd.DataFrame, path: Path) -> Schema:
    """With the index first, if it has a name. A number gets just the digits that identify it."""
    levels = table.index.nlevels if any(table.index.names) else 0
    flat = table.reset_index(allow_duplicates=True) if levels else table
    columns = [column for _, column in flat.items()]
    schemas = [_schema(column) for column in columns]
    with path.open("wb") as file:
        header = quoted(pa.array(map(str, flat.columns), pa.string()))
        file.write("\t".join(header.to_pylist()).encode() + b"\n")
        for rows in spans(len(flat), max(_FEWEST_ROWS, _CELLS_PER_BATCH // max(1, len(columns)))):
            cells = [
                _as_text(column.iloc[rows], schema)
                for column, schema in zip(columns, schemas, strict=True)
            ]
            lines = pc.binary_join_element_wise(*cells, "\t")
            text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")
            file.writelines([text[0].as_buffer(), b"\n"])
    return {"index_columns": levels, "columns_name": table.columns.name, "columns": schemas}


def read_table(path: Path, schema: Schema) -> pd.DataFrame:
    """The table that `write_table` was given."""
    schemas, levels = schema["columns"], schema["index_columns"]
    if not schemas:
        return pd.DataFrame()
    cells = read_typed(path, [_arrow_type(column["dtype"]) for column in schemas])
    columns = [_restored(*pair) for pair in zip(cells.columns, schemas, strict=True)]
    table = pd.DataFrame(dict(enumerate(columns[levels:])), pd.RangeIndex(len(cells)))
    names = [column.name for column in columns[levels:]]
    table.columns = pd.Index(names, name=schema["columns_name"])
    if levels:
        index = columns[:levels]
        table.index = pd.Index(index[0]) if levels == 1 else pd.MultiIndex.from_arrays(index)
    return table


def read_typed(path: Path, types: list[Any]) -> Any:
    """The cells under a file's header, as an Arrow table with these column types."""
    names = [str(position) for position in range(len(types))]
    return csv.read_csv(
        pa.OSFile(str(path)),
        csv.ReadOptions(column_names=names, skip_rows_after_names=1, block_size=_BLOCK_BYTES),
        csv.ParseOptions(delimiter="\t", newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)),
            null_values=[_MISSING],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )


def quoted(texts: Any, pattern: str = r'[\t\r\n"]') -> Any:
    """An Arrow array of strings, with those that match `pattern` in quotes."""
    needs_quotes = pc.match_substring_regex(texts, pattern)
    if not pc.any(needs_quotes).as_py():
        return texts
    escaped = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(needs_quotes, escaped, texts)


def _arrow_type(dtype: str) -> Any:
    name = dtype.lower().removesuffix("ean")  # pandas' nullable types: Int64, boolean
    is_number = name.rstrip("0123456789") in ("bool", "int", "uint", "float")
    return pa.type_for_alias(name) if is_number else pa.string()


def _schema(column: pd.Series) -> Schema:
    schema: Schema = {"name": column.name, "dtype": str(column.dtype)}
    if _arrow_type(schema["dtype"]) != pa.string():
        return schema
    if column.hasnans:
        schema["gaps"] = True
    if isinstance(column.dtype, pd.CategoricalDtype):
        schema |= {"categories": column.cat.categories.tolist(), "ordered": column.cat.ordered}
    elif column.dtype == object and pd.api.types.infer_dtype(column) != "string":
        # Such as the 0 among modules' names, or truth values beside NaN.
        schema["not_text"] = [v for v in column.dropna().unique() if not isinstance(v, str)]
    return schema


def _as_text(column: pd.Series, schema: Schema) -> Any:
    kind = _arrow_type(schema["dtype"])
    if "categories" in schema or "not_text" in schema:
        column = column.astype(object).map(str, na_action="ignore")
    values = pa.array(column, from_pandas=True)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    texts = pc.if_else(values, "True", "False") if kind == pa.bool_() else values.cast(pa.string())
    if kind == pa.string():  # beside missing values, the name NA is told apart by its quotes
        texts = quoted(texts, rf'[\t\r\n"]|^{_MISSING}$') if "gaps" in schema else quoted(texts)
    return texts.fill_null(_MISSING)


def _restored(cells: Any, schema: Schema) -> pd.Series:
    if cells.type == pa.string() and "gaps" not in schema:
        cells = cells.fill_null(_MISSING)
    column: pd.Series = cells.to_pandas().rename(schema["name"])
    if "categories" in schema:
        codes = pd.Index(map(str, schema["categories"])).get_indexer(pd.Index(column))
        values = pd.Categorical.from_codes(codes, schema["categories"], schema["ordered"])
        return pd.Series(values, name=column.name)
    if "not_text" in schema:
        known = {str(value): value for value in schema["not_text"]}
        column = pd.Series([known.get(t, t) for t in column], dtype=object, name=column.name)
    return column.astype(schema["dtype"])


def write_matrix(matrix: pd.DataFrame, path: Path, engine: Engine) -> Schema:
    """A float32 matrix, as ``.npy`` or else as labelled text.

    The text has one digit before the point, which holds any correlation and any information.
    """
    values, genes = matrix.to_numpy(), matrix.index.tolist()
    with path.open("wb") as file:
        if path.suffix.lower() == ".npy":
            np.save(file, values)
        else:
            labels = [label.encode() for label in quoted(pa.array(genes)).to_pylist()]
            file.write(b"\t".join([b"gene", *labels]) + b"\n")
            parts = spans(len(values), max(1, _CELLS_PER_TASK // len(values)))
            texts = engine.map(_rows_as_text, (values, labels), parts, local=True)
            for _, text in engine.track(texts, len(parts), "Writing"):
                file.write(text)
    return {"genes": genes, "axis_names": [matrix.index.name, matrix.columns.name]}


def read_matrix(path: Path, schema: Schema) -> pd.DataFrame:
    """The matrix that `write_matrix` was given; from text, to seven decimals."""
    genes = schema["genes"]
    if path.suffix.lower() == ".npy":
        values = np.load(path)
    else:
        cells = read_typed(path, [pa.string(), *[pa.float32()] * len(genes)])
        values = cells.remove_column(0).to_pandas().to_numpy()
    rows, columns = (pd.Index(genes, name=name) for name in schema["axis_names"])
    return pd.DataFrame(values, rows, columns, copy=False)


def _rows_as_text(shared: tuple[Floats32, list[bytes]], rows: slice) -> bytes:
    values, labels = np.ascontiguousarray(shared[0][rows]), shared[1][rows]
    assert not (np.abs(values) > _LARGEST_CELL).any()
    text = np.empty((len(values), values.shape[1] * _WIDEST_CELL), np.uint8)
    lengths = np.empty(len(values), np.int64)
    _format_cells(values, text, lengths)
    lines = zip(labels, text, lengths, strict=True)
    return b"".join(part for label, line, end in lines for part in (label, line[:end].data, b"\n"))


@kernel
def _format_cells(values: Floats32, text: NDArray[np.uint8], lengths: Ints) -> None:
    """Fixed-point formatting: for n² numbers, general formatting takes longer than the measure."""
    ten = np.uint64(10)
    for i in range(len(values)):
        line, end = text[i], 0
        for value in values[i]:
            line[end] = _TAB
            if np.isnan(value):
                line[end + 1], line[end + 2] = _N, _A
                end += 3
                continue
            line[end + 1] = _MINUS
            end += 1 + (value < 0)
            digits = np.uint64(abs(np.float64(value)) * 10**_DECIMALS + 0.5)
            for place in range(_DECIMALS + 1, 1, -1):
                line[end + place] = _ZERO + digits % ten
                digits //= ten
            line[end], line[end + 1] = _ZERO + digits, _POINT
            end += _DECIMALS + 2
        lengths[i] = end
