"""Choosing the soft-threshold power."""

import pandas as pd

from genewire.model.record import Journal

_GOOD_FIT = 0.85

_FEW_LINKS, _AMPLE_LINKS = 3.0, 10.0
"""Mean connectivities. With few links, overlaps are so small that the tree cut loses the weaker
genes of each module. Noise, too, fits a power law there."""

_UNLIKE_NOISE = 0.4
"""A heterogeneity. With ample links, independent genes all have much the same connectivity."""

_POWER_BELOW_SAMPLES = {20: 9, 30: 8, 40: 7}
_POWER_FOR_MANY_SAMPLES = 6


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
