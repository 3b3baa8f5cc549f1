"""One call of a public function: its options, its workspace, its record and its output."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import cast

import pandas as pd

from genewire.api.options import JobOptions
from genewire.association.options import MeasureOptions
from genewire.compute.engine import Engine
from genewire.compute.options import MessageOptions
from genewire.compute.workspace import Workspace, resume_folder_for
from genewire.console import observer_for
from genewire.model.expression import Prepared, is_gene_matrix
from genewire.model.messages import GenewireError, Journal, Record, counted, flag
from genewire.model.options import Idle, Options
from genewire.model.results.analysis import PowerScan, Study
from genewire.model.results.base import Result
from genewire.model.results.checks import SimulatedData
from genewire.preparation.options import DataOptions
from genewire.preparation.pipeline import prepare_source, unread_by
from genewire.reading.expression import Source
from genewire.store.manifest import record_of_call
from genewire.store.saving import Destination, Views, holds_modules

type Input = Source | Prepared | PowerScan
"""An expression matrix in any form, or the value of an earlier step."""

_SETTLED_BY_A_SCAN = {*MeasureOptions.names(), "network_type"}


@dataclass(frozen=True, kw_only=True)
class Job(Workspace):
    """The workspace of one call. Open it with `start`.

    Attributes
    ----------
    given
        The record as it is before any work.
    scan
        The table of an earlier `pick_soft_threshold`, if the call was given one.
    """

    given: Record
    destination: Destination | None
    scan: pd.DataFrame | None

    @property
    def record(self) -> Record:
        decisions, seconds = tuple(self.journal.decisions), dict(self.journal.seconds)
        return replace(self.given, decisions=decisions, seconds=seconds)

    def prepare(
        self, source: Input | None, options: DataOptions, known_genes: Collection[str] = ()
    ) -> Prepared:
        data = prepare_source(matrix_in(source), options, self, known_genes)
        record, roles = self.record, {"expression", *DataOptions.names()}
        inputs = {role: file for role, file in record.inputs.items() if role in roles}
        parameters = {name: record.parameters.get(name) for name in DataOptions.names()}
        return replace(data, record=replace(record, inputs=inputs, parameters=parameters))

    def finish[Kind: Result](self, result: Kind, record: Record | None = None) -> Kind:
        """The result with its record, saved if an output was given."""
        result = result.with_record(record or self.record)
        if self.destination is not None:
            self.destination.save(result, self.engine)
        return result


def checked[Checked: Options](
    kind: type[Checked], keywords: Mapping[str, object], *sources: Input | None
) -> Checked:
    """The options of a call on these expression matrices, with what an earlier scan settled."""
    for scan in (source for source in sources if isinstance(source, PowerScan)):
        for name in _SETTLED_BY_A_SCAN.intersection(kind.names()):
            keywords = {name: scan.record.parameters[name], **keywords}
            if keywords[name] != scan.record.parameters[name]:
                raise GenewireError(f"{flag(name)} differs from the scan's. Scan again with it.")
    given = (matrix_in(source) for source in sources if source is not None)
    idle = [unread_by(matrix, keywords.get("genes_in")) for matrix in given]
    for_all = set(keywords).intersection(*(each.names for each in idle))
    return kind.of(keywords, [Idle(for_all, each.reason) for each in idle])


def matrix_in(source: Input | None) -> Source | Prepared:
    """The expression matrix that an input is or holds. A result or an adjacency has none."""
    if isinstance(source, PowerScan) and source.prepared is not None:
        return source.prepared
    is_saved = isinstance(source, str | PathLike) and holds_modules(Path(source))
    if is_saved or isinstance(source, Result):
        raise GenewireError(
            f"{source if is_saved else 'One input'} is a result, where an expression matrix is "
            "needed. Give the matrix that it was made from."
        )
    if is_gene_matrix(source):
        raise GenewireError(
            "This is a gene × gene matrix, where an expression matrix is needed. gw.find_modules "
            "and gw.network_concepts take one as --network."
        )
    return cast(Source | Prepared, source)


@contextmanager
def start(
    command: str, kind: type[Result] | None, options: JobOptions, **inputs: object
) -> Iterator[Job]:
    """Check the output's place, and open the engine. `inputs` are the arguments, by role."""
    given, destination = record_of_call(command, options.by_name().values(), inputs), None
    if kind is not None and options.output is not None:
        destination = _destination(Path(options.output), kind, given)
    source = inputs.get("expression")
    scan = source.soft_threshold if isinstance(source, PowerScan) else None
    with (
        observer_for(options.messages) as observer,
        Engine(**vars(options.resources), observer=observer) as engine,
        resume_folder_for(options.output) as folder,
    ):
        journal = Journal(observer)
        if (threads := engine.count_remote_threads()) is not None:
            message = f"The cluster has {counted(threads, 'thread')}"
            journal.decide("cluster", threads, message + ("." if threads else ": work will wait."))
        try:
            yield Job(engine, journal, folder, given=given, destination=destination, scan=scan)
        except MemoryError:
            message = "The system ran out of memory. Give its limit as --memory, or fewer genes."
            raise GenewireError(message) from None


def save(result: Result, path: Path) -> None:
    """What `Result.save` does."""
    destination = _destination(path, type(result), result.record)
    with observer_for(MessageOptions()) as observer, Engine(observer=observer) as engine:
        destination.save(result, engine)


def _destination(path: Path, kind: type[Result], record: Record) -> Destination:
    views: Views = {"report.html": _write_report} if issubclass(kind, Study) else {}
    if issubclass(kind, SimulatedData):
        views = {"regulators.txt": _write_regulators}
    inputs = [Path(str(file["path"])) for file in record.inputs.values()]
    return Destination(path, kind, inputs, views)


def _write_report(result: Study, path: Path) -> None:
    from genewire.report.page import write_report  # Matplotlib is slow to import

    write_report(result, path)


def _write_regulators(result: SimulatedData, path: Path) -> None:
    path.write_text("".join(f"{name}\n" for name in result.regulators), encoding="utf-8")
