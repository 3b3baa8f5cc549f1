"""What a computation was given, what it decided and how long it took."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Decision:
    """One automatic decision, and the option that overrides it, if any does.

    A `warning` is one that the user should weigh before trusting the result.
    """

    topic: str
    value: object
    message: str
    option: str | None = None
    warning: bool = False


@dataclass(frozen=True)
class Record:
    """The provenance of a result; ``run.json`` is this value."""

    command: str
    inputs: Mapping[str, Mapping[str, str | None]]
    parameters: Mapping[str, object]
    decisions: tuple[Decision, ...]
    seconds: Mapping[str, float]


class Observer:
    """Is told of decisions and progress as they happen. Subclass it to show them."""

    def decided(self, decision: Decision) -> None:
        """An automatic decision was taken."""

    def progressed(self, label: str, done: int, total: int) -> None:
        """`done` of the `total` steps of the work called `label` are finished."""


class Journal:
    """Collects decisions and timings while a computation runs."""

    def __init__(self, observer: Observer | None = None) -> None:
        self.observer = observer or Observer()
        self.decisions: list[Decision] = []
        self.seconds: dict[str, float] = {}

    def decide(self, topic: str, value: object, message: str, option: str | None = None) -> None:
        self.note(Decision(topic, value, message, option))

    def warn(self, topic: str, value: object, message: str, option: str | None = None) -> None:
        self.note(Decision(topic, value, message, option, warning=True))

    def note(self, decision: Decision) -> None:
        if decision not in self.decisions:
            self.decisions.append(decision)
            self.observer.decided(decision)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = round(time.perf_counter() - start, 3)
