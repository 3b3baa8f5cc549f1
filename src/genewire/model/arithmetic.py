"""Arithmetic that several packages share."""

import math


def ratio(part: float, whole: float) -> float:
    """NaN where there is nothing to divide by."""
    return float(part / whole) if whole else math.nan
