"""Files that hold what the memory budget cannot."""

import os
import shutil
import tempfile
import threading
import weakref
from pathlib import Path

import numpy as np

from genewire.compute.memory import format_size
from genewire.model.arrays import Singles
from genewire.model.errors import GenewireError

_ON_DISK = Path("/var/tmp")
"""Many systems keep /tmp in memory."""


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

    def read(self, top: int, left: int, block: Singles) -> Singles:
        """Fill `block`, whose rows must each be contiguous, from the entries at (top, left) on."""
        self._transfer(top, left, block, write=False)
        return block

    def row(self, position: int) -> Singles:
        return self.read(position, 0, np.empty((1, self._width), np.float32)).reshape(-1)

    def write(self, top: int, left: int, block: Singles) -> None:
        self._transfer(top, left, block, write=True)

    def _transfer(self, top: int, left: int, block: Singles, write: bool) -> None:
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
