"""The figures of an inferred network against the true one."""

import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from genewire.model.errors import GenewireError
from genewire.model.results.validation import Evaluation
from genewire.report import graphs
from genewire.report.canvas import NothingToDrawError, figure
from genewire.report.marks import BLUE, FAINT, MUTED, ORANGE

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
