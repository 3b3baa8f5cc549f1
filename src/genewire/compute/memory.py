"""The memory that the machine offers, and the limit on what the process may hold."""

import ctypes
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

_LATE_LIBRARY_BYTES = 60 * 10**6
"""For the compiler and the libraries that load after a decision is taken."""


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


class Budget:
    """`set_aside` bytes of the limit are kept for the threads' temporaries."""

    def __init__(self, memory: str | int | None) -> None:
        self.limit = (
            resident_memory() + available_memory() if memory is None else parse_size(memory)
        )
        self.set_aside = 0

    def spare(self) -> int:
        """The bytes that are left; negative if there are none."""
        return self.limit - self._held() - _LATE_LIBRARY_BYTES - self.set_aside

    def _held(self) -> int:
        if resident_memory() > self.limit // 3:
            release_free_memory()
        return resident_memory()

    def require(self, nbytes: int, purpose: str) -> None:
        """Refuse work that the limit cannot hold, even without a margin, before it starts."""
        if (needed := self._held() + nbytes) > self.limit:
            raise GenewireError(
                f"{purpose} needs up to {format_size(needed)} of memory, with what "
                f"the process holds already, but the limit is {format_size(self.limit)}. Raise "
                "--memory or use a larger machine."
            )
