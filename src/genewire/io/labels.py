"""Which column of a table names its rows."""

from genewire.io.cells import is_mostly_text, is_whole_number, text_of
from genewire.io.table import Table
from genewire.io.vocabulary import ANY_LABEL, GENE_LABEL, names_labels, stem


def find_label_column(table: Table) -> int | None:
    """The column that names the rows, if any does.

    That is the first, unless it holds values, repeats or mere row numbers and another will do.
    """
    first = table.text_of(0)
    if table.names is None:
        return 0 if table.labelled or is_mostly_text(first) else None
    if table.names[0] in ANY_LABEL and _is_row_numbers(first) and len(table.names) > 1:
        second = table.text_of(1)
        if is_mostly_text(second) and len(set(second)) > len(second) / 2:
            return 1
    could_label = table.labelled or _could_label(first, table.names, table)
    if could_label and (_all_distinct(first) or (names_labels(table.names[0]) and all(first))):
        return 0
    named = [column for column, name in enumerate(table.names) if names_labels(name)]
    worded = [] if could_label else _columns_of_words(table)
    distinct = (column for column in named + worded if _all_distinct(table.text_of(column)))
    repeating = (column for column in named if table.names[column] in GENE_LABEL)
    return next(distinct, 0 if could_label else next(repeating, None))


def _columns_of_words(table: Table) -> list[int]:
    textual = (c for c, dtype in enumerate(table.cells.dtypes) if dtype.kind == "O")
    tops = ((c, list(text_of(table.cells.iloc[:20, c]))) for c in textual)
    return [c for c, cells in tops if is_mostly_text(cells) and " " not in "".join(cells)]


def _could_label(cells: list[str], names: list[str], table: Table) -> bool:
    if is_mostly_text(cells) or names[0] in ANY_LABEL or names_labels(names[0]):
        return True
    # Under an unknown name, only distinct integers beside fractional values are labels.
    return (
        all(map(is_whole_number, cells))
        and _all_distinct(cells)
        and stem(names[0]) not in map(stem, names[1:])
        and not all(map(is_whole_number, table.text_of(-1)))
    )


def _all_distinct(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _is_row_numbers(cells: list[str]) -> bool:
    """R and pandas write these, with gaps and out of order once a table is filtered or sorted."""
    return all(map(is_whole_number, cells)) and max(map(int, cells)) <= 10 * len(cells)
