"""Whether a column of numbers behaves as the samples beside it do."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats, Mask

_FEWEST_ROWS = 20
_MOST_ROWS = 2000
_FEWEST_SAMPLES = 3

_AGREEMENT = 0.7
"""The rank correlation with the median sample from which samples are said to agree."""

_CHANCE = 0.2


class Likeness(NamedTuple):
    """For each column, whether it is clearly a sample, and whether it is clearly none."""

    alike: Mask
    unlike: Mask


def compare_columns(values: Floats, labels: list[str], tested: Mask, samples: Mask) -> Likeness:
    """Compare the `tested` columns with the `samples`, on rows spread evenly by label.

    A sample follows the others in which genes are high or, if it is of another kind, still has
    their distribution. A gene's length or score does neither. Nor does a failed library, but
    that shows in its many zeros.
    """
    alike, unlike = np.zeros((2, len(tested)), bool)
    if len(values) < _FEWEST_ROWS or samples.sum() < _FEWEST_SAMPLES or not tested.any():
        return Likeness(alike, unlike)
    order = np.argsort(np.array(labels, object)) if labels else np.arange(len(values))
    rows = order[:: -(-len(values) // _MOST_ROWS)]
    some = np.flatnonzero(samples)[:: -(-int(samples.sum()) // 50)]
    peers, columns = (pd.DataFrame(values[np.ix_(rows, c)]) for c in (some, np.flatnonzero(tested)))
    distinct = columns.nunique().to_numpy()
    is_shallow = ((columns == 0).mean().to_numpy() > 1 / 3) & (distinct > 10)

    profile = peers.rank(pct=True).median(axis=1)
    usual, own = np.median(_agreement(peers, profile)), _agreement(columns, profile)
    usual_distance, distance = np.median(_distance(peers, peers)), _distance(columns, peers)
    alike[tested] = (usual >= _AGREEMENT) & (own > 0.9 * usual)
    follows = own > max(0.6 * usual, _CHANCE)
    apart = distance > max(0.25 if usual >= _AGREEMENT else 0.4, 3 * usual_distance)
    unlike[tested] = apart & ~follows & ~is_shallow & (distinct > 1)
    return Likeness(alike, unlike)


def _agreement(columns: pd.DataFrame, profile: pd.Series) -> Floats:
    """The correlation of each column's ranks with the profile; a gap counts as the middle."""
    ranks = np.column_stack([profile, columns.rank(pct=True)])
    centred = np.nan_to_num(ranks - pd.DataFrame(ranks).mean().to_numpy())
    unit = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
    return np.asarray(unit[:, 0] @ unit[:, 1:])


def _distance(columns: pd.DataFrame, peers: pd.DataFrame) -> Floats:
    """The largest gap between each column's distribution function and the peers' median one."""
    pooled = peers.to_numpy()[np.isfinite(peers.to_numpy())]
    points = np.quantile(pooled, np.linspace(0, 1, 41)) if pooled.size else np.zeros(1)

    def shares(frame: pd.DataFrame) -> Floats:
        below = (frame.to_numpy() <= points[:, None, None]).sum(axis=1)
        return np.asarray(below / np.maximum(frame.count().to_numpy(), 1))

    return np.asarray(abs(shares(columns) - np.median(shares(peers), axis=1)[:, None]).max(axis=0))
