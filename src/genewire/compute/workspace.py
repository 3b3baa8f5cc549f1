"""What every stage works with: its saved progress, and the time and memory to expect of it."""

import hashlib
import json
import shutil
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from genewire.compute.engine import Engine
from genewire.compute.resources import format_size, resident_memory
from genewire.model.messages import Decision, Journal, duration
from genewire.model.version import __version__

type Arrays = dict[str, NDArray[Any]]

_WORTH_SAVING_SECONDS = 0.5
_DISK_SHARE = 0.05
"""A part is saved only if it takes less than this share of the free disk."""

_FIXED_SECONDS = 1.5
_FIXED_BYTES = 100 * 10**6
_WORTH_SAYING_SECONDS = 5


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
            except OSError, ValueError, EOFError, zipfile.BadZipFile:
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
    """The stages of one job. A stage's `key` must change with all that its result depends on.

    Saving is a convenience. If the disk is full, or another run has the folder, work goes on.
    """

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


def digest(settings: Iterable[object], arrays: Iterable[NDArray[Any]] = ()) -> str:
    """A power of 6 and one of 6.0 are the same setting."""
    plain = [float(value) if isinstance(value, int | np.number) else value for value in settings]
    hashed = hashlib.sha256(repr(plain).encode())
    for array in arrays:
        hashed.update(np.ascontiguousarray(array).data)
    return hashed.hexdigest()


@contextmanager
def resume_folder_for(output: Path | str | None) -> Iterator[Path | None]:
    """A hidden folder beside the output, which outlasts only a run that fails with work saved."""
    if output is None:
        yield None
        return
    output = Path(output).resolve()
    folder = next(p for p in output.parents if p.exists()) / f".{output.name}.genewire-resume"
    lock = FileLock(folder / "lock", timeout=0)
    with suppress(OSError):  # a timeout is one too
        lock.acquire()
    if not lock.is_locked:
        yield None
        return
    finished = False
    try:
        yield folder
        finished = True
    finally:
        lock.release()
        if finished or not any(folder.glob("*/*.npz")):
            shutil.rmtree(folder, ignore_errors=True)


class Cost(NamedTuple):
    """Of one stage. `nbytes` is what it would take beside the process, given enough memory.

    It is meant to be right within a factor of two. The matrix product and the measure are timed on
    this machine. Other work is counted in the operations that a product does in the same time.
    """

    seconds: float
    nbytes: int


@dataclass(frozen=True)
class Workspace:
    """The engine that computes, the journal of decisions, and the folder that saves progress."""

    engine: Engine
    journal: Journal
    resume_folder: Path | None = None

    @property
    def checkpoints(self) -> Checkpoints:
        return Checkpoints(self.resume_folder, self.journal)

    def aside(self, journal: Journal | None = None) -> Workspace:
        """For work that has no checkpoints, and whose decisions go to `journal` or nowhere."""
        return Workspace(self.engine, journal or Journal())

    def with_tiles_up_to(self, side: int) -> Workspace:
        return Workspace(self.engine.with_tiles_up_to(side), self.journal, self.resume_folder)

    def total_cost(self, *stages: Cost) -> Cost:
        """The whole run's time, and the process's peak."""
        seconds = (
            _FIXED_SECONDS + sum(self.journal.seconds.values()) + sum(s.seconds for s in stages)
        )
        working = min(max(stage.nbytes for stage in stages), max(0, self.engine.spare()))
        return Cost(round(seconds, 1), resident_memory() + _FIXED_BYTES + working)

    def announce(self, *stages: Cost) -> None:
        """Say what to expect, if that is long. A cluster's speed cannot be told from here."""
        seconds, nbytes = self.total_cost(*stages)
        if seconds >= _WORTH_SAYING_SECONDS and self.engine.count_remote_threads() is None:
            message = f"Expect about {duration(seconds)} and {format_size(nbytes)} of memory."
            self.journal.decide("expected", {"seconds": seconds, "bytes": nbytes}, message)


@cache
def product_rate(size: int = 512) -> float:
    """One thread's operations a second."""
    left, right = np.ones((2, size, size), np.float32)
    return 2 * size**3 / best_seconds(lambda: left @ right, tries=5)


def best_seconds(work: Callable[[], object], tries: int) -> float:
    seconds = []
    for _ in range(tries):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)
