"""Small files about genes: a list of names, or a module for each."""

from pathlib import Path

from genewire.io.cells import is_number
from genewire.io.rows import column_called, read_rows
from genewire.io.vocabulary import GENE_LABEL, Words
from genewire.model.errors import GenewireError

_REGULATOR_LABEL = Words(r"(tfs?|regulators?|transcriptionfactors?)(ids?|names?|symbols?)?")
_MODULE_LABEL = Words(r"(modules?|clusters?)(ids?|labels?|colou?rs?)?|labels?|colou?rs?")


def read_gene_list(path: Path) -> list[str]:
    """Names on one line, one to a line, or in a table's column of regulators or genes."""
    rows = [cells for _, cells in read_rows(path)]
    if len(rows) == 1:
        return list(filter(None, rows[0]))
    for label in (_REGULATOR_LABEL, GENE_LABEL):
        if (column := column_called(label, rows[0])) is not None:
            column += len(rows[1]) == len(rows[0]) + 1  # R writes no name above row labels
            rows = rows[1:]
            break
    else:
        column = next((c for c, cell in enumerate(rows[-1]) if cell and not is_number(cell)), 0)
    return [row[column] for row in rows if column < len(row) and row[column]]


def read_module_table(path: Path) -> dict[str, str]:
    """Each gene's module: from columns so called, or else from the first two."""
    rows = read_rows(path)
    gene_column, module_column = 0, 1
    for position, (_, header) in enumerate(rows):
        if len(header) > 1 and (found := column_called(_MODULE_LABEL, header)) is not None:
            rows = rows[position + 1 :]
            shift = bool(rows) and len(rows[0][1]) == len(header) + 1
            named = column_called(GENE_LABEL, header)
            gene_column = 0 if named is None else named + shift
            module_column = found + shift
            break
    modules: dict[str, str] = {}
    for line, cells in rows:
        if len(cells) <= max(gene_column, module_column):
            raise GenewireError(f"{path}, line {line.number}: expected a gene and its module.")
        gene, module = cells[gene_column], cells[module_column]
        if gene and modules.setdefault(gene, module) != module:
            raise GenewireError(
                f"{path}, line {line.number}: {gene!r} is in both {modules[gene]!r} and "
                f"{module!r}. Give each gene one module."
            )
    return modules
