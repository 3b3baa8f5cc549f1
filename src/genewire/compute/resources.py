"""What the machine offers: cores and memory."""

import os
import re
from pathlib import Path

import psutil

from genewire.model.errors import GenewireError

_UNITS = {"k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
_CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def available_memory() -> int:
    """Free memory in bytes, or the container's limit if that is lower."""
    limits = [path.read_text().strip() for path in map(Path, _CGROUP_LIMITS) if path.exists()]
    return min([psutil.virtual_memory().available, *map(int, filter(str.isdigit, limits))])


def parse_size(size: str | int) -> int:
    """Bytes from a number of bytes, or from text such as ``8GB``, ``512 MiB`` or ``1.5g``."""
    if not isinstance(size, str):
        return int(size)
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmgt])(i?)b?", size.strip().lower())
    if match is None:
        raise GenewireError(f"--memory must be a size such as 8GB or 500MB, not {size!r}.")
    number, unit, binary = match.groups()
    return int(float(number) * (1024 ** ("kmgt".index(unit) + 1) if binary else _UNITS[unit]))


def format_size(size: int) -> str:
    return f"{size / 10**9:,.1f} GB" if size >= 10**9 else f"{size / 10**6:.1f} MB"
