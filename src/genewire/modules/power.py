"""Choosing the soft-threshold power."""

import pandas as pd

from genewire.model.record import Journal

_GOOD_FIT = 0.85
_LOWEST_MEAN_CONNECTIVITY = 1.0
"""Noise fits a power law too, at powers so high that hardly any links are left."""

_POWER_BELOW_SAMPLES = {20: 9, 30: 8, 40: 7}
_POWER_FOR_MANY_SAMPLES = 6


def choose_power(scan: pd.DataFrame, samples: int, network_type: str, journal: Journal) -> int:
    """The lowest power that gives a scale-free network, else the usual one for the sample size."""
    fitting = scan[
        (scan["r_squared"] > _GOOD_FIT)
        & (scan["slope"] < 0)
        & (scan["mean_k"] >= _LOWEST_MEAN_CONNECTIVITY)
    ]
    if len(fitting):
        power, fit = int(fitting.index[0]), fitting.iloc[0]
        reason = (
            f"the lowest that gives a scale-free network (R² {fit['r_squared']:.2f}, "
            f"mean connectivity {fit['mean_k']:.1f})"
        )
    else:
        usual = (power for limit, power in _POWER_BELOW_SAMPLES.items() if samples < limit)
        power = next(usual, _POWER_FOR_MANY_SAMPLES) * (2 if network_type == "signed" else 1)
        reason = (
            f"the usual one for {samples} samples, since no power gives a scale-free network "
            f"(R² > {_GOOD_FIT} with mean connectivity ≥ {_LOWEST_MEAN_CONNECTIVITY:g})"
        )
    journal.decide("power", power, f"Power {power}, {reason}.", "--power")
    return power
