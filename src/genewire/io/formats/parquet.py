"""Parquet files."""

from pathlib import Path

from genewire.io.limits import check_memory
from genewire.io.table import Table, table_of_frame
from genewire.io.text import reporting_faults

SUFFIXES = (".parquet", ".pq")

_BYTES_PER_CELL = 24


def read_parquet(path: Path) -> Table:
    from pyarrow import ArrowException, parquet

    with reporting_faults(path, ArrowException), path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        cells = file.metadata.num_rows * file.metadata.num_columns
        check_memory(_BYTES_PER_CELL * cells, str(path))
        return table_of_frame(file.read().to_pandas(), str(path))
