"""How closely the connectivities follow a power law, for each candidate power."""

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.jit import summing_kernel
from genewire.compute.tiles import Tile, TiledMatrix
from genewire.model.arrays import Floats, Ints, Singles
from genewire.topology.adjacency import similarity
from genewire.topology.concepts import concepts_of_connectivity

CANDIDATE_POWERS = (*range(1, 11), *range(12, 21, 2))

_BINS = 10
_EMPTY_BIN_FREQUENCY = 1e-9


def scan_powers(measure: TiledMatrix, network_type: str, engine: Engine) -> pd.DataFrame:
    """The fit and the connectivity at every candidate power, from one pass over the tiles."""
    degrees = np.zeros((len(CANDIDATE_POWERS), measure.size))
    sweep = engine.sweep(_margins, (measure, network_type), measure.size, "Scanning powers")
    for tile, (by_row, by_col) in sweep:
        degrees[:, tile.rows] += by_row
        degrees[:, tile.cols] += by_col
    rows = [
        {
            **scale_free_fit(degree),
            "mean_k": degree.mean(),
            "median_k": np.median(degree),
            "max_k": degree.max(),
            **concepts_of_connectivity(degree),
        }
        for degree in degrees
    ]
    return pd.DataFrame(rows, index=pd.Index(CANDIDATE_POWERS, name="power"))


def scale_free_fit(degree: Floats) -> dict[str, float]:
    """Regress log frequency on log connectivity over ten bins of equal width.

    Empty bins stay in the fit, as in WGCNA. The truncated fit adds connectivity itself as a
    regressor, and its R² is adjusted.
    """
    if np.ptp(degree) <= 1e-6 * degree.max():
        return dict.fromkeys(("r_squared", "slope", "truncated_r_squared"), np.nan)
    edges = np.linspace(degree.min(), degree.max(), _BINS + 1)
    bins = np.searchsorted(edges[1:-1], degree)
    counts = np.bincount(bins, minlength=_BINS)
    means = np.bincount(bins, degree, _BINS) / np.maximum(counts, 1)
    typical = np.where(means > 0, means, (edges[:-1] + edges[1:]) / 2)
    log_frequency = np.log10(counts / len(degree) + _EMPTY_BIN_FREQUENCY)
    r_squared, slope = _regress(log_frequency, np.log10(typical))
    truncated, _ = _regress(log_frequency, np.log10(typical), typical / typical.max())
    return {
        "r_squared": r_squared,
        "slope": slope,
        "truncated_r_squared": 1 - (1 - truncated) * (_BINS - 1) / (_BINS - 3),
    }


def _regress(response: Floats, *regressors: Floats) -> tuple[float, float]:
    """R² and the first regressor's coefficient."""
    if np.ptp(response) == 0:
        return 0.0, 0.0
    design = np.column_stack([*regressors, np.ones(len(response))])
    coefficients = np.linalg.lstsq(design, response)[0]
    return 1 - np.var(response - design @ coefficients) / np.var(response), coefficients[0]


def _margins(shared: tuple[TiledMatrix, str], tile: Tile) -> tuple[Floats, Floats]:
    measure, network_type = shared
    base = tile.each_pair_once(similarity(measure.block(tile), network_type))
    by_row, by_col = (np.zeros((len(CANDIDATE_POWERS), length)) for length in tile.shape)
    _sum_powers(base, np.diff((0, *CANDIDATE_POWERS)), by_row, by_col)
    return by_row, by_col


@summing_kernel
def _sum_powers(base: Singles, steps: Ints, by_row: Floats, by_col: Floats) -> None:
    """Row and column sums of each power of `base`; each is 1 or 2 steps above the one before."""
    once, twice, raised = np.empty(base.shape[1]), np.empty(base.shape[1]), np.empty(base.shape[1])
    for i in range(len(base)):
        for j in range(len(raised)):
            once[j] = base[i, j]
            twice[j] = once[j] * once[j]
            raised[j] = 1.0
        for power, step in enumerate(steps):
            factor, col_sums, total = once if step == 1 else twice, by_col[power], 0.0
            for j in range(len(raised)):
                raised[j] *= factor[j]
                col_sums[j] += raised[j]
                total += raised[j]
            by_row[power, i] = total
