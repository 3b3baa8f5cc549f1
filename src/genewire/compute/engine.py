"""Runs tile tasks on a thread pool or a cluster, within a memory budget, and reports progress."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from copy import copy
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from genewire.compute.cluster import Cluster
from genewire.compute.resources import (
    MEMORY_LIMIT,
    Budget,
    StaysLocalError,
    available_cores,
    release_free_memory,
    require_disk,
    scratch_folder,
    single_threaded_blas,
)
from genewire.compute.stored import Spilled, Stored, Triangle
from genewire.compute.tiles import Margins, Tile, TiledMatrix, spans, summed_margins, upper_tiles
from genewire.model.arrays import Floats, Floats32
from genewire.model.messages import Observer

TILE_SIZE = 512
"""Large enough for BLAS to reach its full rate, small enough for a block to stay in cache."""

_THREAD_BYTES_PER_ENTRY = 64
"""A thread's temporaries and waiting results, per entry of a tile."""


class Engine:
    """The context in which all heavy work runs.

    A *task* is a module-level function ``task(shared, item)`` that changes neither argument and
    returns a new value. `shared` is the same for all items, and a cluster is sent it only once.
    Values come back in the order of the items, which makes every reduction independent of the
    number of threads, to the last bit.
    """

    def __init__(
        self,
        threads: int | None = None,
        memory: str | float | None = None,
        observer: Observer | None = None,
        tile_size: int = TILE_SIZE,
        scratch: Path | str | None = None,
        scheduler: object = None,
    ) -> None:
        self._budget, per_thread = Budget(memory), tile_size**2 * _THREAD_BYTES_PER_ENTRY
        affordable = self.spare() // (4 * per_thread)  # a quarter of the budget
        self.threads = max(1, min(threads or available_cores(), affordable))
        self._budget.set_aside = self.threads * per_thread
        self.tile_size = tile_size
        self.scratch = None if scratch is None else Path(scratch)
        self._observer, self._scheduler = observer or Observer(), scheduler
        self._cluster: Cluster | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._cluster = Cluster(self._scheduler)
            self._cleanup.callback(self._cluster.close)
        self._cleanup.callback(MEMORY_LIMIT.reset, MEMORY_LIMIT.set(self._budget.limit))
        self._cleanup.enter_context(single_threaded_blas())
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="genewire")
        self._cleanup.callback(self._pool.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def count_remote_threads(self) -> int | None:
        """Those that the cluster has now; None without one."""
        return None if self._cluster is None else self._cluster.count_threads()

    def map[Shared, Item, Value](
        self,
        task: Callable[[Shared, Item], Value],
        shared: Shared,
        items: Iterable[Item],
        task_bytes: int = 0,
        local: bool = False,
    ) -> Iterator[tuple[Item, Value]]:
        """Each item with its value, in order. Items are drawn only a few ahead of the caller.

        Tasks that take `task_bytes` each run fewer at a time if the budget demands it. `local`
        keeps off a cluster those that are cheaper than moving their data.
        """
        items, ahead = iter(items), 2 * self.threads
        first = list(islice(items, 2))
        submit: Callable[[Item], Any] = partial(self._pool.submit, partial(task, shared))
        if self._cluster is not None and len(first) > 1 and not local:
            with suppress(StaysLocalError):
                submit = self._cluster.submitter(task, shared)
                ahead, task_bytes = 2 * self._cluster.count_threads() + 1, 0
        if task_bytes and self.threads * task_bytes > self.spare():
            ahead = max(0, self.spare() // task_bytes - 1)
        pending: deque[tuple[Item, Any]] = deque()
        for item in chain(first, items):
            pending.append((item, submit(item)))
            if len(pending) > ahead:
                yield pending[0][0], pending.popleft()[1].result()
        while pending:
            yield pending[0][0], pending.popleft()[1].result()

    def track[Item](self, items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
        """Pass `items` through, reporting progress."""
        self._observer.progressed(label, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self._observer.progressed(label, done, total)

    def with_tiles_up_to(self, side: int) -> Self:
        """The same threads and budget, on tiles that are small enough for a costly measure."""
        narrowed = copy(self)
        narrowed.tile_size = min(self.tile_size, side)
        return narrowed

    def tiles(self, size: int) -> Iterator[Tile]:
        return upper_tiles(size, self.tile_size)

    def count_tiles(self, size: int) -> int:
        across = len(spans(size, self.tile_size))
        return across * (across + 1) // 2

    def sweep[Shared, Value](
        self,
        task: Callable[[Shared, Tile], Value],
        shared: Shared,
        size: int,
        label: str,
        local: bool = False,
    ) -> Iterator[tuple[Tile, Value]]:
        """`map` over the upper tiles of a matrix of this size, with progress."""
        values = self.map(task, shared, self.tiles(size), local=local)
        return self.track(values, self.count_tiles(size), label)

    def row_sums[Shared](
        self,
        task: Callable[[Shared, Tile], Margins],
        shared: Shared,
        size: int,
        label: str,
        local: bool = False,
    ) -> Floats:
        """Each row's total, from a task that returns a tile's margins."""
        return summed_margins(size, self.sweep(task, shared, size, label, local))

    def blocks(self, matrix: TiledMatrix, label: str) -> Iterator[tuple[Tile, Floats32]]:
        """The upper tiles of `matrix` with their values."""
        return self.sweep(read_block, matrix, matrix.size, label, isinstance(matrix, Stored))

    def allocate(self, size: int, reserve: int = 0) -> Stored:
        """A matrix of zeros: in memory if that leaves `reserve` bytes, else on disk."""
        if size <= self.tile_size:
            return Triangle(size)
        release_free_memory()
        if not self.fits(Triangle.nbytes(size) + reserve):
            return Spilled(size, self.scratch)
        triangle = Triangle(size)
        if not self.fits(4 * Triangle.nbytes(size) + reserve):
            triangle.values.fill(0)  # so that the budget sees it before it is filled
        return triangle

    def store(self, matrix: TiledMatrix, label: str, reserve: int = 0) -> Stored:
        stored = self.allocate(matrix.size, reserve)
        for tile, block in self.blocks(matrix, label):
            stored.put(tile, block)
        return stored

    def cache(self, matrix: TiledMatrix, label: str, reserve: int = 0) -> TiledMatrix:
        """`matrix`, in memory if that saves time and leaves `reserve` bytes of the budget."""
        if matrix.costly and self.fits(Triangle.nbytes(matrix.size) + reserve):
            return self.store(matrix, label)
        return matrix

    def spare(self) -> int:
        """The bytes of the budget that the process does not hold now."""
        return self._budget.spare()

    def fits(self, nbytes: int) -> bool:
        return nbytes <= self.spare()

    def require(self, nbytes: int, purpose: str) -> None:
        """Refuse work that the budget cannot hold, before it starts."""
        self._budget.require(nbytes, purpose)

    def require_disk(self, nbytes: int) -> None:
        require_disk(nbytes, scratch_folder(self.scratch))


def read_block(matrix: TiledMatrix, tile: Tile) -> Floats32:
    """The task that returns a block as it is."""
    return matrix.block(tile)
