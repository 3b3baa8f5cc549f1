"""Containers that keep their columns' types: AnnData, its HDF5 files, and Parquet."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genewire.model.errors import GenewireError
from genewire.model.expression import AnyExpression
from genewire.model.record import Journal
from genewire.model.wording import a_few
from genewire.reading.cells import as_text
from genewire.reading.files import check_cells, check_memory, reporting_faults
from genewire.reading.labelled import labelled_matrix
from genewire.reading.options import ReadOptions
from genewire.reading.table import Table, table_of_frame

if TYPE_CHECKING:
    from anndata import AnnData

PARQUET_SUFFIXES = (".parquet", ".pq")


@contextmanager
def open_hdf5(path: Path) -> Iterator[Any]:
    """The file, once it is known that its contents fit in memory."""
    if find_spec("anndata") is None:
        raise GenewireError(f"To read {path}, first run: pip install anndata")
    import h5py

    with reporting_faults(path, KeyError), path.open("rb") as stream, h5py.File(stream) as file:
        sizes: list[int] = []
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
        check_memory(sum(sizes), str(path))
        yield file


def is_anndata(source: object) -> bool:
    return hasattr(source, "var_names") and hasattr(source, "layers")


def read_h5ad(path: Path, options: ReadOptions, journal: Journal) -> AnyExpression:
    with open_hdf5(path) as file:
        if "obs" not in file or "var" not in file:
            raise GenewireError(f"{path} holds no AnnData. Save it with write_h5ad.")
    import anndata

    with reporting_faults(path, KeyError, ValueError), warnings.catch_warnings(action="ignore"):
        data = anndata.read_h5ad(path)
    return read_anndata(data, str(path), options, journal)


def read_anndata(
    data: AnnData, source: str, options: ReadOptions, journal: Journal
) -> AnyExpression:
    layer = _choose_layer(data, source, options.layer, journal)
    is_layer = layer in data.layers
    holder = data.raw if layer == "raw" and not is_layer else data
    values: Any = data.layers[layer] if is_layer else holder.X
    if hasattr(values, "to_memory"):
        values = values.to_memory()
    genes, samples = as_text(holder.var), as_text(data.obs)
    if options.genes_in == "rows":
        return labelled_matrix(values, samples, genes, source, journal, "rows", "as given")
    return labelled_matrix(values, genes, samples, source, journal, "columns", "it is an AnnData")


def _choose_layer(data: AnnData, source: str, given: str | None, journal: Journal) -> str:
    layers = ["X"] * (data.X is not None) + list(data.layers) + ["raw"] * (data.raw is not None)
    if not layers:
        raise GenewireError(f"{source} holds no expression values: it has no X and no layers.")
    layer = given or ("X" if len(layers) > 1 else layers[0])
    if layer not in layers:
        raise GenewireError(f"{source} has no {layer!r}. Give --layer one of: {a_few(layers, 12)}.")
    others = a_few([other for other in layers if other != layer])
    if others or given:
        message = f"Read the values in {layer!r}{others and ', and not in '}{others}."
        journal.decide("layer", layer, message, "--layer")
    return layer


def read_parquet(path: Path) -> Table:
    from pyarrow import ArrowException, parquet

    with reporting_faults(path, ArrowException), path.open("rb") as stream:
        file = parquet.ParquetFile(stream)
        check_cells(file.metadata.num_rows * file.metadata.num_columns, str(path))
        return table_of_frame(file.read().to_pandas(), str(path))
