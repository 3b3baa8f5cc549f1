"""The figures of network concepts, after Dong and Horvath (2007)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from genewire.model.messages import GenewireError
from genewire.model.results.base import Result
from genewire.report.canvas import SQUARE, NothingToDrawError, figure
from genewire.report.marks import INK, MUTED, RED, color_scale, dots, note
from genewire.report.names import find_module, module_colors

_OF_MODULES = ("density", "centralization", "heterogeneity")
_OF_GENES = ("clustering", "connectivity")


@figure("concepts")
def factorizability(result: Result, ax: Axes) -> None:
    """Each module's factorizability against its size, with the unassigned genes in grey."""
    table = result.tables["concepts"].dropna(subset="factorizability")
    if table.empty:
        raise NothingToDrawError("No module has a factorizability: it needs three linked genes.")
    dots(ax, table["size"], table["factorizability"], module_colors(result, table.index))
    if 0 in table.index:
        size, value = table["size"][0], table["factorizability"][0]
        side = "right" if size > table["size"].max() / 2 else "left"
        ax.text(size, value + 0.03, "unassigned", ha=side, size=7.5, color=MUTED)
    ax.set(
        xlabel="Genes in the module",
        ylabel="Factorizability",
        ylim=(0, 1.04),
        xlim=(0, 1.06 * table["size"].max()),
    )


@figure("concepts", "gene_concepts")
def concepts(result: Result, ax: Axes, *, concept: str = "density") -> None:
    """A fundamental concept against its approximate conformity-based analogue.

    A dot is a module for density, centralization and heterogeneity, and a gene for clustering and
    connectivity.
    """
    if concept not in (known := _OF_MODULES + _OF_GENES):
        raise GenewireError(f"--concept must be one of {', '.join(known)}, not {concept!r}.")
    table = (
        result.tables["gene_concepts"]
        if concept in _OF_GENES
        else result.tables["concepts"].reset_index()
    )
    _compare(result, ax, table["module"], table[f"{concept}_cf_app"], table[concept])
    ax.set(xlabel=f"Approximate CF-based {concept}", ylabel=concept.capitalize())


@figure("concepts", "gene_concepts")
def conformity(result: Result, ax: Axes) -> None:
    """Each gene's conformity against its scaled connectivity in the module."""
    genes = result.tables["gene_concepts"]
    _compare(result, ax, genes["module"], genes["conformity_expected"], genes["conformity"])
    ax.set(xlabel="Connectivity / √(total connectivity)", ylabel="Conformity")


@figure("concepts", "gene_concepts")
def clustering(result: Result, ax: Axes) -> None:
    """Clustering coefficients against what density and heterogeneity predict."""
    _compare_by_module(result, ax, "clustering")
    ax.set(xlabel="(1 + heterogeneity²)² × density", ylabel="Clustering coefficient")


@figure("concepts", "gene_concepts")
def hub_overlap(result: Result, ax: Axes) -> None:
    """Each gene's TOM with its module's hub against its prediction."""
    _compare_by_module(result, ax, "hub_overlap")
    ax.set(xlabel="(density + centralization)(1 + heterogeneity²)", ylabel="TOM with the hub")


@figure("pair_concepts", size=SQUARE, margins="fitted")
def module_overlap(result: Result, ax: Axes, *, module: int | str = 1) -> None:
    """A module's TOM below the diagonal, and its approximation above.

    The approximation is Dong and Horvath's equation 12. Genes are in order of falling connectivity.
    """
    label = find_module(result, module)
    pairs = result.tables["pair_concepts"][result.tables["pair_concepts"]["module"] == label]
    if pairs.empty:
        raise NothingToDrawError(
            f"Module {module} has no pair concepts. Run again with --pair-concepts {label}."
        )
    members = result.tables["gene_concepts"][result.tables["gene_concepts"]["module"] == label]
    genes = members["connectivity"].dropna().sort_values(ascending=False, kind="stable").index
    low, high = np.sort([genes.get_indexer(pairs[end]) for end in ("source", "target")], axis=0)
    matrix = np.full((len(genes), len(genes)), np.nan)
    matrix[high, low], matrix[low, high] = pairs["overlap"], pairs["overlap_expected"]
    color_scale(ax, ax.imshow(matrix, cmap="YlOrRd", vmin=0), "Topological overlap")
    ax.set(xticks=[], yticks=[], xlabel="Below: observed. Above: from connectivity")
    ax.set_ylabel("Genes, most connected first")


def _compare_by_module(result: Result, ax: Axes, concept: str) -> None:
    """A column of genes for each module, with a dash at their mean."""
    predicted, found = (
        result.tables["concepts"][f"{concept}_expected"],
        result.tables["gene_concepts"][concept],
    )
    modules = result.tables["gene_concepts"]["module"]
    _compare(result, ax, modules, modules.map(predicted), found, scored=False)
    means = found.groupby(modules, sort=False).mean().drop(0, errors="ignore")
    ax.plot(predicted[means.index], means, "_", color=INK, markersize=11, mew=1.5, zorder=4)
    _score(ax, predicted[means.index], means, " for the means")


def _compare(
    result: Result, ax: Axes, modules: pd.Series, x: pd.Series, y: pd.Series, scored: bool = True
) -> None:
    """The modules' values beside the line of equality. Unassigned genes are no module."""
    shown = (modules != 0) & np.isfinite(x) & np.isfinite(y)
    if not shown.any():
        raise NothingToDrawError("This figure compares modules, and no module has these concepts.")
    x, y = x[shown], y[shown]
    dots(ax, x, y, module_colors(result, modules[shown]))
    limits = (0, 1.06 * max(x.max(), y.max()) or 1)
    ax.plot(limits, limits, color=RED, linewidth=0.8)
    ax.set(xlim=limits, ylim=limits)
    if scored:
        _score(ax, x, y)


def _score(ax: Axes, x: pd.Series, y: pd.Series, of_what: str = "") -> None:
    if (x + y).count() > 2 and x.std() > 0 and y.std() > 0:
        note(ax, f"R² = {x.corr(y) ** 2:.2f}{of_what}")
