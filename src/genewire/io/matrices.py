"""The gene × gene matrix as a file, and back."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.jit import kernel
from genewire.compute.tiles import spans
from genewire.io.tables import Schema, quoted, read_typed
from genewire.model.arrays import Ints, Singles

_DECIMALS = 7
_WIDEST_CELL = len("\t-1.") + _DECIMALS
_CELLS_PER_TASK = 2**18
_TAB, _MINUS, _POINT, _ZERO, _N, _A = b"\t-.0NA"


def write_matrix(matrix: pd.DataFrame, path: Path, engine: Engine) -> Schema:
    """A float32 matrix with entries in [−1, 1], as ``.npy`` or else as labelled text."""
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


def _rows_as_text(shared: tuple[Singles, list[bytes]], rows: slice) -> bytes:
    values, labels = np.ascontiguousarray(shared[0][rows]), shared[1][rows]
    text = np.empty((len(values), values.shape[1] * _WIDEST_CELL), np.uint8)
    lengths = np.empty(len(values), np.int64)
    _format_cells(values, text, lengths)
    lines = zip(labels, text, lengths, strict=True)
    return b"".join(part for label, line, end in lines for part in (label, line[:end].data, b"\n"))


@kernel
def _format_cells(values: Singles, text: NDArray[np.uint8], lengths: Ints) -> None:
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
