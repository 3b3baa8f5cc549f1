"""The feature-barcode matrices of 10x Genomics: a folder of three files, or one HDF5 file."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from xopen import xopen

from genewire.model.arrays import Floats
from genewire.model.errors import GenewireError
from genewire.model.expression import AnyExpression
from genewire.model.record import Journal
from genewire.model.wording import a_few, counted
from genewire.reading.files import check_memory, reporting_faults
from genewire.reading.formats.containers import open_hdf5
from genewire.reading.labelled import labelled_matrix
from genewire.reading.options import ReadOptions
from genewire.reading.rows import read_cells

_MATRIX = re.compile(r"(?!\._)(.*?)(matrix)?\.mtx(\.gz)?")
_FEATURE_COLUMNS = ["gene_id", "gene_name", "feature_type"]
_BYTES_PER_ENTRY = 48

_BACKGROUND_COUNTS = 10
"""In a raw matrix, most barcodes have fewer counts than this."""

_RANK_OF_A_LARGE_CELL = 30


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

    with reporting_faults(path, ValueError), xopen(path, "rb", threads=0) as file:
        genes, cells, entries, *_ = mminfo(file)
    check_memory(_BYTES_PER_ENTRY * entries, str(path))
    features = _read_labels(path, ("features", "genes"), genes)
    barcodes = _read_labels(path, ("barcodes",), cells)
    with reporting_faults(path, ValueError), xopen(path, "rb", threads=0) as file:
        counts = mmread(file)
    return _of_cells(counts, features, barcodes[0].tolist(), str(path), options, journal)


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
