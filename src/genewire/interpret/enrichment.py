"""Over-representation of gene sets in modules."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.interpret.options import InterpretOptions
from genewire.interpret.statistics import benjamini_hochberg
from genewire.model.arrays import Floats, Ints
from genewire.model.messages import GenewireError, Journal, a_few, counted
from genewire.preparation.identifiers import best_naming
from genewire.reading.gene_sets import GeneSets, read_gene_sets, with_ancestors

_LISTED_P = 0.05
"""Tests with a larger p-value count towards the false discovery rate, but get no row."""

_COLUMNS = "module set description aspect overlap module_size set_size background fold p fdr genes"

_FEW_MATCHED = 0.05


class SetsToTest(NamedTuple):
    """The sets to test, in terms of the analysed genes.

    Attributes
    ----------
    sets
        The columns set, description and aspect.
    names
        The background: each distinct gene, as the sets name it.
    name_of_row
        For each analysed row, its position in `names`. Probes of one gene share theirs.
    members
        For each set, positions in `names`, in order.
    """

    sets: pd.DataFrame
    names: list[str]
    name_of_row: Ints
    members: list[Ints]


def enrichment(testable: SetsToTest, labels: Ints) -> pd.DataFrame:
    """Hypergeometric tests of every set in every module, best first."""
    sets, names, name_of_row, members = testable
    sizes = np.array(list(map(len, members)))
    set_of_pair, gene_of_pair = np.repeat(np.arange(len(sizes)), sizes), np.concatenate(members)
    modules, text, parts = np.unique(labels[labels != 0]), np.array(names, object), []
    for module in modules:
        inside = np.zeros(len(names), bool)
        inside[name_of_row[labels == module]] = True
        hits, size = inside[gene_of_pair], int(inside.sum())
        overlap = np.bincount(set_of_pair[hits], minlength=len(sizes))
        p = upper_tail(overlap, sizes, size, len(names))
        found, ends = text[gene_of_pair[hits]], overlap.cumsum()
        genes = np.empty(len(sizes), object)
        for at in np.flatnonzero(p <= _LISTED_P):
            genes[at] = " ".join(found[ends[at] - overlap[at] : ends[at]])
        tests = {"overlap": overlap, "module_size": size, "set_size": sizes, "p": p, "genes": genes}
        parts.append(sets.join(pd.DataFrame({"module": module, **tests}))[overlap > 0])
    table = pd.concat(parts, ignore_index=True)
    table["background"] = len(names)
    table["fold"] = table["overlap"] * len(names) / (table["module_size"] * table["set_size"])
    table["fdr"] = benjamini_hochberg(table["p"].to_numpy(), len(modules) * len(sizes))
    table = table.loc[table["p"] <= _LISTED_P, _COLUMNS.split()]
    return table.sort_values(["p", "module", "set"], ignore_index=True)


def upper_tail(overlaps: Ints, set_sizes: Ints, drawn: int, total: int) -> Floats:
    """The chance of at least these overlaps, when `drawn` of `total` genes are drawn."""
    from scipy.special import gammaln

    log_factorial = gammaln(np.arange(total + 1) + 1)

    def log_choose(n: Ints | int, k: Ints | int) -> Floats:
        rest = np.subtract(n, k)
        logs = log_factorial[n] - log_factorial[k] - log_factorial[np.maximum(rest, 0)]
        return np.where(rest < 0, -np.inf, logs)

    sizes, size_of_set = np.unique(set_sizes, return_inverse=True)
    k = np.arange(min(drawn, sizes[-1]), -1, -1)
    logs = log_choose(sizes[:, None], k) + log_choose(total - sizes[:, None], drawn - k)
    tails = np.exp(logs - log_choose(total, drawn)).cumsum(axis=1)[:, ::-1]
    chances: Floats = np.minimum(tails[size_of_set, overlaps], 1)
    return chances


def read_sets(options: InterpretOptions, journal: Journal) -> GeneSets:
    """Those of ``--gene-sets``, with what the ontology adds."""
    sets = read_gene_sets(options.gene_sets)
    if options.ontology is not None:
        sets = with_ancestors(sets, Path(options.ontology))
    elif sets.direct_only:
        message = (
            f"{sets.source} lists genes under their most specific terms alone, and those are "
            "tested. To name the terms and test broader ones too, give go-basic.obo as --ontology."
        )
        journal.warn("direct_annotations", True, message, "--ontology")
    return sets


def sets_to_test(
    sets: GeneSets,
    genes: pd.Index[str],
    annotation: pd.DataFrame | None,
    min_set_size: int,
    journal: Journal,
) -> SetsToTest:
    """The sets that have enough of these genes, which are their background."""
    naming = best_naming(sets, genes, annotation)
    members = naming.members(sets)
    kept = [at for at, own in enumerate(members) if len(own) >= min_set_size]
    listed = sets.genes()
    sides = f"The sets have {a_few(listed)}; the table has {a_few(genes)}."
    if not naming.found:
        raise GenewireError(
            f"{sets.source} names none of the analysed genes. {sides} Use the same identifiers in "
            "both, or add a column of the sets' identifiers to the table."
        )
    if not kept:
        raise GenewireError(
            f"{sets.source}: no set has {counted(min_set_size, 'analysed gene')}. {sides} "
            "Check the identifiers, or lower --min-set-size."
        )
    matched, total = len(set(naming.found.values())), len(naming.names)
    by = "their identifiers" if naming.column is None else f"the column {naming.column}"
    message = (
        f"Testing {len(kept):,} of {counted(len(members), 'gene set')}. The background is the "
        f"{counted(total, 'analysed gene')}, of which {matched:,} are in a set, by {by}."
    )
    few = matched < _FEW_MATCHED * min(total, len(listed))
    say = journal.warn if few else journal.decide
    say("gene_sets", naming.column, f"{message} {sides}" if few else message, "--min-set-size")
    about = pd.DataFrame(
        [sets.sets[at][:3] for at in kept], columns=["set", "description", "aspect"]
    )
    return SetsToTest(about, naming.names, naming.name_of_row, [members[at] for at in kept])
