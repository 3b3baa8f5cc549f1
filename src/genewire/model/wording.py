"""Phrases shared by messages and summaries."""

from collections.abc import Collection
from itertools import islice


def counted(number: int, noun: str) -> str:
    """``1 gene``, ``3,600 genes``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def a_few(names: Collection[object], most: int = 5) -> str:
    """The first names, and how many more there are."""
    shown = ", ".join(str(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def duration(seconds: float) -> str:
    """``40 seconds``, ``3 minutes``."""
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")
