"""Which rows are genes, what they are called, and what becomes of those that share a name."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.arrays import Ints
from genewire.model.expression import AnyExpression, Expression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.cells import MISSING, is_mostly_text
from genewire.reading.labelled import with_suffixes
from genewire.reading.options import ReadOptions
from genewire.reading.rows import column_called, has_header, read_frame
from genewire.reading.vocabulary import ANY_LABEL, COUNTERS, GENE_LABEL, ColumnNames

_MONTH = r"(Jan|Feb|Mar|Mär|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sept?|Oct|Okt|Nov|Dec|Dez)"
_MANGLED = re.compile(
    rf"""\d\d?[-./ ]\ ?(?i:{_MONTH})\.?([-./ ]\d{{2,4}})?|{_MONTH}[- ]\d\d
        |(\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{2,4}}|\d\d\.\d\d\.\d{{4}})([ T]00:00(:00)?)?
        |\d([.,]\d+)?[Ee]\+\d+""",
    re.VERBOSE,
)
_SERIAL_NUMBER = re.compile(r"[34]\d{4}|\d{13,}")
"""A date or an exponent, as Excel writes it out. Only among names can it be told from an ID."""

_NAME_COLUMNS = (
    ColumnNames(r"(gene|hgnc|mgi|hugo)?symbols?"),
    ColumnNames(r"geneassignment|(external)?gene(name)?|orf"),
    ColumnNames(r"(ensembl|entrez)?gene(stable)?id|entrez(gene|id)?"),
)
_SYMBOL = ColumnNames(r"(hgnc|mgi|external)?(gene|feature)?(symbol|name)s?")
_NUMERIC_ID = ColumnNames(r".*(entrez|locuslink|hgnc).*")
_NO_NAME = frozenset(MISSING) - {"nan"} | {"-", "---", "0"}

_RULES = {
    "highest": "the row with the highest mean is kept",
    "sum": "the rows are summed",
    "mean": "the rows are averaged",
}
_MOST_ROWS_PER_GENE = 10
"""On average. Labels that repeat more than this are chromosomes or the like."""


def without_counters(table: AnyExpression, journal: Journal) -> AnyExpression:
    """Reads that belong to no gene must not count towards a library's size."""
    is_counter = table.genes.isin(COUNTERS)
    if not is_counter.any():
        return table
    names = list(table.genes[is_counter])
    journal.decide("counters", names, f"Set aside as counters of unassigned reads: {a_few(names)}.")
    return table.take_genes(np.flatnonzero(~is_counter))


def rename_genes(table: AnyExpression, options: ReadOptions, journal: Journal) -> AnyExpression:
    """Call the genes by a column of their annotation or of the gene map, if either is given."""
    if options.gene_map is None and options.gene_ids is None:
        return table
    about, column = table.gene_annotation, options.gene_ids
    if options.gene_map is not None:
        mapped = _read_gene_map(Path(options.gene_map), table, column)
        about = pd.concat([about.drop(columns=mapped.columns, errors="ignore"), mapped], axis=1)
        column = mapped.columns[0]
    if column not in about:
        raise _no_such_column(table.source, column, list(about.columns))
    names = np.array([_one_name(cell) for cell in about.loc[:, [column]].iloc[:, 0]], object)
    message = f"Genes are called by the column {column!r}."
    if unnamed := int(np.sum(names == "")):
        message += f" {unnamed:,} with no name there, or several, keep their own identifier."
    journal.decide("gene_ids", column, message, "--gene-ids")
    about = about.drop(columns=column).assign(original_id=table.genes)
    return with_genes(
        replace(table, gene_annotation=about), np.where(names == "", table.genes, names).tolist()
    )


def report_mangled(table: AnyExpression, journal: Journal) -> AnyExpression:
    """Two rows called ``1-Mar`` are different genes, so they get suffixes and are not merged."""
    numbers = sum(map(str.isdecimal, table.genes))
    mangled = list(filter(_MANGLED.fullmatch, table.genes))
    if numbers < len(table.genes) / 4:
        mangled += filter(_SERIAL_NUMBER.fullmatch, table.genes)
    if not mangled:
        return table
    message = (
        f"Excel seems to have turned {counted(len(mangled), 'gene name')} into dates or numbers: "
        f"{a_few(mangled)}. They are kept as they are, since 1-Mar may have been MARCH1 or MARC1; "
        "restore them from the original file."
    )
    journal.warn("mangled_genes", mangled, message)
    return with_genes(table, with_suffixes(list(table.genes), mangled))


def separate_nameless(table: AnyExpression, journal: Journal) -> AnyExpression:
    """One row called ``NA`` is a gene. Several have lost their names, and must not be merged."""
    names = table.genes[table.genes.isin([*_NO_NAME, "nan"])]
    if names.is_unique:
        return table
    repeated = list(names[names.duplicated()].unique())
    message = (
        f"{names.isin(repeated).sum():,} rows have no name but {a_few(repeated)}. They are kept "
        "as separate genes, with the suffixes .1, .2, …"
    )
    journal.warn("nameless_genes", repeated, message, "--gene-ids")
    return with_genes(table, with_suffixes(list(table.genes), repeated))


def ways_of_naming(
    genes: pd.Index[str], annotation: pd.DataFrame | None
) -> dict[str | None, pd.Series[str]]:
    """The identifiers, then each column of names. Lengths could pass for Entrez numbers."""
    identifiers = genes.to_series()
    ways: dict[str | None, pd.Series[str]] = {None: identifiers}
    for name, column in () if annotation is None else annotation.items():
        if str(name) in GENE_LABEL or str(name) in _NUMERIC_ID or is_mostly_text(column.tolist()):
            ways[str(name)] = column.mask(column.isin(_NO_NAME), identifiers)
    return ways


def symbols_in(annotation: pd.DataFrame) -> pd.Series[str] | None:
    """The genes' symbols, if there is a column of them."""
    at = column_called(_SYMBOL, annotation.columns)
    return None if at is None else annotation.iloc[:, at].mask(lambda name: name.isin(_NO_NAME))


def with_genes(table: AnyExpression, names: list[str]) -> AnyExpression:
    genes = pd.Index(names)
    return replace(table, genes=genes, gene_annotation=table.gene_annotation.set_axis(genes))


def _read_gene_map(path: Path, table: AnyExpression, given: str | None) -> pd.DataFrame:
    """For each row of the table, the map's name for it: one column."""
    frame = read_frame(path, GENE_LABEL | ANY_LABEL)
    matches = [cells.drop_duplicates().isin(table.genes).sum() for _, cells in frame.items()]
    key = int(np.argmax(matches))
    if not matches[key] or frame.shape[1] < 2:
        raise GenewireError(
            f"{path} does not map any identifier of {table.source} ({a_few(table.genes, 3)}); it "
            f"begins with {a_few(frame.iloc[:3, 0].tolist())}. Give the map of the same platform."
        )
    others = frame.iloc[:, np.arange(frame.shape[1]) != key]
    header = list(others.columns) if has_header(frame) else ["gene"]
    if given is None:
        named = (column_called(words, header) for words in _NAME_COLUMNS)
        column = next((c for c in named if c is not None), 0 if len(header) == 1 else None)
    else:
        column = header.index(given) if given in header else None
    if column is None:
        raise _no_such_column(str(path), given, header)
    pairs = pd.DataFrame({"key": frame.iloc[:, key], "name": others.iloc[:, column]})
    pairs = pairs[pairs["name"] != ""].drop_duplicates().drop_duplicates("key", keep=False)
    return (
        pairs.set_index("key")
        .reindex(table.genes, fill_value="")
        .set_axis([header[column]], axis=1)
    )


def _one_name(cell: str) -> str:
    """GEO separates a probe's genes by ``///``; Affymetrix writes each as ``ID // name // …``."""
    names = {entry.split(" // ")[" // " in entry].strip() for entry in cell.split("///")}
    names -= _NO_NAME
    return names.pop() if len(names) == 1 else ""


def _no_such_column(source: str, given: str | None, names: list[str]) -> GenewireError:
    cause = f"has no column {given!r} about genes" if given else "has no column of gene symbols"
    remedy = f"Give --gene-ids one of: {a_few(names, 20)}" if names else "Give a --gene-map"
    return GenewireError(f"{source} {cause}. {remedy}.")


def collapse_duplicates(
    table: AnyExpression, options: ReadOptions, journal: Journal
) -> AnyExpression:
    if table.genes.is_unique:
        return table
    if len(table.samples) == 1:
        raise GenewireError(
            f"{table.source} has one column of values, and genes repeat: it seems to have a row "
            "for each gene and sample. Pivot it, so that each sample is a column."
        )
    groups, genes = pd.factorize(table.genes)
    repeated = list(genes[np.bincount(groups) > 1])
    rule = options.duplicates or "highest"
    is_implausible = len(groups) > _MOST_ROWS_PER_GENE * len(genes)
    if rule == "refuse" or (is_implausible and options.duplicates is None):
        raise GenewireError(
            f"{table.source}: {len(groups):,} rows have only {counted(len(genes), 'identifier')}, "
            f"since {a_few(repeated)} repeat. Name another column in --gene-ids, or merge the rows "
            "with --duplicates highest, sum or mean."
        )
    message = (
        f"{counted(len(repeated), 'gene')} had several rows ({a_few(repeated)}): {_RULES[rule]}, "
        f"which leaves {counted(len(genes), 'gene')}."
    )
    journal.decide("duplicates", rule, message, "--duplicates")
    collapsed = table.take_genes(_highest(table, groups))
    if rule == "highest":
        return collapsed
    return replace(collapsed, values=_combined(table, groups, average=rule == "mean"))


def _highest(table: AnyExpression, groups: Ints) -> Ints:
    """Each group's best row. One that lacks half its values comes last."""
    values, present = _filled(table)
    samples = len(table.samples)
    counts = np.full(len(groups), samples) if present is None else present.sum(axis=1)
    means = values.sum(axis=1) / np.maximum(counts, 1)
    # Equal means are told apart by the values, so that the order of the rows does not matter.
    tilts = (values * np.sqrt(np.arange(1, samples + 1))).sum(axis=1)
    order = np.lexsort((-tilts, -means, 2 * counts <= samples, groups))
    return order[np.unique(groups[order], return_index=True)[1]]


def _combined(table: AnyExpression, groups: Ints, average: bool) -> Any:
    """Sums or means of the values that are present."""
    from scipy.sparse import csr_array, diags_array

    values, present = _filled(table)
    members = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
    if present is None:
        shares = 1 / np.bincount(groups) ** float(average)
        return csr_array(diags_array(shares) @ members @ values)
    counts = members @ present
    return members @ values / np.where(counts > 0, counts ** float(average), np.nan)


def _filled(table: AnyExpression) -> tuple[Any, Any]:
    """The values with 0 for those missing, and which are present; None if the table is sparse."""
    if not isinstance(table, Expression):
        return table.values, None
    present = ~np.isnan(table.values)
    return np.where(present, table.values, 0), present
