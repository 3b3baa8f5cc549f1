"""Decisions on standard output, and progress bars on standard error."""

import os
import sys
from contextlib import AbstractContextManager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeRemainingColumn

from genewire.model.record import Decision, Observer

_FEWEST_STEPS_FOR_A_BAR = 4


def say(text: str) -> None:
    """Print at once, so that a log is current. Work goes on if the reader has gone."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class Terminal(Observer, AbstractContextManager["Terminal"]):
    """Prints each decision. On a terminal, it also shows a bar for as long as its work lasts."""

    def __init__(self) -> None:
        console = Console(stderr=True)
        self._progress = Progress(
            "{task.description}",
            BarColumn(),
            TaskProgressColumn(),
            TimeRemainingColumn(),
            console=console,
            transient=True,
            refresh_per_second=5,
            disable=not console.is_terminal,
            redirect_stdout=sys.stdout.isatty(),  # keeps printed lines above the bars
        )
        self._bars: dict[str, TaskID] = {}

    def __enter__(self) -> "Terminal":
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.live.stop()

    def decided(self, decision: Decision) -> None:
        override = f" [{decision.option}]" if decision.option else ""
        say(("Warning: " if decision.warning else "") + decision.message + override)

    def progressed(self, label: str, done: int, total: int) -> None:
        if total < _FEWEST_STEPS_FOR_A_BAR:
            return
        if done == 0:
            self._bars[label] = self._progress.add_task(label, total=total)
        elif done < total:
            self._progress.update(self._bars[label], completed=done)
        else:
            self._progress.remove_task(self._bars.pop(label))
