"""The figures of a measure and of an inferred network, alone or against the true one."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import LogLocator, NullLocator
from numpy.typing import ArrayLike

from genewire.compute.tiles import spans
from genewire.model.messages import GenewireError
from genewire.model.results.analysis import Association
from genewire.model.results.base import Result
from genewire.model.results.checks import Evaluation
from genewire.report import graphs
from genewire.report.canvas import NothingToDrawError, figure
from genewire.report.marks import BLUE, FAINT, MUTED, ORANGE, RED, dots, note
from genewire.report.names import module_colors, symbols
from genewire.topology.scale_free import degree_frequencies, fit_power_law

_ROWS_AT_ONCE = 256
_DEGREES = {"mixed": "Degree", "in": "In-degree", "out": "Out-degree"}

_OUTCOMES = {
    "true_positive": ("Found", BLUE, "solid"),
    "false_positive": ("False", ORANGE, "solid"),
    "false_negative": ("Missed", MUTED, "dotted"),
}
_SHOWN = {
    "both": tuple(_OUTCOMES),
    "true": ("true_positive", "false_negative"),
    "inferred": ("true_positive", "false_positive"),
}


@figure("matrix", size=(4.8, 3.4))
def histogram(
    result: Association, ax: Axes, *, theta: float | Result | None = None, bins: int = 10
) -> None:
    """The magnitudes of a measure over all pairs, with θ marked: a number, or a network's."""
    values = result.matrix.to_numpy()
    limits, counts = (0, max(1, np.nanmax(values))), np.zeros(bins)
    for rows in spans(len(values), _ROWS_AT_ONCE):
        block = np.abs(values[rows])
        np.fill_diagonal(block[:, rows], np.nan)
        counts += np.histogram(block[np.isfinite(block)], bins, limits)[0]
    width = limits[1] / bins
    shares = 100 * counts / counts.sum()
    ax.bar(width * np.arange(bins), shares, width, align="edge", color=BLUE, edgecolor="white")
    ax.set(xlabel="Magnitude of the measure", ylabel="Pairs of genes (%)", xlim=limits)
    if theta is not None:
        cut = _theta_of(theta) if isinstance(theta, Result) else theta
        ax.axvline(cut, color=RED, linestyle="--", label=f"θ = {cut:g}", clip_on=False, zorder=3)
        ax.legend(frameon=False, fontsize=9)


def _theta_of(network: Result) -> float:
    if (theta := network.record.decided("theta")) is None:
        raise GenewireError("This network has no θ. Give a number, or a network made by DCNTC.")
    return float(theta)


@figure("edges", size=(7.6, 5.6), margins="none")
def network(result: Result, ax: Axes, *, top: int = 200) -> None:
    """The best edges, red where negative, between genes coloured by module."""
    edges = _some_edges(result).head(graphs.checked_size(top))
    places = graphs.spring_layout(edges)
    colors = np.where(edges["sign"] < 0, RED, MUTED).tolist()
    graphs.draw_links(ax, places, edges, colors=colors, linewidths=0.8, alpha=0.85)
    graphs.draw_arrowheads(ax, places, edges[edges["directed"]], MUTED)
    fill = to_rgba_array(FAINT)
    if "modules" in result.tables:
        fill = module_colors(
            result, result.tables["modules"]["module"].reindex(places.index, fill_value=0)
        )
    graphs.draw_genes(
        ax, places, fill, graphs.gene_area(places) * graphs.edge_counts(edges)[places.index] ** 0.5
    )
    graphs.name_some_genes(ax, places, edges, symbols(result, places.index))


@figure("edges")
def degrees(result: Result, ax: Axes, *, degree: str = "mixed") -> None:
    """The distribution of the mixed, in- or out-degree on log scales, with its power law."""
    if degree not in _DEGREES:
        raise GenewireError(f"--degree must be one of {', '.join(_DEGREES)}, not {degree!r}.")
    edges = _some_edges(result)
    if degree != "mixed" and not edges["directed"].any():
        raise NothingToDrawError(f"No edge is directed, so there is no {degree}-degree.")
    frequencies = degree_frequencies(edges)[degree]
    seen = frequencies[frequencies > 0]
    dots(ax, seen.index, seen, BLUE)
    ax.set(xscale="log", yscale="log", xlabel=_DEGREES[degree], ylabel="Share of genes")
    ax.set(xlim=(0.8, max(11, 1.3 * seen.index.max())), ylim=(min(seen.min() / 2, 0.08), 1.3))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:g}")
        axis.set_major_locator(LogLocator(subs=(1, 3)))
        axis.set_minor_locator(NullLocator())
    fit = fit_power_law(frequencies)
    if np.isfinite(fit.gamma):
        ends = np.array([1.0, seen.index.max()])
        ax.plot(ends, fit.scale * ends**fit.gamma, color=RED, linewidth=1)
        text = f"\N{GREEK SMALL LETTER GAMMA} = {fit.gamma:.2f}\nR² = {fit.r_squared:.2f}"
        note(ax, text.replace("-", "−"), right=True)


def _some_edges(result: Result) -> pd.DataFrame:
    if result.tables["edges"].empty:
        raise NothingToDrawError("The network has no edges.")
    return result.tables["edges"]


@figure("comparison", size=(6.4, 5.4), margins="none")
def comparison(result: Evaluation, ax: Axes, *, show: str = "both", top: int = 200) -> None:
    """The true network and the inferred one: edges found, false and missed.

    With `show` as "true" or "inferred", only that network, in the same layout. If there are more
    than `top` edges, the best inferred ones are drawn, and the missed ones among their genes.
    """
    if show not in _SHOWN:
        raise GenewireError(f"--show must be one of {', '.join(_SHOWN)}, not {show!r}.")
    assert result.comparison is not None
    edges = _within(result.comparison, graphs.checked_size(top))
    if edges.empty:
        raise NothingToDrawError("There are no inferred edges that the true network scores.")
    places = graphs.spring_layout(edges)
    for outcome in _SHOWN[show]:
        (name, color, line), links = _OUTCOMES[outcome], edges[edges["outcome"] == outcome]
        total = (result.comparison["outcome"] == outcome).sum()
        count = f"{total:,}" if len(links) == total else f"{len(links):,} of {total:,}"
        look = {"colors": color, "linestyles": line, "linewidths": 1.1}
        graphs.draw_links(ax, places, links, label=f"{name} ({count})", **look)
        if result.directed:
            graphs.draw_arrowheads(ax, places, links, color)
    graphs.draw_genes(ax, places, FAINT, graphs.gene_area(places))
    graphs.name_some_genes(ax, places, edges, {})
    ax.legend(loc="lower center", ncols=3, frameon=False, fontsize=8.5)
    ax.set_ylim(bottom=-1.3)


def _within(comparison: pd.DataFrame, top: int) -> pd.DataFrame:
    scored = comparison[comparison["outcome"].isin(list(_OUTCOMES))]
    if len(scored) <= top:
        return scored
    missed = scored["outcome"] == "false_negative"
    best = scored[~missed].head(top)
    genes = pd.concat([best["source"], best["target"]])
    among = scored["source"].isin(genes) & scored["target"].isin(genes)
    return pd.concat([best, scored[missed & among].head(top)])


@figure("curve")
def precision_recall(result: Evaluation, ax: Axes) -> None:
    """Precision against recall down the ranked edges, above the level of chance."""
    assert result.curve is not None
    chance = result.metrics["chance"]["ppv"]
    _curve(ax, result.curve["recall"], result.curve["precision"], (chance, chance))
    ax.set(xlabel="Recall", ylabel="Precision")


@figure("curve")
def roc(result: Evaluation, ax: Axes) -> None:
    """The true against the false positive rate down the ranked edges, beside that of chance."""
    assert result.curve is not None
    _curve(ax, [0, *result.curve["fpr"]], [0, *result.curve["recall"]], (0, 1))
    ax.set(xlabel="False positive rate", ylabel="True positive rate")


def _curve(ax: Axes, x: ArrayLike, y: ArrayLike, chance: tuple[float, float]) -> None:
    ax.plot(x, y, color=BLUE, label="Inferred")
    ax.plot((0, 1), chance, color=MUTED, linestyle="--", linewidth=0.9, label="Chance")
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    ax.legend(frameon=False, fontsize=8.5)
