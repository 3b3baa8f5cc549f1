"""What the machine offers, and the hold on it: memory, cores and scratch files."""

import ctypes
import os
import re
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path

import numpy as np
import psutil
from threadpoolctl import threadpool_limits

from genewire.model.arrays import Floats32
from genewire.model.messages import GenewireError

_UNITS = {"k": 10**3, "m": 10**6, "g": 10**9, "t": 10**12}
MEMORY_LIMIT = ContextVar[int | None]("memory_limit", default=None)
"""That of the job now running, so that readers need not be handed its engine."""

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_CGROUPS = Path("/sys/fs/cgroup")

_LATE_LIBRARY_BYTES = 60 * 10**6
"""For the compiler and the libraries that load after a decision is taken."""

_ON_DISK = Path("/var/tmp")
"""Many systems keep /tmp in memory."""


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


def parse_size(size: str | float) -> int:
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

    def __init__(self, memory: str | float | None) -> None:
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


class _SharedLimit:
    """Holds BLAS to one thread while any engine is open.

    The engine's own threads call BLAS side by side. A multithreaded OpenBLAS would oversubscribe
    the cores, and has given wrong products under concurrent calls (numpy issue 29391). The limit is
    process-wide, so the first holder sets it and the last one lifts it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if self._holders == 0:
                self._limit.enter_context(threadpool_limits(1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if self._holders == 0:
                    self._limit.close()


single_threaded_blas = _SharedLimit().hold


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class StaysLocalError(TypeError):
    """Raised on pickling what cannot leave this process. Its tasks then run here."""


class ScratchFile:
    """Rows × columns of float32, zero at first, in a file that has no name and so leaves no trace.

    The file is read and written, not mapped: mapped pages would count as the process's memory.
    """

    def __init__(self, rows: int, width: int, folder: Path | None) -> None:
        self._width, self._folder, self._lock = width, scratch_folder(folder), threading.Lock()
        require_disk(4 * rows * width, self._folder)
        try:
            self._file = tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._file.truncate(4 * rows * width)
        except OSError as error:
            raise _unusable(self._folder, error) from None

    def read(self, top: int, left: int, block: Floats32) -> Floats32:
        """Fill `block`, whose rows must each be contiguous, from the entries at (top, left) on."""
        self._transfer(top, left, block, write=False)
        return block

    def row(self, position: int) -> Floats32:
        return self.read(position, 0, np.empty((1, self._width), np.float32)).reshape(-1)

    def write(self, top: int, left: int, block: Floats32) -> None:
        self._transfer(top, left, block, write=True)

    def _transfer(self, top: int, left: int, block: Floats32, write: bool) -> None:
        move = self._file.write if write else self._file.readinto
        try:
            with self._lock:
                for row, values in enumerate(block, top):
                    self._file.seek(4 * (row * self._width + left))
                    remaining = values.data.cast("B")
                    while remaining:
                        remaining = remaining[move(remaining) :]
        except OSError as error:
            raise _unusable(self._folder, error) from None

    def __reduce__(self) -> str:
        raise StaysLocalError


def scratch_folder(given: Path | None) -> Path:
    if given is None and "TMPDIR" not in os.environ and os.access(_ON_DISK, os.W_OK):
        return _ON_DISK
    return given or Path(tempfile.gettempdir())


def require_disk(nbytes: int, folder: Path) -> None:
    try:
        free = shutil.disk_usage(folder).free
    except OSError as error:
        raise _unusable(folder, error) from None
    if nbytes > free:
        raise GenewireError(
            f"What does not fit in memory needs {format_size(nbytes)} in {folder}, which has "
            f"{format_size(free)} free. Raise --memory, or name a larger disk in --scratch."
        )


def _unusable(folder: Path, error: OSError) -> GenewireError:
    return GenewireError(
        f"{folder}: the scratch file cannot be used: {error.strerror or error}. Name another "
        "folder in --scratch, or raise --memory."
    )
