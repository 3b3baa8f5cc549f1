"""Parquet files."""

from pathlib import Path

from genewire.io.limits import check_cells
from genewire.io.table import Table, table_of_frame
from genewire.io.text import reporting_faults

SUFFIXES = (".parquet", ".pq")


def read_parquet(path: Path) -> Table:
    from pyarrow import ArrowException, parquet

    with reporting_faults(path, ArrowException), path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        check_cells(file.metadata.num_rows * file.metadata.num_columns, str(path))
        return table_of_frame(file.read().to_pandas(), str(path))
