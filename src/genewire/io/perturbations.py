"""The table that says which gene was perturbed in which sample."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from genewire.io.cells import MISSING, as_text
from genewire.io.rows import column_called, has_header, read_frame
from genewire.io.vocabulary import GENE_LABEL, SAMPLE_LABEL, Words
from genewire.model.errors import GenewireError
from genewire.model.wording import a_few

_SAMPLE = Words(r"samples?(ids?|names?)?")
_PERTURBED = Words(r"(perturbed|perturbation|knockout|knockdown|ko|deleted|target)(genes?)?s?")


class Perturbations(NamedTuple):
    """A sample and a gene for each row that names a gene, as they were written."""

    samples: list[str]
    genes: list[str]
    source: str


def read_perturbations(source: object) -> Perturbations:
    """Read a path or a DataFrame. Without a header, the columns are the sample and the gene."""
    if isinstance(source, pd.DataFrame):
        frame, name = source.rename(columns=str), "--perturbations"
        if not frame.index.equals(pd.RangeIndex(len(frame))):
            frame = frame.reset_index(names=str(frame.index.name or ""), allow_duplicates=True)
        cells = as_text(frame).set_axis(frame.columns, axis=1)
    elif isinstance(source, str | PathLike):
        cells, name = read_frame(Path(source), SAMPLE_LABEL | GENE_LABEL | _PERTURBED), str(source)
    else:
        raise GenewireError(f"--perturbations must be a path or a DataFrame, not {source!r:.40}.")
    samples, genes = (cells.iloc[:, column] for column in _columns(cells, name))
    named = (genes != "") & ~genes.isin(MISSING)
    if not named.any():
        raise GenewireError(f"{name} names no perturbed gene. Give a row for each perturbation.")
    return Perturbations(samples[named].tolist(), genes[named].tolist(), name)


def _columns(cells: pd.DataFrame, name: str) -> tuple[int, int]:
    if not has_header(cells) and cells.shape[1] == 2:
        return 0, 1
    sample, gene = _first(cells, _SAMPLE, SAMPLE_LABEL), _first(cells, _PERTURBED, GENE_LABEL)
    if sample is None and cells.columns[0] == "":  # row names
        sample = 0
    if sample is None or gene is None:
        found = cells.columns if has_header(cells) else cells.iloc[0]
        raise GenewireError(
            f"{name}: expected the columns 'sample' and 'gene', but found "
            f"{a_few([cell for cell in found if cell])}. Name the columns so."
        )
    return sample, gene


def _first(cells: pd.DataFrame, *labels: Words) -> int | None:
    columns = (column_called(label, cells.columns) for label in labels)
    return next((column for column in columns if column is not None), None)
