"""One call of a public function: its engine, its journal, its prepared data and its output."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from genewire.api.options import CommonOptions
from genewire.association.catalogue import MEASURES, PEARSON, Measure
from genewire.association.gaps import MIN_SHARED_SAMPLES
from genewire.compute.engine import Engine
from genewire.io.destination import Destination
from genewire.io.expression import Source, read_expression
from genewire.io.manifest import checksum
from genewire.model.expression import Expression
from genewire.model.options import spec_of, type_of
from genewire.model.record import Journal, Record
from genewire.model.results import Result
from genewire.model.wording import counted
from genewire.prepare.preparation import prepare

Kind = TypeVar("Kind", bound=Result)


@dataclass(frozen=True)
class Data:
    """The table as it was read, and the part that is analysed, with genes sorted by identifier."""

    given: Expression
    analysed: Expression


class Job(Generic[Kind]):
    """The state that the steps of one call share. Open it with `start`."""

    def __init__(self, command: str, kind: type[Kind], source: Source, options: CommonOptions):
        self.journal = Journal(options.observer)
        self.engine = Engine(options.threads, options.memory, options.observer)
        self._command, self._kind, self._source, self._options = command, kind, source, options
        self._files = _input_files(source, options)
        self._inputs: dict[str, dict[str, str | None]] = {}
        self._destination = None
        if options.output is not None:
            self._destination = Destination(Path(options.output), kind, self._files.values())

    def load(self, known_genes: Collection[str] = ()) -> Data:
        with self.journal.stage("reading"):
            given = read_expression(self._source, self._options, self.journal, known_genes)
            self._inputs = {
                role: {"path": str(path), "sha256": checksum(path) if path.is_file() else None}
                for role, path in self._files.items()
            }
        with self.journal.stage("preparing"):
            analysed = prepare(given, self._options, self.journal)
        if gaps := int(np.isnan(analysed.values).sum()):
            message = (
                f"{counted(gaps, 'value')} missing: each pair of genes is measured on the samples "
                f"that both have, and scores 0 if those are fewer than {MIN_SHARED_SAMPLES}."
            )
            self.journal.decide("missing_values", gaps, message)
        return Data(given, analysed)

    def measure(self, usual: Measure = PEARSON) -> Measure:
        return usual if self._options.measure is None else MEASURES[self._options.measure]

    def finish(self, **tables: Any) -> Kind:
        """The result with these tables, saved if an output was given."""
        record = Record(
            command=self._command,
            inputs=self._inputs,
            parameters={
                field.name: _plain(getattr(self._options, field.name))
                for field in fields(self._options)
                if spec_of(field).on_command_line
            },
            decisions=tuple(self.journal.decisions),
            seconds=dict(self.journal.seconds),
        )
        result = self._kind(record, **tables)
        if self._destination is not None:
            self._destination.save(result, self.engine)
        return result


@contextmanager
def start(
    command: str, kind: type[Kind], source: Source, options: CommonOptions
) -> Iterator[Job[Kind]]:
    """Check the output's place, and open the engine."""
    job = Job(command, kind, source, options)
    with job.engine:
        yield job


def _input_files(source: Source, options: CommonOptions) -> dict[str, Path]:
    named = {"expression": source} | {
        field.name: getattr(options, field.name)
        for field in fields(options)
        if type_of(field) is Path and field.name != "output"
    }
    return {role: Path(path) for role, path in named.items() if isinstance(path, str | PathLike)}


def _plain(value: Any) -> object:
    """An option's value as JSON can hold it."""
    if value is None or isinstance(value, str | Real | np.generic):
        return value
    if isinstance(value, PathLike):
        return str(value)
    if hasattr(value, "items"):
        return {str(key): str(item) for key, item in value.items()}
    return sorted(map(str, value))
