"""Formats that keep their columns' types: AnnData, 10x Genomics' matrices, and Parquet."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from xopen import xopen

from genewire.model.arrays import Floats
from genewire.model.expression import AnyExpression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.cells import as_text
from genewire.reading.files import check_cells, check_memory, reporting_faults
from genewire.reading.labelled import labelled_matrix
from genewire.reading.options import ReadOptions
from genewire.reading.rows import read_cells
from genewire.reading.table import Table, table_of_frame

if TYPE_CHECKING:
    from anndata import AnnData

PARQUET_SUFFIXES = (".parquet", ".pq")

_MATRIX = re.compile(r"(?!\._)(.*?)(matrix)?\.mtx(\.gz)?")
_FEATURE_COLUMNS = ["gene_id", "gene_name", "feature_type"]
_BYTES_PER_ENTRY = 48

_BACKGROUND_COUNTS = 10
"""In a raw matrix, most barcodes have fewer counts than this."""

_RANK_OF_A_LARGE_CELL = 30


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
    layers = ["X"] * (data.X is not None) + [name for name in data.layers if name is not None]
    layers += ["raw"] * (data.raw is not None)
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


def find_matrix(path: Path) -> Path | None:
    """The Matrix Market file that the path is or holds; of Cell Ranger's two, the filtered one."""
    if not path.is_dir():
        return path if _MATRIX.fullmatch(path.name) else None
    for pattern in ("*.mtx*", "filtered*/**/*.mtx*", "outs/filtered*/**/*.mtx*", "*/*.mtx*"):
        found = sorted(file for file in path.glob(pattern) if _MATRIX.fullmatch(file.name))
        if len(found) > 1:
            names = [file.relative_to(path) for file in found]
            raise GenewireError(
                f"{path} holds {len(found)} matrices: {a_few(names)}. Give one of these files, or "
                "merge them into one h5ad file."
            )
        if found:
            return found[0]
    return None


def read_matrix_market(path: Path, options: ReadOptions, journal: Journal) -> AnyExpression:
    from scipy.io import mminfo, mmread

    genes, cells, entries, *_ = _streamed(mminfo, path)
    check_memory(_BYTES_PER_ENTRY * entries, str(path))
    features = _read_labels(path, ("features", "genes"), genes)
    barcodes = _read_labels(path, ("barcodes",), cells)
    counts = _streamed(mmread, path, spmatrix=False)
    return _of_cells(counts, features, barcodes[0].tolist(), str(path), options, journal)


def _streamed(read: Any, path: Path, **options: bool) -> Any:
    """SciPy gets a file that cannot seek, since a seek that fails there aborts the process."""
    with reporting_faults(path, ValueError), xopen(path, "rb", threads=0) as file:
        return read(SimpleNamespace(read=file.read), **options)


def read_cell_ranger_hdf5(path: Path, options: ReadOptions, journal: Journal) -> AnyExpression:
    from scipy.sparse import csc_array

    with open_hdf5(path) as file:
        group = next((item for item in file.values() if "barcodes" in item), None)
        if group is None:
            raise GenewireError(f"{path} is not a Cell Ranger matrix. Save it as h5ad or CSV.")
        parts = tuple(group[name][:] for name in ("data", "indices", "indptr"))
        counts = csc_array(parts, shape=tuple(group["shape"]))
        names = ["features/id", "features/name", "features/feature_type"]
        names = names if "features" in group else ["genes", "gene_names"]
        features = pd.DataFrame(dict(enumerate(group[name].asstr()[:] for name in names)))
        barcodes = group["barcodes"].asstr()[:].tolist()
    return _of_cells(counts, features, barcodes, str(path), options, journal)


def _read_labels(matrix: Path, kinds: tuple[str, ...], count: int) -> pd.DataFrame:
    """The file beside the matrix that has its prefix and names one of its axes."""
    prefix = _MATRIX.sub(r"\1", matrix.name)
    names = (f"{prefix}{kind}.tsv{suffix}" for kind in kinds for suffix in (".gz", ""))
    path = next(filter(Path.is_file, map(matrix.with_name, names)), None)
    if path is None:
        raise GenewireError(f"{matrix}: {prefix}{kinds[0]}.tsv.gz is missing. Put it beside it.")
    labels = read_cells(path)
    if len(labels) != count:
        raise GenewireError(
            f"{path} has {counted(len(labels), 'line')}, but {matrix.name} has {count:,} "
            f"{kinds[0]}. Use the three files of one run."
        )
    return labels


def _of_cells(
    counts: Any,
    features: pd.DataFrame,
    barcodes: list[str],
    source: str,
    options: ReadOptions,
    journal: Journal,
) -> AnyExpression:
    """Genes go by their names, as regulator lists and gene sets give them."""
    genes = features.iloc[:, :3].set_axis(_FEATURE_COLUMNS[: features.shape[1]], axis=1)
    genes.index = pd.Index(genes.pop("gene_name" if "gene_name" in genes else "gene_id"))
    cells = pd.DataFrame(index=barcodes)
    table = labelled_matrix(counts, genes, cells, source, journal, "rows", "it is a 10x matrix")
    totals = np.asarray(table.values.sum(axis=0))
    fewest = _cell_threshold(totals) if options.cell_counts is None else options.cell_counts
    if (totals >= fewest).all():
        return table
    kept = np.flatnonzero(totals >= fewest)
    message = (
        f"Kept as cells the {len(kept):,} of {len(totals):,} barcodes that have at least "
        f"{counted(fewest, 'count')}. Cell Ranger's filtered matrix, if you have it, is more exact."
    )
    journal.warn("barcodes", len(kept), message, "--cell-counts")
    return table.take(np.arange(len(table.genes)), kept)


def _cell_threshold(totals: Floats) -> int:
    """In a raw matrix, a tenth of a large cell's total (Zheng et al. 2017)."""
    if np.median(totals) >= _BACKGROUND_COUNTS:
        return 0
    occupied = np.sort(totals[totals >= _BACKGROUND_COUNTS])
    return int(np.ceil(occupied[-_RANK_OF_A_LARGE_CELL:][0] / 10)) if len(occupied) else 0
