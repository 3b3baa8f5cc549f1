"""The figures of module detection: the power, the tree, the TOM and each module."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from numpy.typing import NDArray

from genewire.model.results.analysis import Modules, PowerScan, Study
from genewire.model.results.base import Result
from genewire.report import graphs
from genewire.report.canvas import WIDE, Inches, NothingToDrawError, figure
from genewire.report.marks import BLUE, INK, MOST_VECTOR_MARKS, MUTED, RED, color_scale, name_ticks
from genewire.report.names import find_module, module_colors, module_styles, symbols

_MOST_NAMED_SAMPLES, _MOST_UNSCALED_SAMPLES, _MOST_EIGENGENES = 50, 1000, 100


@figure("soft_threshold")
def power(result: Modules | PowerScan | Study, ax: Axes) -> None:
    """The scale-free fit of each candidate power, with the power that was used."""
    scan = result.tables["soft_threshold"]
    _over_powers(result, ax, -np.sign(scan["slope"]) * scan["r_squared"])
    ax.set(ylabel="Scale-free fit (signed R²)", ylim=(min(0, ax.get_ylim()[0]), 1.04))


@figure("soft_threshold")
def mean_connectivity(result: Modules | PowerScan | Study, ax: Axes) -> None:
    """The mean connectivity at each candidate power, with the power that was used."""
    _over_powers(result, ax, result.tables["soft_threshold"]["mean_k"])
    ax.set(ylabel="Mean connectivity", ylim=(0, None))


def _over_powers(result: Modules | PowerScan | Study, ax: Axes, values: pd.Series) -> None:
    ax.plot(values.index, values, "o-", color=BLUE, markersize=4, linewidth=1, clip_on=False)
    if result.power is not None:
        ax.axvline(result.power, color=RED, linewidth=0.9, linestyle="--")
        text, above = f"power {result.power:g}", ax.get_xaxis_transform()
        ax.text(
            result.power, 1.01, text, transform=above, ha="center", va="bottom", color=RED, size=8
        )
    ax.locator_params("x", integer=True, steps=[1, 2, 5, 10])
    ax.set(xlabel="Soft-threshold power", xlim=(0, None))


@figure("tree", "modules", size=WIDE)
def dendrogram(result: Result, ax: Axes) -> None:
    """The average-linkage tree of the genes, above their module colours."""
    leaves, heights = len(result.tables["tree"]) + 1, result.tables["tree"]["height"]
    span = max(heights.max() - heights.min(), 1e-3)
    x, y = _branches(result.tables["tree"], hang=0.04 * span)
    many = leaves > MOST_VECTOR_MARKS
    ax.plot(x, y, color=INK, linewidth=np.clip(12 / leaves**0.5, 0.15, 0.9), rasterized=many)
    low, high, top = heights.min() - 0.17 * span, heights.min() - 0.07 * span, heights.max()
    _color_band(ax, _leaf_colors(result)[None], (-0.5, leaves - 0.5, low, high))
    ax.set(xlim=(-0.5, leaves - 0.5), ylim=(low, top + 0.02 * span), xticks=[])
    ax.set(xlabel=f"{leaves:,} genes, coloured by module", ylabel="1 − topological overlap")
    ax.spines["bottom"].set_visible(False)


def _branches(tree: pd.DataFrame, hang: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Every bracket of the tree as one line, broken by NaN. Leaves hang below their parents."""
    leaves = len(tree) + 1
    left, right, height = (tree[column].to_numpy() for column in ("left", "right", "height"))
    places: list[float] = list(range(leaves))
    for first, second in zip(left.tolist(), right.tolist(), strict=True):
        places.append((places[first] + places[second]) / 2)
    at, gap = np.array(places), np.full(len(tree), np.nan)
    feet = [
        np.where(n < leaves, height - hang, height[(n - leaves).clip(0)]) for n in (left, right)
    ]
    x = np.column_stack([at[left], at[left], at[right], at[right], gap])
    y = np.column_stack([feet[0], height, height, feet[1], gap])
    return x.ravel(), y.ravel()


@figure("overlap_map", "modules", size=(5.2, 4.6), margins="fitted")
def overlap(result: Result, ax: Axes) -> None:
    """The topological overlap matrix (TOM) of all genes, in the order of the tree."""
    colors, values = _leaf_colors(result), result.tables["overlap_map"].to_numpy(float)
    size, gap, band = len(colors), 0.008 * len(colors), 0.045 * len(colors)
    highest = np.nanquantile(values[~np.eye(len(values), dtype=bool)], 0.999) or 1
    scale = PowerNorm(0.5, vmin=0, vmax=highest)
    image = ax.imshow(values, "YlOrRd", scale, extent=(0, size, size, 0), interpolation="none")
    _color_band(ax, colors[None], (0, size, -gap, -band))
    _color_band(ax, colors[:, None], (-band, -gap, size, 0))
    ax.set(xlim=(-band, size), ylim=(size, -band), xticks=[], yticks=[], aspect="equal")
    color_scale(ax, image, "Topological overlap")


def _leaf_colors(result: Result) -> NDArray[np.float64]:
    in_order = result.tables["modules"].dropna(subset="leaf").sort_values("leaf")
    return module_colors(result, in_order["module"])


def _color_band(
    ax: Axes, colors: NDArray[np.float64], extent: tuple[float, float, float, float]
) -> None:
    ax.imshow(colors, extent=extent, aspect="auto", interpolation="nearest")


def _eigengenes_size(result: Result) -> Inches:
    return WIDE[0], 1.5 + 0.15 * min(len(result.tables["concepts"]), _MOST_EIGENGENES)


@figure("eigengenes", "concepts", size=_eigengenes_size, margins="fitted")
def eigengenes(result: Result, ax: Axes) -> None:
    """The eigengenes of the 100 largest modules over the samples, which are in input order."""
    styles = {
        label: style
        for label, style in module_styles(result).items()
        if 0 < label <= _MOST_EIGENGENES
    }
    if not styles:
        raise NothingToDrawError("No modules were found, so there are no eigengenes.")
    table = result.tables["eigengenes"][[f"ME{label}" for label in styles]].dropna(how="all")
    scores = ((table - table.mean()) / table.std()).T
    scaling = "none" if len(table) <= _MOST_UNSCALED_SAMPLES else "nearest"  # bounds the file
    image = ax.imshow(scores, "RdBu_r", vmin=-3, vmax=3, aspect="auto", interpolation=scaling)
    name_ticks(ax.yaxis, [style.name for style in styles.values()])
    if len(table) <= _MOST_NAMED_SAMPLES:
        name_ticks(ax.xaxis, table.index, rotation=90)
    else:
        ax.set(xticks=[], xlabel=f"{len(table):,} samples, in input order")
    color_scale(ax, image, "Eigengene (z-score)")


@figure("hub_links", size=(4.0, 2.7), margins="none")
def module_network(result: Result, ax: Axes, *, module: int | str = 1) -> None:
    """The strongest links among a module's most connected genes, clockwise from its hub."""
    label = find_module(result, module)
    links = result.tables["hub_links"][result.tables["hub_links"]["module"] == label]
    if links.empty:
        raise NothingToDrawError(f"The genes of module {module} have no links.")
    genes = result.tables["modules"].loc[pd.concat([links["source"], links["target"]]).unique()]
    connectivity = genes["connectivity"].sort_values(ascending=False, kind="stable")
    places = graphs.circle_layout(connectivity.index.tolist())
    strength = (links["weight"] / links["weight"].max()).to_numpy() ** 2
    graphs.draw_links(ax, places, links, colors=MUTED, linewidths=0.3 + 1.2 * strength, alpha=0.45)
    areas = 30 + 90 * (connectivity / connectivity.max()) ** 2
    graphs.draw_genes(ax, places, module_styles(result)[label].color, areas)
    called = symbols(result, places.index)
    for gene, x, y in places.itertuples():
        side = "center" if abs(x) < 0.1 else "left" if x > 0 else "right"
        graphs.name_gene(
            ax,
            called.get(gene, gene),
            1.14 * x,
            (1.08 + 0.14 * y**2) * y,
            ha=side,
            va="center",
        )
    ax.set(xlim=(-2.15, 2.15), ylim=(-1.4, 1.4), aspect="equal")
