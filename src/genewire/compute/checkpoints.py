"""Finished parts of long work, kept on disk so that an interrupted run can go on from them.

Saving is a convenience. If the disk is full, or another run has the folder, work goes on without.
"""

import hashlib
import json
import shutil
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from genewire.model.record import Decision, Journal
from genewire.model.version import __version__

Arrays = dict[str, NDArray[Any]]

_WORTH_SAVING_SECONDS = 0.5
_DISK_SHARE = 0.05
"""A part is saved only if it takes less than this share of the free disk."""


@dataclass(frozen=True)
class Parts:
    """The saved parts of one computation; without a folder, nothing is kept."""

    folder: Path | None = None
    on_reuse: Callable[[], None] = lambda: None

    def saved(self) -> Iterator[Arrays]:
        """In the order of their numbers, up to the first that is missing or damaged."""
        number = 0
        while self.folder is not None:
            try:
                with (self.folder / f"{number}.npz").open("rb") as file:
                    arrays = dict(np.load(file))
            except (OSError, ValueError, EOFError, zipfile.BadZipFile):
                return
            self.on_reuse()
            yield arrays
            number += 1

    def save(self, number: int, arrays: Arrays) -> None:
        """A part that is cut short fails its checksum, and counts as missing."""
        if self.folder is not None:
            with suppress(OSError):
                self.folder.mkdir(exist_ok=True)
                nbytes = sum(array.nbytes for array in arrays.values())
                if nbytes < _DISK_SHARE * shutil.disk_usage(self.folder).free:
                    np.savez(self.folder / f"{number}.npz", **arrays)  # type: ignore[arg-type]

    def discard(self, first: int) -> None:
        """Remove the parts from this number on."""
        for path in self.folder.glob("*.npz") if self.folder else ():
            if int(path.stem) >= first:
                path.unlink()


UNSAVED = Parts()


@dataclass(frozen=True)
class Checkpoints:
    """The stages of one job. A stage's `key` must change with all that its result depends on."""

    folder: Path | None
    journal: Journal

    def parts(self, stage: str, key: Callable[[], str]) -> Parts:
        if self.folder is None:
            return Parts()
        own = self.folder / f"{stage}-{digest([__version__, key()])}"
        for outdated in set(self.folder.glob(f"{stage}-*")) - {own}:
            shutil.rmtree(outdated, ignore_errors=True)
        message = f"Resumed an interrupted run's {stage.replace('_', ' ')}."
        return Parts(own, lambda: self.journal.decide(f"resumed_{stage}", True, message))

    def once(self, stage: str, key: Callable[[], str], compute: Callable[[], Arrays]) -> Arrays:
        """What `compute` returns, and the decisions that it took, saved or from an earlier run."""
        parts = self.parts(stage, key)
        for arrays in parts.saved():
            for decision in json.loads(arrays.pop("decisions").item()):
                self.journal.note(Decision(**decision))
            return arrays
        start, taken = time.perf_counter(), len(self.journal.decisions)
        arrays = compute()
        if time.perf_counter() - start >= _WORTH_SAVING_SECONDS:
            decisions = list(map(asdict, self.journal.decisions[taken:]))
            text = json.dumps(decisions, default=np.generic.item)
            parts.save(0, {**arrays, "decisions": np.array(text)})
        return arrays


@contextmanager
def checkpoints_for(output: Path | str | None, journal: Journal) -> Iterator[Checkpoints]:
    """A hidden folder beside the output, which outlasts only a run that fails with work saved."""
    if output is None:
        yield Checkpoints(None, journal)
        return
    output = Path(output).resolve()
    folder = next(p for p in output.parents if p.exists()) / f".{output.name}.genewire-resume"
    lock = FileLock(folder / "lock", timeout=0)
    with suppress(OSError):  # a timeout is one too
        lock.acquire()
    if not lock.is_locked:
        yield Checkpoints(None, journal)
        return
    finished = False
    try:
        yield Checkpoints(folder, journal)
        finished = True
    finally:
        lock.release()
        if finished or not any(folder.glob("*/*.npz")):
            shutil.rmtree(folder, ignore_errors=True)


def digest(settings: Iterable[object], arrays: Iterable[NDArray[Any]] = ()) -> str:
    """A power of 6 and one of 6.0 are the same setting."""
    plain = [float(value) if isinstance(value, int | np.number) else value for value in settings]
    hashed = hashlib.sha256(repr(plain).encode())
    for array in arrays:
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()
