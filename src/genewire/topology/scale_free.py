"""Scale-free topology: the soft threshold that gives it, and the power law of the degrees."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from genewire.compute.engine import Engine
from genewire.compute.jit import summing_kernel
from genewire.compute.tiles import Margins, Tile, TiledMatrix
from genewire.model.arrays import Floats, Floats32, Ints
from genewire.model.messages import Journal
from genewire.topology.adjacency import similarity
from genewire.topology.concepts import concepts_of_connectivity

CANDIDATE_POWERS = (*range(1, 11), *range(12, 21, 2))

_BINS = 10
_EMPTY_BIN_FREQUENCY = 1e-9

_GOOD_FIT = 0.85

_FEW_LINKS, _AMPLE_LINKS = 3.0, 10.0
"""Mean connectivities. With few links, the TOM is so small that the tree cut loses the weaker
genes of each module. Noise, too, fits a power law there."""

_UNLIKE_NOISE = 0.4
"""A heterogeneity. With ample links, independent genes all have much the same connectivity."""

_POWER_BELOW_SAMPLES = {20: 9, 30: 8, 40: 7}
_POWER_FOR_MANY_SAMPLES = 6

_FEWEST_DEGREES = 3
_LARGEST_EXPONENT = 10
_GRID_POINTS, _REFINEMENTS = 201, 4


def scan_powers(measure: TiledMatrix, network_type: str, engine: Engine) -> pd.DataFrame:
    """The fit and the connectivity at every candidate power, from one pass over the tiles."""
    degrees = engine.row_sums(_margins, (measure, network_type), measure.size, "Scanning powers")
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


def _margins(shared: tuple[TiledMatrix, str], tile: Tile) -> Margins:
    measure, network_type = shared
    base = tile.each_pair_once(similarity(measure.block(tile), network_type))
    by_row, by_col = (np.zeros((len(CANDIDATE_POWERS), length)) for length in tile.shape)
    _sum_powers(base, np.diff((0, *CANDIDATE_POWERS)), by_row, by_col)
    return by_row, by_col


@summing_kernel
def _sum_powers(base: Floats32, steps: Ints, by_row: Floats, by_col: Floats) -> None:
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


def choose_power(scan: pd.DataFrame, samples: int, network_type: str, journal: Journal) -> int:
    """The lowest power that gives a scale-free network, else the usual one or a lower one."""
    fitting = scan[
        (scan["r_squared"] > _GOOD_FIT) & (scan["slope"] < 0) & (scan["mean_k"] >= _FEW_LINKS)
    ]
    if len(fitting):
        power, fit = int(fitting.index[0]), fitting.iloc[0]
        reason = (
            f"the lowest that gives a scale-free network (R² {fit['r_squared']:.2f}, "
            f"mean connectivity {fit['mean_k']:.1f})"
        )
    else:
        power, reason = _fallback(scan, samples, network_type)
        reason += (
            f", since no power gives a scale-free network (R² > {_GOOD_FIT} with mean "
            f"connectivity ≥ {_FEW_LINKS:g})"
        )
    journal.decide("power", power, f"Power {power}, {reason}.", "--power")
    return power


def _fallback(scan: pd.DataFrame, samples: int, network_type: str) -> tuple[int, str]:
    by_samples = (power for limit, power in _POWER_BELOW_SAMPLES.items() if samples < limit)
    usual = next(by_samples, _POWER_FOR_MANY_SAMPLES) * (2 if network_type == "signed" else 1)
    linked = scan.index[(scan["mean_k"] >= _AMPLE_LINKS) & (scan["heterogeneity"] > _UNLIKE_NOISE)]
    if scan["mean_k"][usual] < _FEW_LINKS and len(linked):
        return int(linked[-1]), f"the highest that leaves a mean connectivity of {_AMPLE_LINKS:g}"
    return usual, f"the usual one for {samples} samples"


class PowerLaw(NamedTuple):
    """The frequency of degree k is about ``scale * k**gamma``."""

    gamma: float
    scale: float
    r_squared: float


def degree_frequencies(edges: pd.DataFrame) -> pd.DataFrame:
    """By degree from 1, the share of genes with that in-, out- and mixed degree.

    Mixed degree is the number of neighbours. The other two count the edges that are directed; all
    are, if the table does not say. Shares are of the genes for which that degree is not 0.
    """
    codes, genes = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    first, second = np.split(codes, 2)
    size = max(len(genes), 1)
    distinct = first != second
    directed = distinct & np.asarray(edges.get("directed", True), bool)
    sources, targets = np.divmod(pd.unique((first * size + second)[directed]), size)
    pairs = pd.unique((np.minimum(first, second) * size + np.maximum(first, second))[distinct])
    ends = {"in": targets, "out": sources, "mixed": np.concatenate(np.divmod(pairs, size))}
    shares = {}
    for name, end in ends.items():
        degrees = pd.Series(np.bincount(end))
        shares[name] = degrees[degrees > 0].value_counts(normalize=True)
    return pd.DataFrame(shares).fillna(0).sort_index().rename_axis("degree")


def fit_power_law(frequencies: pd.Series) -> PowerLaw:
    """Least squares on the untransformed frequencies of the degrees that occur; NaN if too few."""
    seen = frequencies[frequencies > 0]
    if len(seen) < _FEWEST_DEGREES or seen.nunique() == 1:
        return PowerLaw(np.nan, np.nan, np.nan)
    degrees, observed = seen.index.to_numpy(float), seen.to_numpy(float)
    # For a given exponent the scale has a closed form, which leaves a search in one dimension.
    gamma, reach = 0.0, float(_LARGEST_EXPONENT)
    for _ in range(_REFINEMENTS):
        gammas = np.linspace(gamma - reach, gamma + reach, _GRID_POINTS)
        scales, errors = _best_scales(degrees ** gammas[:, None], observed)
        best = errors.argmin()
        gamma, reach = float(gammas[best]), gammas[1] - gammas[0]
    r_squared = 1 - errors[best] / observed.var()
    return PowerLaw(gamma, float(scales[best]), float(r_squared))


def _best_scales(shapes: Floats, observed: Floats) -> tuple[Floats, Floats]:
    """For each row of `shapes`, the multiple nearest to `observed`, and its mean squared error."""
    scales = shapes @ observed / np.square(shapes).sum(axis=1)
    return scales, np.square(scales[:, None] * shapes - observed).mean(axis=1)
