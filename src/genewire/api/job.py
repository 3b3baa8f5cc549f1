"""One call of a public function: its engine, its journal and its output."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from genewire.api.options import JobOptions
from genewire.compute.checkpoints import Checkpoints, checkpoints_for
from genewire.compute.engine import Engine
from genewire.model.options import spec_of, type_of
from genewire.model.record import Journal, Record
from genewire.model.results.base import Result
from genewire.model.wording import counted
from genewire.store.destination import Destination, Views
from genewire.store.manifest import checksum

Kind = TypeVar("Kind", bound=Result)


@dataclass(frozen=True)
class Job(Generic[Kind]):
    """The state that the steps of one call share. Open it with `start`."""

    command: str
    kind: type[Kind]
    options: JobOptions
    inputs: Mapping[str, Mapping[str, str | None]]
    destination: Destination | None
    engine: Engine
    journal: Journal
    checkpoints: Checkpoints

    def finish(self, **values: Any) -> Kind:
        """The result with these fields, saved if an output was given."""
        record = Record(
            command=self.command,
            inputs=self.inputs,
            parameters={
                field.name: _plain(getattr(self.options, field.name))
                for field in fields(self.options)
                if spec_of(field).on_command_line
            },
            decisions=tuple(self.journal.decisions),
            seconds=dict(self.journal.seconds),
        )
        result = self.kind(record=record, **values)
        if self.destination is not None:
            self.destination.save(result, self.engine)
        return result


@contextmanager
def start(
    command: str,
    kind: type[Kind],
    options: JobOptions,
    views: Views | None = None,
    **arguments: object,
) -> Iterator[Job[Kind]]:
    """Check the output's place, and open the engine. `arguments` are the inputs, by role."""
    files = _input_files(arguments, options)
    destination = None
    if options.output is not None:
        destination = Destination(Path(options.output), kind, files.values(), views or {})
    inputs = {
        role: {"path": str(path.absolute()), "sha256": _digest(path)}
        for role, path in files.items()
    }
    journal = Journal(options.observer)
    engine = Engine(
        options.threads,
        options.memory,
        options.observer,
        scratch=options.scratch,
        scheduler=options.scheduler,
    )
    with engine, checkpoints_for(options.output, journal) as checkpoints:
        if (threads := engine.count_remote_threads()) is not None:
            message = f"The cluster has {counted(threads, 'thread')}"
            journal.decide("cluster", threads, message + ("." if threads else ": work will wait."))
        yield Job(command, kind, options, inputs, destination, engine, journal, checkpoints)


def _input_files(arguments: dict[str, object], options: JobOptions) -> dict[str, Path]:
    named = arguments | {
        field.name: getattr(options, field.name)
        for field in fields(options)
        if type_of(field) is Path and field.name not in ("output", "scratch")
    }
    return {role: Path(path) for role, path in named.items() if isinstance(path, str | PathLike)}


def _digest(path: Path) -> str | None:
    """None for a folder or a pipe, and for an unreadable file, which its reader will report."""
    try:
        return checksum(path) if path.is_file() else None
    except OSError:
        return None


def _plain(value: Any) -> object:
    """An option's value as JSON can hold it."""
    if value is None or isinstance(value, str | Real | np.generic):
        return value
    if isinstance(value, PathLike):
        return str(value)
    if isinstance(value, pd.DataFrame) or not hasattr(value, "__iter__"):
        return f"<{type(value).__name__}>"
    if hasattr(value, "items"):
        return {str(key): str(item) for key, item in value.items()}
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else list(map(str, value))
