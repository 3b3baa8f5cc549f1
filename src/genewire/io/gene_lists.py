"""Small files about genes: a list of names, or a module for each."""

import re
from pathlib import Path

import pandas as pd

from genewire.io.cells import is_number
from genewire.io.rows import column_called, has_header, read_cells, read_frame
from genewire.io.vocabulary import ANY_LABEL, GENE_LABEL, Words
from genewire.model.errors import GenewireError

_REGULATOR_LABEL = Words(r"(tfs?|regulators?|transcriptionfactors?)(ids?|names?|symbols?)?")
_VERDICT = Words(r"is(tf|regulator)")
_MODULE_LABEL = Words(r"(modules?|clusters?)(ids?|labels?|colou?rs?)?|labels?|colou?rs?")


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
    frame: pd.DataFrame, label: Words, noun: str, source: object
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
