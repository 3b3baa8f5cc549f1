"""What the machine offers: cores and memory."""

import ctypes
import os
import re
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

import psutil

from genewire.model.errors import GenewireError

_UNITS = {"k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
MEMORY_LIMIT = ContextVar[int | None]("memory_limit", default=None)
"""That of the job now running, so that readers need not be handed its engine."""

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_CGROUPS = Path("/sys/fs/cgroup")


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def resident_memory() -> int:
    """The bytes that this process holds."""
    return psutil.Process().memory_info().rss


def release_free_memory() -> None:
    """Have glibc hand back what was freed: it keeps a hundred megabytes after reading a table."""
    if _TRIM is not None:
        _TRIM(0)


def available_memory() -> int:
    """The bytes that the machine, the cgroup and the job's limit still leave this process."""
    limits = [path.read_text().strip() for path in _cgroup_limit_files() if path.is_file()]
    left = [int(limit) - resident_memory() for limit in limits if limit.isdigit()]
    if (limit := MEMORY_LIMIT.get()) is not None:
        left.append(limit - resident_memory())
    return max(0, min([psutil.virtual_memory().available, *left]))


def _cgroup_limit_files() -> Iterator[Path]:
    """Those of the process's own groups and their ancestors, as a container or SLURM sets them."""
    membership = Path("/proc/self/cgroup")
    for line in membership.read_text().splitlines() if membership.exists() else ():
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for folder in (group, *group.parents):
            yield _CGROUPS / folder / "memory.max"
            yield _CGROUPS / "memory" / folder / "memory.limit_in_bytes"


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
