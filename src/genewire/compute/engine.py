"""Runs tile tasks on a thread pool, within a memory budget, and reports progress."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Self, TypeVar

from genewire.compute.blas import single_threaded_blas
from genewire.compute.resources import available_cores, available_memory, format_size, parse_size
from genewire.compute.tiles import Tile, TiledMatrix, spans, upper_tiles
from genewire.compute.triangle import Triangle
from genewire.model.arrays import Singles
from genewire.model.errors import GenewireError
from genewire.model.record import Observer

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Value = TypeVar("Value")

TILE_SIZE = 512
"""Large enough for BLAS to reach its full rate, small enough for a block to stay in cache."""

_SMALLEST_TILE_SIZE = 64
_THREAD_BYTES_PER_ENTRY = 64
"""A thread's temporaries and waiting results, per entry of a tile."""


class Engine:
    """The context in which all heavy work runs.

    A *task* is a module-level function ``task(shared, item)`` that changes neither argument and
    returns a new value. `shared` is the same for all items and can be pickled, so a cluster needs
    to be sent it only once. Values come back in the order of the items, which makes every
    reduction independent of the number of threads, to the last bit.
    """

    def __init__(
        self,
        threads: int | None = None,
        memory: str | int | None = None,
        observer: Observer | None = None,
        tile_size: int = TILE_SIZE,
    ) -> None:
        self.memory = available_memory() if memory is None else parse_size(memory)
        # Tiles get at most a quarter of the budget: first fewer threads, then smaller tiles.
        entries = self.memory // (4 * _THREAD_BYTES_PER_ENTRY)
        self.threads = max(1, min(threads or available_cores(), entries // tile_size**2))
        while tile_size**2 > entries and tile_size > _SMALLEST_TILE_SIZE:
            tile_size //= 2
        self.tile_size = tile_size
        self._tile_bytes = self.threads * tile_size**2 * _THREAD_BYTES_PER_ENTRY
        self._observer = observer or Observer()
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        self._cleanup.enter_context(single_threaded_blas())
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="genewire")
        self._cleanup.callback(self._pool.shutdown, cancel_futures=True)
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def map(
        self, task: Callable[[Shared, Item], Value], shared: Shared, items: Iterable[Item]
    ) -> Iterator[tuple[Item, Value]]:
        """Each item with its value, in order. Items are drawn only a few ahead of the caller."""
        pending: deque[tuple[Item, Future[Value]]] = deque()
        for item in items:
            pending.append((item, self._pool.submit(task, shared, item)))
            if len(pending) > 2 * self.threads:
                first, future = pending.popleft()
                yield first, future.result()
        for item, future in pending:
            yield item, future.result()

    def track(self, items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
        """Pass `items` through, reporting progress."""
        self._observer.progressed(label, 0, total)
        for done, item in enumerate(items, 1):
            yield item
            self._observer.progressed(label, done, total)

    def tiles(self, size: int) -> Iterator[Tile]:
        return upper_tiles(size, self.tile_size)

    def count_tiles(self, size: int) -> int:
        across = len(spans(size, self.tile_size))
        return across * (across + 1) // 2

    def sweep(
        self, task: Callable[[Shared, Tile], Value], shared: Shared, size: int, label: str
    ) -> Iterator[tuple[Tile, Value]]:
        """`map` over the upper tiles of a matrix of this size, with progress."""
        return self.track(self.map(task, shared, self.tiles(size)), self.count_tiles(size), label)

    def blocks(self, matrix: TiledMatrix, label: str) -> Iterator[tuple[Tile, Singles]]:
        """The upper tiles of `matrix` with their values."""
        return self.sweep(read_block, matrix, matrix.size, label)

    def store(self, matrix: TiledMatrix, label: str) -> Triangle:
        stored = Triangle(matrix.size)
        for tile, block in self.blocks(matrix, label):
            stored.put(tile, block)
        return stored

    def cache(self, matrix: TiledMatrix, label: str, reserve: int = 0) -> TiledMatrix:
        """`matrix`, stored if that saves time and leaves `reserve` bytes of the budget."""
        if matrix.costly and self.fits(Triangle.nbytes(matrix.size) + reserve):
            return self.store(matrix, label)
        return matrix

    def fits(self, nbytes: int) -> bool:
        return nbytes + self._tile_bytes <= self.memory

    def require(self, nbytes: int, purpose: str) -> None:
        """Refuse work that the budget cannot hold, before it starts."""
        if not self.fits(nbytes):
            raise GenewireError(
                f"{purpose} needs up to {format_size(nbytes + self._tile_bytes)} of memory, but "
                f"the budget is {format_size(self.memory)}. Raise --memory or use a larger machine."
            )


def read_block(matrix: TiledMatrix, tile: Tile) -> Singles:
    """The task that returns a block as it is."""
    return matrix.block(tile)
