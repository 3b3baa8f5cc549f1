"""How large an input may be. Each limit is checked before the memory is taken."""

from genewire.compute.resources import available_memory, format_size
from genewire.model.errors import GenewireError

MOST_GENES = 2_000_000
MOST_SAMPLES = 20_000_000
MOST_TEXT_BYTES = 16 * 10**9

_MEMORY_PER_TEXT_BYTE = 6
_MEMORY_PER_CELL = 40
_ALWAYS_FITS = 10**7


def check_shape(genes: int, samples: int, source: str) -> None:
    for count, most, noun in ((genes, MOST_GENES, "genes"), (samples, MOST_SAMPLES, "samples")):
        if count > most:
            raise GenewireError(
                f"{source} has {count:,} {noun}, and the limit is {most:,}. Give a part of it."
            )


def check_text_size(nbytes: int, source: str) -> None:
    if nbytes > MOST_TEXT_BYTES:
        raise GenewireError(
            f"{source} holds more than the limit of {format_size(MOST_TEXT_BYTES)} of text. "
            "Save it as Parquet or h5ad, or give a part of it."
        )
    check_memory(_MEMORY_PER_TEXT_BYTE * nbytes, source)


def check_cells(cells: int, source: str) -> None:
    check_memory(_MEMORY_PER_CELL * cells, source)


def check_memory(nbytes: int, source: str) -> None:
    if nbytes > _ALWAYS_FITS and nbytes > (free := available_memory()):
        raise GenewireError(
            f"Reading {source} needs at least {format_size(nbytes)} of memory, but "
            f"{format_size(free)} are left. Raise --memory, or give a part of it."
        )
