"""How well the four observations of Dong and Horvath (2007) hold in a set of modules."""

import numpy as np
import pandas as pd

from genewire.model.arrays import Floats

_OF_MODULES = ("density", "centralization", "heterogeneity", "clustering")

_RELATIONSHIPS = (
    *((2, "module", name, f"{name}_cf_app") for name in _OF_MODULES),
    (2, "gene", "connectivity", "connectivity_cf_app"),
    (2, "gene", "clustering", "clustering_cf_app"),
    (2, "pair", "overlap", "overlap_cf_app"),
    (3, "module", "clustering", "clustering_expected"),
    (3, "module", "hub_overlap", "hub_overlap_expected"),
    (3, "pair", "overlap", "overlap_expected"),
    (4, "gene", "conformity", "conformity_expected"),
    (4, "module", "clustering", "clustering_of_connectivity"),
    (4, "pair", "overlap", "overlap_of_connectivity"),
)
"""The observation, the table that it is read from, and the two columns that should agree."""

_COLUMNS = ("observation", "level", "observed", "expected", "points")
_FIT_COLUMNS = ("mean_observed", "mean_expected", "r_squared", "r_squared_given_size")


def observations(
    by_module: pd.DataFrame, by_gene: pd.DataFrame, by_pair: pd.DataFrame | None
) -> pd.DataFrame:
    """Observation 1 sets modules against the unassigned genes. The others concern modules only."""
    is_module, factorizability = by_module.index != 0, by_module["factorizability"]
    groups = {"module": factorizability[is_module], "unassigned": factorizability[~is_module]}
    rows: list[tuple[object, ...]] = [
        (1, level, "factorizability", None, group.count(), group.mean(), *[np.nan] * 3)
        for level, group in groups.items()
    ]
    tables = {"module": by_module.reset_index(), "gene": by_gene, "pair": by_pair}
    sizes = {
        level: table["module"].map(by_module["size"][is_module]).to_numpy(float)
        for level, table in tables.items()
        if table is not None
    }
    for number, level, observed, expected in _RELATIONSHIPS:
        if (table := tables[level]) is not None:
            points = np.stack([table[observed], table[expected], sizes[level]])
            rows.append((number, level, observed, expected, *_fit(_complete(points))))
    return pd.DataFrame(rows, columns=[*_COLUMNS, *_FIT_COLUMNS])


def size_correlations(by_module: pd.DataFrame) -> pd.DataFrame:
    """The paper's figures count the unassigned genes as one more module."""
    names = ["factorizability", *_OF_MODULES, "mean_conformity"]
    groups = {"with_unassigned": by_module, "modules_only": by_module[by_module.index != 0]}
    columns = {
        title: [_correlation(*_complete(np.stack([part[name], part["size"]]))) for name in names]
        for title, part in groups.items()
    }
    return pd.DataFrame(columns, pd.Index(names, name="concept"))


def _complete(points: Floats) -> Floats:
    return points[:, np.isfinite(points).all(axis=0)]


def _fit(points: Floats) -> tuple[int, float, float, float, float]:
    observed, expected, size = points
    if len(size) == 0:
        return 0, np.nan, np.nan, np.nan, np.nan
    partial = _correlation(_given(size, observed), _given(size, expected), fitted=1)
    r_squared = _correlation(observed, expected) ** 2
    return len(size), observed.mean(), expected.mean(), r_squared, partial**2


def _given(size: Floats, values: Floats) -> Floats:
    """What a straight line in size leaves of the values, about their mean."""
    centred = size - size.mean()
    remainder: Floats = values - centred * (centred @ values) / (centred @ centred or 1)
    return remainder


def _correlation(first: Floats, second: Floats, fitted: int = 0) -> float:
    """NaN where a line fits any points, or where one side varies by rounding alone."""
    if len(first) < 3 + fitted or any(np.ptp(v) <= 1e-6 * np.abs(v).max() for v in (first, second)):
        return np.nan
    return float(np.corrcoef(first, second)[0, 1])
