"""Lays out and draws a small graph."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import NDArray

from genewire.model.messages import GenewireError
from genewire.report.marks import INK, literal, shortened

_STEPS = 120


_REPULSION, _PULL_TO_CENTRE = 3, 0.25


_MOST_EDGES = 1000


_ALL_NAMED_UP_TO, _HUBS_NAMED = 30, 12


_ROOM_FOR_A_NAME = np.array([0.3, 0.08])


def checked_size(top: int) -> int:
    if not 1 <= top <= _MOST_EDGES:
        raise GenewireError(
            f"--top must be from 1 to {_MOST_EDGES:,}, not {top!r}. To draw a larger network, "
            "export it to Cytoscape or Gephi."
        )
    return top


def spring_layout(edges: pd.DataFrame) -> pd.DataFrame:
    """Each gene's x and y in [−1, 1]: edges pull and genes repel, from a fixed start."""
    codes, genes = pd.factorize(pd.concat([edges["source"], edges["target"]]), sort=True)
    size = len(genes)
    linked = np.zeros((size, size), np.float32)
    linked[codes[: len(edges)], codes[len(edges) :]] = 1
    linked = np.maximum(linked, linked.T)
    at = np.random.default_rng(0).normal(size=(size, 2)).astype(np.float32) * size**0.5
    for longest_step in np.geomspace(size**0.5, 0.02, _STEPS).tolist():
        squares = sum(np.subtract.outer(x, x) ** 2 for x in at.T) + np.float32(1e-3)
        distances = np.sqrt(squares)
        push = (_REPULSION / distances) / squares - linked * distances
        np.fill_diagonal(push, 0)
        force = at * (push.sum(axis=1, keepdims=True) - _PULL_TO_CENTRE) - push @ at
        length = np.linalg.norm(force, axis=1, keepdims=True)
        at += force * longest_step / np.maximum(4 * longest_step, length)
    at -= (at.max(axis=0) + at.min(axis=0)) / 2
    return pd.DataFrame(at / np.abs(at).max(axis=0).clip(1e-3), genes, ["x", "y"])


def circle_layout(genes: Sequence[str]) -> pd.DataFrame:
    """Clockwise from the top."""
    angles = np.linspace(0, 2 * np.pi, len(genes), endpoint=False)
    return pd.DataFrame({"x": np.sin(angles), "y": np.cos(angles)}, list(genes))


def draw_links(ax: Axes, places: pd.DataFrame, edges: pd.DataFrame, **properties: Any) -> None:
    ends = _ends(places, edges)
    ax.add_collection(LineCollection(list(ends), zorder=1, **properties), autolim=False)


def draw_arrowheads(ax: Axes, places: pd.DataFrame, edges: pd.DataFrame, color: str) -> None:
    """A head of fixed size, past the middle of each edge."""
    ends = _ends(places, edges)
    along = ends[:, 1] - ends[:, 0]
    heads = along / np.linalg.norm(along, axis=1, keepdims=True).clip(1e-9)
    ax.quiver(
        *(ends[:, 0] + 0.7 * along).T,
        *heads.T,
        angles="xy",
        pivot="tip",
        units="inches",
        scale=16,
        width=0.0125,
        color=color,
        headwidth=4,
        headaxislength=5,
        zorder=2,
    )


def gene_area(places: pd.DataFrame) -> float:
    """The size of a dot, in square points, that suits this many genes."""
    return float(1000 / (10 + len(places) ** 0.7))


def draw_genes(ax: Axes, places: pd.DataFrame, colors: Any, areas: Any) -> None:
    ax.scatter(places["x"], places["y"], areas, colors, edgecolors=INK, linewidths=0.4, zorder=3)
    ax.set(xlim=(-1.15, 1.15), ylim=(-1.15, 1.15))
    ax.set_axis_off()


def name_gene(ax: Axes, gene: object, x: float, y: float, **properties: Any) -> None:
    name = shortened(gene, 18)
    ax.text(x, y, name, size=7.5, color=INK, zorder=4, **literal(name), **properties)


def name_some_genes(
    ax: Axes, places: pd.DataFrame, edges: pd.DataFrame, symbols: Mapping[str, str]
) -> None:
    """All genes of a small graph, or else the best linked, where their names do not collide."""
    chosen = places.index.tolist()
    if len(places) > _ALL_NAMED_UP_TO:
        chosen = []
        for gene in edge_counts(edges).nlargest(_HUBS_NAMED).index:
            apart = (places.loc[chosen] - places.loc[gene]).abs() > _ROOM_FOR_A_NAME
            chosen += [gene] if apart.any(axis=1).all() else []
    backing = {"boxstyle": "round,pad=0.15", "color": "#ffffffcc", "linewidth": 0}
    for gene, x, y in places.loc[chosen].itertuples():
        name_gene(ax, symbols.get(gene, gene), x, y + 0.045, ha="center", va="bottom", bbox=backing)


def edge_counts(edges: pd.DataFrame) -> pd.Series:
    """Each gene's number of edges, by identifier."""
    ends: pd.Series = pd.concat([edges["source"], edges["target"]])
    return ends.value_counts().sort_index()


def _ends(places: pd.DataFrame, edges: pd.DataFrame) -> NDArray[np.floating]:
    return np.stack([places.loc[edges[end]].to_numpy() for end in ("source", "target")], axis=1)
