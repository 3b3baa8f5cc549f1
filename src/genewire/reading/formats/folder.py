"""A folder with one file for each sample, as htseq-count, Salmon and their kin write them."""

from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats
from genewire.model.expression import AnyExpression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.cells import is_mostly_text, numbers_in
from genewire.reading.files import check_memory
from genewire.reading.labelled import labelled_matrix, short_names
from genewire.reading.options import ReadOptions
from genewire.reading.rows import column_called, read_frame
from genewire.reading.vocabulary import COUNT, GENE_LABEL, QUANTITY

_KNOWN_FILES = (
    "*quant.genes.sf",
    "*quant.sf",
    "*.genes.results",
    "*abundance.tsv",
    "*ReadsPerGene.out.tab",
)
"""What Salmon, RSEM, kallisto and STAR write, genes before transcripts."""

_COMPRESSED = (".gz", ".bz2", ".xz")
_NOT_TABLES = (".summary", ".log", ".out", ".err", ".json", ".md", ".bam", ".bai")
_STAR_COLUMNS = ["gene", "unstranded", "forward", "reverse"]


def read_folder(folder: Path, options: ReadOptions, journal: Journal) -> AnyExpression:
    files = _sample_files(folder, journal)
    first = _read_sample(files[0])
    column = _value_column(first, files[0], options.layer, journal)
    check_memory(16 * len(first) * len(files), str(folder))
    values = np.empty((len(files), len(first)))
    for row, path in enumerate(files):
        frame = _read_sample(path) if row else first
        values[row] = _aligned_values(frame, column, path, first, files[0])

    about = [c for c in range(1, column) if _is_annotation(first.iloc[:, c])]
    genes = first.iloc[:, about].rename(columns=_place).set_axis(first.iloc[:, 0].tolist())
    samples = pd.DataFrame(
        index=short_names([path.relative_to(folder).as_posix() for path in files])
    )
    reason = "each file is one sample"
    return labelled_matrix(values.T, genes, samples, str(folder), journal, "rows", reason)


def _sample_files(folder: Path, journal: Journal) -> list[Path]:
    """The files of a known tool, here or one folder down; else those with the commonest suffix."""
    here = sorted(path for path in folder.iterdir() if path.is_file() and path.name[0] != ".")
    below = sorted(folder.glob("*/[!.]*"))
    known = ([p for p in here + below if _plain(p).match(pattern)] for pattern in _KNOWN_FILES)
    files = next(filter(None, known), None)
    if files is None:
        files = [p for p in here if _plain(p).suffix not in _NOT_TABLES and not _is_about(p)]
        suffix = mode(_plain(path).suffix for path in files) if files else ""
        files = [path for path in files if _plain(path).suffix == suffix]
    if len(files) < 2:
        raise GenewireError(
            f"{folder} is a folder with neither a 10x matrix nor a file for each sample. Give "
            "the path of the table itself."
        )
    if skipped := [path.name for path in here if path not in set(files)]:
        message = f"Read {counted(len(files), 'file')}, and not {a_few(skipped)}."
        journal.decide("files", skipped, message)
    return files


def _plain(path: Path) -> Path:
    return path.with_suffix("") if path.suffix in _COMPRESSED else path


def _is_about(path: Path) -> bool:
    return path.name.partition(".")[0].lower() in ("readme", "samples", "metadata", "filelist")


def _read_sample(path: Path) -> pd.DataFrame:
    frame = read_frame(path, GENE_LABEL | QUANTITY)
    if frame.shape[1] < 2 or frame.empty:
        raise GenewireError(
            f"{path}: expected genes and their values. If it is no sample, move it elsewhere."
        )
    is_star = frame.shape[1] == len(_STAR_COLUMNS) and frame.iloc[0, 0] == "N_unmapped"
    return frame.set_axis(_STAR_COLUMNS, axis=1) if is_star else frame


def _value_column(frame: pd.DataFrame, path: Path, given: str | None, journal: Journal) -> int:
    """The column that is given, or else that of counts, or else the only one of values."""
    names = [str(name) for name in frame.columns]
    choices = [c for c in range(1, len(names)) if not _is_annotation(frame.iloc[:, c])]
    column = column_called(COUNT, names)
    if given is not None:
        column = next((c for c in choices if names[c].lower() == given.lower()), None)
    elif column is None and (len(choices) == 1 or "Length" in names[-2:-1]):
        column = choices[-1]
    if column is None:
        options = a_few([names[c] for c in choices], 12) or "none holds numbers"
        raise GenewireError(
            f"{path}: cannot tell which column holds the sample's values. If the folder has a file "
            f"for each sample, give --layer one of: {options}. If not, give the table's own path."
        )
    if given or names[column] in QUANTITY:
        message = f"Read the column {names[column]!r} of each file."
        journal.decide("layer", names[column], message, "--layer")
    return column


def _is_annotation(column: pd.Series) -> bool:
    return is_mostly_text(column.iloc[:1000].tolist())


def _place(name: object) -> str:
    return f"column {name + 1}" if isinstance(name, int) else str(name)


def _aligned_values(
    frame: pd.DataFrame, column: int, path: Path, first: pd.DataFrame, first_path: Path
) -> Floats:
    """One sample's values, in the order of the genes in the first file."""
    genes, wanted = (pd.Index(table.iloc[:, 0]) for table in (frame, first))
    if frame.shape[1] != first.shape[1]:
        raise _unlike(path, first_path, f"it has {frame.shape[1]} columns, not {first.shape[1]}")
    values, is_text = numbers_in(frame.iloc[:, column])
    if is_text.any():
        row = int(is_text.argmax())
        cell = frame.iloc[row, column]
        raise GenewireError(f"{path}, line {frame.index[row]}: {cell!r} is not a number. Mend it.")
    if genes.equals(wanted):
        return values
    odd = genes.symmetric_difference(wanted)
    if len(odd) or genes.has_duplicates or wanted.has_duplicates:
        cause = f"only one has {a_few(odd)}" if len(odd) else "genes repeat, in another order"
        raise _unlike(path, first_path, cause)
    return np.asarray(values[genes.get_indexer(wanted)])


def _unlike(path: Path, first_path: Path, cause: str) -> GenewireError:
    return GenewireError(
        f"{path} does not match {first_path}: {cause}. Count all samples against one annotation, "
        "and move other files out of the folder."
    )
