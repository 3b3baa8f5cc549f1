"""Over-representation of gene sets in modules."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.interpret.statistics import benjamini_hochberg
from genewire.model.arrays import Floats, Ints

_LISTED_P = 0.05
"""Tests with a larger p-value count towards the false discovery rate, but get no row."""

_COLUMNS = "module set description aspect overlap module_size set_size background fold p fdr genes"


class Catalogue(NamedTuple):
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


def enrichment(catalogue: Catalogue, labels: Ints) -> pd.DataFrame:
    """Hypergeometric tests of every set in every module, best first."""
    sets, names, name_of_row, members = catalogue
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
