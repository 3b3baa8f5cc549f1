"""The limit on the process's memory, measured against what it holds now."""

from genewire.compute.resources import (
    available_memory,
    format_size,
    parse_size,
    release_free_memory,
    resident_memory,
)
from genewire.model.errors import GenewireError

_LATE_LIBRARY_BYTES = 60 * 10**6
"""For the compiler and the libraries that load after a decision is taken."""


class Budget:
    """`set_aside` bytes of the limit are kept for the threads' temporaries."""

    def __init__(self, memory: str | int | None) -> None:
        self.limit = (
            resident_memory() + available_memory() if memory is None else parse_size(memory)
        )
        self.set_aside = 0

    def spare(self) -> int:
        """The bytes that are left; negative if there are none."""
        return self.limit - self._held() - _LATE_LIBRARY_BYTES - self.set_aside

    def _held(self) -> int:
        if resident_memory() > self.limit // 3:
            release_free_memory()
        return resident_memory()

    def require(self, nbytes: int, purpose: str) -> None:
        """Refuse work that the limit cannot hold, even without a margin, before it starts."""
        if (needed := self._held() + nbytes) > self.limit:
            raise GenewireError(
                f"{purpose} needs up to {format_size(needed)} of memory, with what "
                f"the process holds already, but the limit is {format_size(self.limit)}. Raise "
                "--memory or use a larger machine."
            )
