"""Runs the engine's tasks on a Dask cluster.

Large arrays are sent once, however many tasks use them. They travel as tasks of their own, which
the scheduler remembers, so it can restore them if a worker dies. No file system is shared.
"""

import hashlib
import io
import pickle
import warnings
import weakref
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from genewire.compute.resources import single_threaded_blas
from genewire.model.messages import GenewireError
from genewire.model.version import __version__

_LARGE_ARRAY_BYTES = 2**16
_CONNECT_SECONDS = 10


class Cluster:
    """A client of the scheduler at an address, or one that the caller owns."""

    def __init__(self, scheduler: Any) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise GenewireError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
        self._is_ours, self._sent = isinstance(scheduler, str), dict[str, Any]()
        if not isinstance(scheduler, str | Client):
            raise GenewireError("scheduler must be an address or a distributed.Client.")
        try:
            connect = partial(Client, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client: Any = connect(scheduler) if self._is_ours else scheduler
        except (OSError, ValueError) as error:
            raise GenewireError(
                f"--scheduler {scheduler}: no Dask scheduler answers there ({error}). Give its "
                "address, such as tcp://host:8786."
            ) from None

    def close(self) -> None:
        self._sent.clear()
        if self._is_ours:
            self._client.close()

    def count_threads(self) -> int:
        return int(sum(_connected(self._client.nthreads).values()))

    def submitter(self, task: Callable[..., Any], shared: object) -> Callable[[Any], Remote]:
        """A function that starts ``task(shared, item)`` on a worker."""
        arrays: list[Any] = []

        def set_aside(value: object) -> int | None:
            if type(value) is not np.ndarray or value.nbytes < _LARGE_ARRAY_BYTES:
                return None
            arrays.append(self._send(value))
            return len(arrays) - 1

        class Packer(pickle.Pickler):
            persistent_id = staticmethod(set_aside)

        Packer(rest := io.BytesIO()).dump((task, shared))
        packed = self._submit(bytes, rest.getvalue())
        return lambda item: Remote(
            self._submit(_run, __version__, packed, pickle.dumps(item), *arrays)
        )

    def _send(self, array: np.ndarray) -> Any:
        """The cluster keeps its copy for as long as the array lives here."""
        packed = pickle.dumps(array)
        key = hashlib.sha256(packed).hexdigest()
        if key not in self._sent:
            self._sent[key] = self._submit(pickle.loads, packed)
            weakref.finalize(array, self._sent.pop, key, None)
        return self._sent[key]

    def _submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return _connected(partial(self._client.submit, function, *arguments, pure=False))


class Remote(NamedTuple):
    """A task on the cluster."""

    future: Any

    def result(self) -> Any:
        return _connected(self.future.result)


def _connected(call: Callable[[], Any]) -> Any:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        return call()
    except (CancelledError, ClosedClientError, KilledWorker, OSError) as error:
        raise GenewireError(
            f"The Dask cluster was lost or gave up ({type(error).__name__}). Check its scheduler "
            "and its workers' memory, then run the same command again to resume."
        ) from None


def _run(version: str, packed: bytes, item: bytes, *arrays: np.ndarray) -> Any:
    if version != __version__:
        raise GenewireError(f"A worker has genewire {__version__}. Install {version} there.")

    class Unpacker(pickle.Unpickler):
        persistent_load = staticmethod(arrays.__getitem__)

    task, shared = Unpacker(io.BytesIO(packed)).load()
    with single_threaded_blas():
        return task(shared, pickle.loads(item))
