"""The cores on offer, and the hold that keeps BLAS to one thread while any engine is open.

The engine's own threads call BLAS side by side. A multithreaded OpenBLAS would oversubscribe the
cores, and has given wrong products under concurrent calls (numpy issue 29391).
"""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from threadpoolctl import threadpool_limits


class _SharedLimit:
    """The limit is process-wide, so the first holder sets it and the last one lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def hold(self) -> Iterator[None]:
        with self._lock:
            if self._holders == 0:
                self._limit.enter_context(threadpool_limits(1, user_api="blas"))
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if self._holders == 0:
                    self._limit.close()


single_threaded_blas = _SharedLimit().hold


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
