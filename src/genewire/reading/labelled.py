"""Values that come with their labels: the checks on them, and the names of their samples."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from genewire.model.expression import AnyExpression, Expression, SparseExpression
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.reading.files import check_memory, check_shape
from genewire.reading.vocabulary import ColumnNames, loosely

_FEATURE_TYPE = ColumnNames(r"featuretypes?")
_GENE_EXPRESSION = "Gene Expression"

_ALIGNMENT = re.compile(r".+\.(bam|sam|cram)", re.IGNORECASE)
_ENDING = re.compile(r"\.\D|[_-]?(Aligned|ReadsPerGene)|[_-](sort|count|htseq|quant)")


def labelled_matrix(
    values: Any,
    genes: pd.DataFrame,
    samples: pd.DataFrame,
    source: str,
    journal: Journal,
    genes_in: str,
    reason: str,
) -> AnyExpression:
    """A copy of the values, labelled by the indexes of `genes` and `samples`. Sparse stays so."""
    check_shape(len(genes), len(samples), source)
    is_sparse = hasattr(values, "tocsr")
    check_memory((12 if is_sparse else 8) * values.size, source)
    genes, samples = (
        about.set_axis(pd.Index(list(map(str, about.index)))) for about in (genes, samples)
    )
    labels = genes.index, samples.index, genes, samples, source
    values = values if is_sparse else np.asarray(values)
    values = values if genes_in == "rows" else values.T
    table: AnyExpression
    if is_sparse:
        from scipy.sparse import csr_array

        table = SparseExpression(csr_array(values).astype(float), *labels)
        table.values.sum_duplicates()
    else:
        table = Expression(np.array(values, float, order="C"), *labels)
    _check_finite(table)
    report_shape(table, genes_in, reason, journal)
    return _only_gene_expression(table, journal)


def report_shape(table: AnyExpression, genes_in: str, reason: str, journal: Journal) -> None:
    shape = f"{counted(len(table.genes), 'gene')} × {counted(len(table.samples), 'sample')}"
    message = f"Read {shape}. The genes are in {genes_in}: {reason}."
    journal.decide("orientation", genes_in, message, "--genes-in")


def _check_finite(table: AnyExpression) -> None:
    values: Any = table.values
    if np.isinf(values if isinstance(table, Expression) else values.data).any():
        genes, samples = (abs(values) > np.finfo(float).max).nonzero()
        raise GenewireError(
            f"{table.source}: gene {table.genes[genes[0]]!r} is infinite in sample "
            f"{table.samples[samples[0]]!r}. If it is the logarithm of 0, add a pseudocount."
        )


def _only_gene_expression(table: AnyExpression, journal: Journal) -> AnyExpression:
    """Cell Ranger lists antibodies, guides and peaks among the genes."""
    for name, kinds in table.gene_annotation.items():
        if str(name) in _FEATURE_TYPE and 0 < (is_gene := kinds == _GENE_EXPRESSION).mean() < 1:
            others = sorted(set(kinds[~is_gene]))
            message = f"Set aside {counted(sum(~is_gene), 'feature')} of type {a_few(others)}."
            journal.decide("feature_types", others, message)
            return table.take_genes(np.flatnonzero(is_gene))
    return table


def settle_sample_names(names: list[str], known: Collection[str], journal: Journal) -> list[str]:
    if all(map(_ALIGNMENT.fullmatch, names)) and len(set(names)) > 1:
        names = _named_after_files(names, known, journal)
    names = [name or f"S{number}" for number, name in enumerate(names, 1)]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        message = f"Samples that share a name got the suffixes .1, .2, …: {a_few(repeated)}."
        journal.decide("repeated_samples", repeated, message)
    return with_suffixes(names, repeated)


def with_suffixes(names: list[str], repeated: Collection[str]) -> list[str]:
    """The names, with a number after each but the first of those that are `repeated`."""
    taken, repeats, renamed = set(names), dict.fromkeys(repeated, 0), list(names)
    for position, name in enumerate(names):
        if name in repeats:
            while repeats[name] and renamed[position] in taken:
                renamed[position] = f"{name}.{repeats[name]}"
                repeats[name] += 1
            taken.add(renamed[position])
            repeats[name] = max(1, repeats[name])
    return renamed


def short_names(paths: Sequence[str]) -> list[str]:
    """What tells the paths apart: the file's name if that does, less the ending that all share."""
    parts = [re.split(r"[/\\]", path) for path in paths]
    for level in range(1, min(map(len, parts)) + 1):
        names = [path[-level] for path in parts]
        if len(set(names)) == len(set(paths)):
            return _without_shared_ending(names)
    return list(paths)


def _without_shared_ending(names: list[str]) -> list[str]:
    """Whole words only, and no number: ``wt_1`` and ``ko_1`` keep theirs."""
    names = [name.removesuffix(".gz") for name in names]
    endings = (names[0][start.start() :] for start in _ENDING.finditer(names[0]))
    shared = next((end for end in endings if all(name.endswith(end) for name in names)), "")
    return [name.removesuffix(shared) for name in names]


def _named_after_files(paths: list[str], known: Collection[str], journal: Journal) -> list[str]:
    """The shortest form of the names, unless the sample table uses another."""
    files = [re.split(r"[/\\]", path)[-1] for path in paths]
    forms = short_names(paths), [file.rpartition(".")[0] for file in files], files, paths
    wanted = set(map(loosely, known))
    names = max(forms, key=lambda form: len(wanted.intersection(map(loosely, form))))
    if names != paths:
        message = f"Samples are named after their files: {paths[0]} is {names[0]}."
        journal.decide("sample_names", names[0], message)
    return names
