"""Inner products of centred K in about m√m float32 steps a pair, for many pairs at once.

K is the covariance of a Brownian motion at a gene's values. Take every b-th sorted value as a
knot: the motion is then a straight line between each two knots, plus independent bridges. So,
exactly, K = Σ φ φᵀ + R (but for terms that centring removes), where for the stretch from `low` to
`high`

- the *ramp* φ is the gene clipped to the stretch, over √(high − low), and
- the *bridge* R[k, l] is (x[k] − low)(high − x[l]) / (high − low) for x[k] ≤ x[l] within it.

Against another gene's K, each of the m/b ramps costs one running sum in that gene's order, and the
bridges have mb/2 entries in all. Either part follows the order of one gene alone, so the lanes
hold `LANES` genes of the other side.
"""

import math
from itertools import pairwise

import numpy as np

from genewire.association.distance_correlation.lanes import LANES, lane_table, load, spread, store
from genewire.association.distance_correlation.pairs import Order, SortedGenes
from genewire.compute.jit import kernel
from genewire.compute.tiles import inner_products, spans
from genewire.model.arrays import Floats, Floats32, Ints

_RUN = 64
"""Steps summed apart before they join the total, which keeps rounding from piling up."""


def centred_products(rows: SortedGenes, cols: SortedGenes) -> Floats:
    """⟨K, L⟩ after double centring, for each row gene's K and column gene's L."""
    stride = math.isqrt(4 * rows.values.shape[1])
    products = _bridge_products(rows, cols, stride)
    _add_ramp_products(rows, cols, stride, products)
    return products


def _bridge_products(rows: SortedGenes, cols: SortedGenes, stride: int) -> Floats:
    samples = rows.values.shape[1]
    rise, fall, bridge_sums = _bridges(rows.falling, rows.order, stride)
    # The centred L is min(y[k], y[l]) − centres[k] − centres[l].
    centres = cols.row_sums / samples + np.minimum(cols.values, 0)
    centres -= cols.row_sums.mean(axis=1, keepdims=True) / (2 * samples)
    products = inner_products(bridge_sums, -2 * centres)
    table, sums = lane_table(samples), lane_table(len(products))
    for group in spans(len(cols.values), LANES):
        width = group.stop - group.start
        table[:, :width] = cols.values[group].T
        _sum_bridges(table, rows.order, rise, fall, stride, sums)
        products[:, group] += sums[:, :width]
    return products


def _add_ramp_products(rows: SortedGenes, cols: SortedGenes, stride: int, products: Floats) -> None:
    samples = rows.values.shape[1]
    sides = _side(cols.order, cols.falling), _side(cols.order[:, ::-1], -cols.falling[:, ::-1])
    knots = rows.falling[:, [*range(0, samples - 1, stride), -1]]
    table = lane_table(samples)
    for group in spans(len(products), LANES):
        values, sums = rows.values[group].T.copy(), lane_table(len(cols.values))
        for high, low in pairwise(knots[group].T.copy()):
            if (high > low).any():
                _fill_ramps(values, low, high, table)
                for side in sides:
                    _sum_ramps(table, *side, sums)
        products[group] += sums[:, : values.shape[1]].T


def _side(order: Order, falling: Floats) -> tuple[Order, Floats32, Ints]:
    """For the positive values: their samples, the drop from each to the next, and their number."""
    counts = np.count_nonzero(falling > 0, axis=1)
    longest = counts.max(initial=0)
    drops = -np.diff(falling[:, : longest + 1])
    return order[:, :longest].copy(), drops.astype(np.float32), counts


@kernel
def _bridges(falling: Floats, order: Order, stride: int) -> tuple[Floats32, Floats32, Floats]:
    """R[k, l] = fall[k] rise[l] for places k ≤ l in one stretch; and R's row sums, by sample."""
    rise, fall = np.zeros(falling.shape, np.float32), np.zeros(falling.shape, np.float32)
    row_sums = np.zeros(falling.shape)
    last = falling.shape[1] - 1
    for gene, x in enumerate(falling):
        for start in range(0, last, stride):
            stop = min(start + stride, last)
            high, low = x[start], x[stop]
            if high == low:
                continue
            falls = rises = 0.0
            for k in range(start + 1, stop):
                rise[gene, k], fall[gene, k] = x[k] - low, (high - x[k]) / (high - low)
                rises += rise[gene, k]
            for k in range(start + 1, stop):
                falls += fall[gene, k]
                rises -= rise[gene, k]
                row_sums[gene, order[gene, k]] = falls * rise[gene, k] + fall[gene, k] * rises
    return rise, fall, row_sums


@kernel
def _sum_bridges(
    table: Floats32,
    order: Order,
    rise: Floats32,
    fall: Floats32,
    stride: int,
    sums: Floats32,
) -> None:
    """Σ R[k, l] min(y[k], y[l]) for each gene's R and each lane's y."""
    for gene in range(len(order)):
        total = spread(0)
        for start in range(1, order.shape[1], stride):
            stretch = spread(0)
            for later in range(start, min(start + stride, order.shape[1]) - 1):
                if rise[gene, later] == 0:
                    break
                y = load(table, order[gene, later])
                row = spread(fall[gene, later] / 2) * y
                for k in range(np.uint64(start), np.uint64(later)):
                    row += spread(fall[gene, k]) * min(y, load(table, order[gene, k]))
                stretch += spread(rise[gene, later]) * row
            total += stretch
        store(sums, gene, total + total)


@kernel
def _fill_ramps(values: Floats, low: Floats, high: Floats, table: Floats32) -> None:
    """Each lane's ramp for one stretch, centred."""
    mean = np.zeros(len(low))
    for x in values:
        for lane in range(len(x)):
            mean[lane] += min(max(x[lane], low[lane]), high[lane]) - low[lane]
    mean /= len(values)
    scale = 1 / np.sqrt(high - low + (high == low))
    for k, x in enumerate(values):
        for lane in range(len(x)):
            ramp = min(max(x[lane], low[lane]), high[lane]) - low[lane]
            table[k, lane] = (ramp - mean[lane]) * scale[lane]


@kernel
def _sum_ramps(
    table: Floats32, order: Order, drops: Floats32, counts: Ints, sums: Floats32
) -> None:
    """Add one side's part of φᵀ L φ, for each lane's φ and each gene's L.

    That is the squared running sum of φ, weighted by the drop to the gene's next value. Values
    tied with the median, such as the zeros of sparse counts, are on neither side and cost nothing.
    """
    for gene in range(len(order)):
        total = before = spread(0)
        for start in range(0, counts[gene], _RUN):
            squares = since = spread(0)
            for k in range(np.uint64(start), np.uint64(min(start + _RUN, counts[gene]))):
                since += load(table, order[gene, k])
                running = before + since
                squares += spread(drops[gene, k]) * running * running
            before += since
            total += squares
        store(sums, gene, load(sums, gene) + total)
