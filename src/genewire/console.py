"""Decisions and progress, as a Python user hears of them. Nothing goes to standard output."""

import logging
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from traceback import walk_stack
from typing import Any

from genewire.compute.options import MessageOptions
from genewire.model.messages import Decision, GenewireWarning, Observer

_LOGGER = logging.getLogger("genewire")
_FEWEST_STEPS_FOR_A_BAR = 4
_NOTEBOOK_DELAY_SECONDS = 0.5
"""A notebook cannot take back a line, so it gets none for quick work."""


class ProgressBar(Observer):
    """Shows, on one line of standard error, the work that advanced last; if anyone is watching."""

    def __init__(self) -> None:
        self._in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        self.is_watched = self._in_notebook or (sys.stderr is not None and sys.stderr.isatty())
        self._bars: dict[str, Any] = {}

    def progressed(self, label: str, done: int, total: int) -> None:
        if total < _FEWEST_STEPS_FOR_A_BAR or not self.is_watched:
            return
        if done == 0:
            from tqdm import tqdm

            columns, lines = shutil.get_terminal_size()
            self._bars[label] = tqdm(
                desc=label,
                total=total,
                position=0,
                leave=False,
                ncols=columns - 1,
                nrows=lines,
                delay=_NOTEBOOK_DELAY_SECONDS if self._in_notebook else 0,
                bar_format="{l_bar}{bar}| {remaining} left",
            )
        elif done < total:
            self._bars[label].update(done - self._bars[label].n)
        else:
            self._bars.pop(label).close()

    def clear(self) -> None:
        """Make way for a line of text."""
        for bar in self._bars.values():
            bar.clear()

    def close(self) -> None:
        while self._bars:
            self._bars.popitem()[1].close()


class Reporter(ProgressBar):
    """Logs decisions and issues warnings. Someone who watches, and set up no logging, sees both."""

    def decided(self, decision: Decision) -> None:
        self.clear()
        if decision.warning:
            warnings.warn(str(decision), GenewireWarning, stacklevel=_depth_of_caller())
        elif self.is_watched and not (_LOGGER.level or _LOGGER.hasHandlers()):
            print(decision, file=sys.stderr)
        else:
            _LOGGER.info("%s", decision)


@contextmanager
def observer_for(options: MessageOptions) -> Iterator[Observer]:
    """The user's own observer, none at all, or else a `Reporter`."""
    if options.observer is not None or options.quiet:
        yield options.observer or Observer()
    else:
        with closing(Reporter()) as reporter:
            yield reporter


def _depth_of_caller() -> int:
    """How far above the function that asks lies the user's call of genewire."""
    packages = [frame.f_globals.get("__name__", "") for frame, _ in walk_stack(sys._getframe(1))]
    ours = [name.partition(".")[0] in ("genewire", "contextlib") for name in packages]
    return [*ours, False].index(False) + 1
