"""Small files about genes: their names, or a module, neighbourhood or perturbation for each."""

import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.messages import GenewireError, a_few
from genewire.model.options import ByGene
from genewire.reading.cells import MISSING, as_text, is_number, numbers_in
from genewire.reading.rows import column_called, has_header, read_cells, read_frame
from genewire.reading.vocabulary import ANY_LABEL, GENE_LABEL, SAMPLE_LABEL, ColumnNames

_REGULATOR_LABEL = ColumnNames(r"(tfs?|regulators?|transcriptionfactors?)(ids?|names?|symbols?)?")
_VERDICT = ColumnNames(r"is(tf|regulator)")
_MODULE_LABEL = ColumnNames(r"(modules?|clusters?)(ids?|labels?|colou?rs?)?|labels?|colou?rs?")

_SIZE_LABEL = ColumnNames(r"(neighbou?r(s|hood)?)?(size)|neighbou?r(s|hood)|partners")
_LARGEST = 2**31

_SAMPLE = ColumnNames(r"samples?(ids?|names?)?")
_PERTURBED = ColumnNames(
    r"(perturbed|perturbation|knockout|knockdown|ko|deleted|target)(genes?)?s?"
)


def read_gene_list(path: Path) -> list[str]:
    return read_gene_columns(path)[0]


def read_gene_columns(path: Path) -> list[list[str]]:
    """Names on one line, one to a line, or in a table's columns of regulators, or else of genes."""
    frame = read_frame(path, _REGULATOR_LABEL | GENE_LABEL | ANY_LABEL)
    if len(frame) + has_header(frame) == 1:
        return [list(filter(None, read_cells(path).iloc[-1]))]
    if not has_header(frame) and _is_running_text(frame):
        cells = filter(None, frame.to_numpy().ravel())
        return [[name for cell in cells for name in re.split(r"[,;] +", cell)]]
    header = list(map(str, frame.columns))
    named = (
        [c for c, name in enumerate(header) if name in label]
        for label in (_REGULATOR_LABEL, GENE_LABEL)
    )
    worded = (c for c, cell in enumerate(frame.iloc[-1]) if cell and not is_number(cell))
    columns = next(filter(None, named), [next(worded, 0)])
    if (verdict := column_called(_VERDICT, header)) is not None:
        frame = frame[~frame.iloc[:, verdict].str.lower().isin(["no", "false", "0"])]
    return [list(filter(None, frame.iloc[:, column])) for column in columns]


def _is_running_text(frame: pd.DataFrame) -> bool:
    """Whether the lines hold any number of names, rather than the columns of a table."""
    cells = frame.to_numpy()
    is_ragged = not cells.astype(bool).all() and not any(map(is_number, cells.ravel()))
    return frame.shape[1] == 1 or is_ragged


def gene_and_value(
    frame: pd.DataFrame, label: ColumnNames, noun: str, source: object
) -> tuple[pd.Series, pd.Series]:
    """The column of genes and the one called `label`; without such names, the first two."""
    if frame.shape[1] < 2:
        raise GenewireError(f"{source}: expected two columns, a gene and its {noun}.")
    genes, named = (column_called(words, frame.columns) for words in (GENE_LABEL, label))
    return frame.iloc[:, genes or 0], frame.iloc[:, 1 if named is None else named]


def read_module_table(path: Path) -> dict[str, str]:
    frame = read_frame(path, _MODULE_LABEL | GENE_LABEL)
    genes, labels = gene_and_value(frame, _MODULE_LABEL, "module", path)
    modules: dict[str, str] = {}
    for line, gene, module in zip(frame.index, genes, labels, strict=True):
        if gene and modules.setdefault(gene, module) != module:
            raise GenewireError(
                f"{path}, line {line}: {gene!r} is in both {modules[gene]!r} and "
                f"{module!r}. Give each gene one module."
            )
    return modules


def read_neighbourhoods(source: Path | str | ByGene) -> dict[str, int]:
    """From the columns gene and size, or else the first two."""
    if isinstance(source, str | PathLike):
        frame = read_frame(Path(source), _SIZE_LABEL | GENE_LABEL)
        places = [f"{source}, line {line}" for line in frame.index]
    else:
        frame = pd.DataFrame(list(source.items()), columns=["gene", "size"]).astype(str)
        places = ["neighbourhoods"] * len(frame)
    genes, cells = gene_and_value(frame, _SIZE_LABEL, "number of partners", source)
    sizes: dict[str, int] = {}
    for place, gene, cell, size in zip(places, genes, cells, numbers_in(cells)[0], strict=True):
        if not (1 <= size < _LARGEST and size == np.round(size)):
            raise GenewireError(
                f"{place}: the size for {gene!r} must be a whole number from 1, not {cell!r}."
            )
        if sizes.setdefault(gene, int(size)) != size:
            raise GenewireError(f"{place}: {gene!r} has two sizes. Give each gene one.")
    return sizes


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


def _first(cells: pd.DataFrame, *labels: ColumnNames) -> int | None:
    columns = (column_called(label, cells.columns) for label in labels)
    return next((column for column in columns if column is not None), None)
