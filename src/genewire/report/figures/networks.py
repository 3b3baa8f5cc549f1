"""The figures of a measure and of an inferred network."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.ticker import LogLocator, NullLocator

from genewire.compute.tiles import spans
from genewire.model.errors import GenewireError
from genewire.model.results.edges import Association, Network
from genewire.model.results.modules import Modules
from genewire.report import graphs
from genewire.report.canvas import NothingToDrawError, figure
from genewire.report.marks import BLUE, FAINT, MUTED, RED, dots, note
from genewire.report.names import module_colors, symbols
from genewire.topology.degree_fit import degree_frequencies, fit_power_law

_ROWS_AT_ONCE = 256
_DEGREES = {"mixed": "Degree", "in": "In-degree", "out": "Out-degree"}


@figure("matrix", size=(4.8, 3.4))
def histogram(
    result: Association, ax: Axes, *, theta: float | Network | None = None, bins: int = 10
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
        cut = _theta_of(theta) if isinstance(theta, Network) else theta
        ax.axvline(cut, color=RED, linestyle="--", label=f"θ = {cut:g}", clip_on=False, zorder=3)
        ax.legend(frameon=False, fontsize=9)


def _theta_of(network: Network) -> float:
    for decision in network.record.decisions:
        if decision.topic == "theta" and isinstance(decision.value, int | float):
            return decision.value
    raise GenewireError("This network has no θ. Give a number, or a network made by DCNTC.")


@figure("edges", size=(7.6, 5.6), margins="none")
def network(result: Network, ax: Axes, *, top: int = 200) -> None:
    """The best edges, red where negative, between genes coloured by module."""
    edges = _some_edges(result).head(graphs.checked_size(top))
    places = graphs.spring_layout(edges)
    colors = np.where(edges["sign"] < 0, RED, MUTED).tolist()
    graphs.draw_links(ax, places, edges, colors=colors, linewidths=0.8, alpha=0.85)
    graphs.draw_arrowheads(ax, places, edges[edges["directed"]], MUTED)
    fill = to_rgba_array(FAINT)
    if isinstance(result, Modules):
        fill = module_colors(result, result.modules["module"].reindex(places.index, fill_value=0))
    graphs.draw_genes(
        ax, places, fill, graphs.gene_area(places) * graphs.degrees(edges)[places.index] ** 0.5
    )
    graphs.name_some_genes(ax, places, edges, symbols(result, places.index))


@figure("edges")
def degrees(result: Network, ax: Axes, *, degree: str = "mixed") -> None:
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


def _some_edges(result: Network) -> pd.DataFrame:
    if result.edges.empty:
        raise NothingToDrawError("The network has no edges.")
    return result.edges
