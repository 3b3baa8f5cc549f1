"""One pair at a time, in float64: centring in m steps, and the inner product in m log m.

Both rest on K[k, l] = min(x[k], x[l]) − min(x[k], 0) − min(x[l], 0). A value's summed minimum
with others follows from the number and the sum of those above it.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.compute.jit import kernel, summing_kernel
from genewire.compute.rows import CONSTANT_SHARE, MIN_SHARED_SAMPLES
from genewire.model.arrays import Floats, Floats32, Mask, nonzero

type Order = NDArray[np.uint32]

_FLOAT32_ERROR = 2e-6
"""The error of a product p from `knots`, over p + 1/√m: what heavy tails and ties reach."""

_TOLERANCE = 5e-6
"""The most that this error may change a distance correlation."""


class SortedGenes(NamedTuple):
    """Arrays with a row for each gene.

    Attributes
    ----------
    values
        Less the median, 0 where missing, and scaled so that the centred K has length 1.
    order, falling
        The samples from the largest value to the smallest, and the values in that order.
    row_sums
        Of K.
    varies
        Whether the gene can be measured at all.
    """

    values: Floats
    order: Order
    falling: Floats
    row_sums: Floats
    observed: Mask
    complete: Mask
    varies: Mask

    @classmethod
    def of(cls, table: Floats) -> SortedGenes:
        values = np.array(table, np.float64, order="C")
        observed = ~np.isnan(values)
        counts = observed.sum(axis=1)
        values -= np.take_along_axis(np.sort(values), counts[:, None] // 2, axis=1)
        values[~observed] = 0
        values /= nonzero(np.abs(values).max(axis=1, keepdims=True))  # or squares may overflow
        order = np.argsort(-values).astype(np.uint32)
        falling = np.take_along_axis(values, order, axis=1)
        row_sums = np.empty_like(values)
        lengths = _own_lengths(values, order, falling, observed, row_sums)
        for array in values, falling, row_sums:
            array /= nonzero(lengths)[:, None]
        complete = counts == values.shape[1]
        return cls(values, order, falling, row_sums, observed, complete, lengths > 0)

    def take(self, genes: slice) -> SortedGenes:
        return SortedGenes._make(array[genes] for array in self)


def correlate(rows: SortedGenes, cols: SortedGenes, products: Floats) -> Floats32:
    """Distance correlations from the products of K centred on all samples, NaN where not known."""
    _settle(rows, cols, products)
    return np.sqrt(np.clip(products, 0, 1, out=products), dtype=np.float32)


@kernel
def _settle(x: SortedGenes, y: SortedGenes, products: Floats) -> None:
    """Turn the products into dCor². Most are that already."""
    samples = x.values.shape[1]
    shared, a, b = np.empty(samples), np.empty(samples), np.empty(samples)
    for i in range(len(products)):
        values, order, falling, row_sums = x.values[i], x.order[i], x.falling[i], x.row_sums[i]
        observed = x.observed[i]
        for j in range(products.shape[1]):
            product = products[i, j]
            error = _FLOAT32_ERROR * (product + 1 / math.sqrt(samples))
            if x.complete[i] and y.complete[j] and _is_sure(product, error):
                continue
            products[i, j] = 0
            if not (x.varies[i] and y.varies[j]):
                continue
            count = _both(observed, y.observed[j], shared)
            lengths = _length(values, order, falling, shared, a)
            lengths *= _length(y.values[j], y.order[j], y.falling[j], shared, b)
            if lengths == 0:
                continue
            centring = _centring(a, b, count)
            product += _centring(row_sums, y.row_sums[j], samples) - centring
            if not _is_sure(product / lengths, error / lengths):
                product = _inner_product(order, falling, y.order[j], y.values[j]) - centring
            products[i, j] = product / lengths


@kernel
def _is_sure(square: float, error: float) -> bool:
    """Whether this error, which the square root magnifies near 0, is tolerable."""
    return error * error < 4 * _TOLERANCE**2 * square


@kernel
def _own_lengths(
    values: Floats, order: Order, falling: Floats, observed: Mask, row_sums: Floats
) -> Floats:
    lengths, own = np.empty(len(values)), np.empty(values.shape[1])
    for i in range(len(values)):
        _both(observed[i], observed[i], own)
        lengths[i] = _length(values[i], order[i], falling[i], own, row_sums[i])
    return lengths


@kernel
def _both(first: Mask, second: Mask, shared: Floats) -> int:
    """Fill `shared` with 1 where both hold and 0 elsewhere, and count the ones."""
    count = 0
    for k in range(len(shared)):
        shared[k] = first[k] & second[k]
        count += first[k] & second[k]
    return count


@summing_kernel
def _centring(a: Floats, b: Floats, count: int) -> float:
    """What double centring takes from the inner product of two matrices with these row sums."""
    sum_a = sum_b = ab = 0.0
    for k in range(len(a)):
        sum_a += a[k]
        sum_b += b[k]
        ab += a[k] * b[k]
    return 2 * ab / count - sum_a * sum_b / count**2


@summing_kernel
def _length(x: Floats, order: Order, falling: Floats, shared: Floats, row_sums: Floats) -> float:
    """The length of the centred K on the shared samples, or 0 if they allow no measurement.

    Also fills in K's row sums there.
    """
    _sum_from_above(order, falling, shared, row_sums)
    count = total = magnitudes = squares = 0.0
    for k in range(len(x)):
        count += shared[k]
        total += shared[k] * x[k]
        magnitudes += shared[k] * abs(x[k])
        squares += shared[k] * x[k] * x[k]
    # The length is half that of the centred distances, whose squares have a plain sum.
    positives, distances, distance_squares = (magnitudes + total) / 2, 0.0, 0.0
    for k in range(len(x)):
        row_sums[k] = shared[k] * (row_sums[k] + positives - count * min(x[k], 0))
        distance = shared[k] * (count * abs(x[k]) + magnitudes) - 2 * row_sums[k]
        distances += distance
        distance_squares += distance * distance
    left = 2 * (count * squares - total**2 - distance_squares / count) + (distances / count) ** 2
    measurable = count >= MIN_SHARED_SAMPLES and left > CONSTANT_SHARE * count * squares
    return math.sqrt(left) / 2 if measurable else 0.0


@kernel
def _sum_from_above(order: Order, falling: Floats, shared: Floats, sums: Floats) -> None:
    """For each sample, its summed difference from the shared samples above it."""
    count = total = 0.0
    for place in range(len(order)):
        sample = order[place]
        count += shared[sample]
        total += shared[sample] * falling[place]
        sums[sample] = count * falling[place] - total


@kernel
def _inner_product(order_x: Order, falling_x: Floats, order_y: Order, y: Floats) -> float:
    """⟨K, L⟩ without centring.

    The samples on either side of x = 0 come by falling magnitude, so K between one and all before
    it is its own magnitude. A Fenwick tree over y's order counts and sums those with a larger y.
    """
    samples = len(y)
    places = np.empty(samples, np.int64)
    for place in range(samples):
        places[order_y[place]] = place + 1
    product = 0.0
    for sign in 1, -1:
        tree = np.zeros((samples + 1, 2))
        count = positives = 0.0
        for step in range(samples):
            place = step if sign > 0 else samples - 1 - step
            x, sample = falling_x[place], order_x[place]
            if sign * x <= 0:
                break
            value = y[sample]
            if value == 0:
                continue
            earlier = positives - count * min(value, 0) + _visit(tree, places[sample], value)
            product += abs(x) * (2 * earlier + abs(value))
            count += 1
            positives += max(value, 0)
    return product


@kernel
def _visit(tree: Floats, place: int, value: float) -> float:
    """Enter a value, and return its summed difference from those at earlier places."""
    count = total = 0.0
    node = place
    while node > 0:
        count += tree[node, 0]
        total += tree[node, 1]
        node &= node - 1
    while place < len(tree):
        tree[place, 0] += 1
        tree[place, 1] += value
        place += place & -place
    return count * value - total
