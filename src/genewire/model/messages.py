"""All that genewire tells a user: errors, decisions, and the record that keeps them.

Messages name options as flags, and a Python user is shown them as keywords.
"""

import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from genewire.model.version import __version__

CHOICES: dict[str, set[str]] = {}
SWITCHES: set[str] = set()
"""By keyword, what the declared options take. Declaring an option fills both."""

_FLAG = re.compile(
    r"""(?<![\w/.'"-])(?:--(?P<off>no-)?(?P<name>[a-z]+(?:-[a-z]+)*)|-o\b)
        (?:\ (?P<value>"[^"]*"|'[^']*'|[.,](?=\ )|[\w.-]*\w))?""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"""-?\d+(\.\d+)?|["'].*""")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def declare(name: str, choices: Collection[str], is_switch: bool) -> None:
    CHOICES.setdefault(name, set()).update(choices)
    if is_switch:
        SWITCHES.add(name)


def in_keywords(message: str) -> str:
    """``--no-pam`` becomes ``pam=False``, and ``--genes-in rows`` ``genes_in="rows"``."""
    return _FLAG.sub(_as_keyword, message)


def _as_keyword(found: re.Match[str]) -> str:
    name, value = (found["name"] or "output").replace("-", "_"), found["value"]
    rest = "" if value is None else f" {value}"
    if found["off"] or name in SWITCHES:
        return f"`{name}={not found['off']}`{in_keywords(rest)}"
    if value in CHOICES.get(name, ()):
        return f'`{name}="{value}"`'
    if value is not None and _LITERAL.fullmatch(value):
        return f"`{name}={value}`"
    return f"`{name}`{in_keywords(rest)}"


class GenewireError(ValueError):
    """A mistake in the input or the options. The message names the cause and the remedy.

    Attributes
    ----------
    message
        The same as the command line prints it, with flags in place of keywords.
    """

    def __init__(self, message: str) -> None:
        super().__init__(in_keywords(message))
        self.message = message


class UnknownOptionError(GenewireError, TypeError):
    """A keyword that the function does not take."""


class GenewireWarning(UserWarning):
    """An automatic decision to weigh before trusting the result."""


def counted(number: int, noun: str) -> str:
    """``1 gene``, ``3,600 genes``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def a_few(names: Collection[object], most: int = 5) -> str:
    """The first names, and how many more there are."""
    shown = ", ".join(str(name) for name in islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def duration(seconds: float) -> str:
    """``40 seconds``, ``3 minutes``."""
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")


@dataclass(frozen=True)
class Decision:
    """One automatic decision.

    Attributes
    ----------
    topic
        What it is about, such as ``"transform"`` or ``"power"``.
    value
        What was decided.
    message
        The same in words, as the command line prints it.
    option
        The flag that overrides it, if any does.
    warning
        Whether to weigh it before trusting the result.
    """

    topic: str
    value: object
    message: str
    option: str | None = None
    warning: bool = False

    def __str__(self) -> str:
        return in_keywords(self.message + (f" [{self.option}]" if self.option else ""))


@dataclass(frozen=True)
class Record:
    """The provenance of a result, which is saved as ``run.json``.

    Attributes
    ----------
    command
        The command, or the function that has none, which made the result.
    inputs
        By role, the path and the SHA-256 of each file that was read.
    parameters
        Every option. Data that was given in memory is recorded by its type, shape and digest.
    decisions
        Every automatic decision, in order.
    seconds
        The time of each stage.
    version
        That of the genewire which made the result.
    """

    command: str = ""
    inputs: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)
    parameters: Mapping[str, object] = field(default_factory=dict)
    decisions: tuple[Decision, ...] = ()
    seconds: Mapping[str, float] = field(default_factory=dict)
    version: str = __version__

    def decided(self, topic: str) -> Any:
        """The value of the last decision on this topic; None if there was none."""
        return next((d.value for d in reversed(self.decisions) if d.topic == topic), None)


class Observer:
    """Is told of decisions and progress, in place of logging, warnings and the progress bar.

    Subclass it, and pass an instance as `observer`.
    """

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

    def note(self, decision: Decision, is_new: bool = True) -> None:
        if decision not in self.decisions:
            self.decisions.append(decision)
            if is_new:
                self.observer.decided(decision)

    def inherit(self, decisions: Iterable[Decision]) -> None:
        """Record those of an earlier step, which has told of them already."""
        for decision in decisions:
            self.note(decision, is_new=False)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.perf_counter() - start, 3)


class NumberedJournal(Journal):
    """For one of several expression matrices: passes decisions on under its number."""

    def __init__(self, number: int, whole: Journal) -> None:
        super().__init__()
        self._number, self._whole, self.seconds = number, whole, whole.seconds

    def note(self, decision: Decision, is_new: bool = True) -> None:
        super().note(decision)
        topic, message = (
            f"{decision.topic}_{self._number}",
            f"Matrix {self._number}: {decision.message}",
        )
        self._whole.note(replace(decision, topic=topic, message=message), is_new)
