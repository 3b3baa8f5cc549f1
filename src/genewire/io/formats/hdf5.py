"""Opening the HDF5 files of AnnData and Cell Ranger."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from genewire.io.limits import check_memory
from genewire.io.text import reporting_faults
from genewire.model.errors import GenewireError


@contextmanager
def open_hdf5(path: Path) -> Iterator[Any]:
    """The file, once it is known that its contents fit in memory."""
    if find_spec("anndata") is None:
        raise GenewireError(f"To read {path}, first run: pip install anndata")
    import h5py

    with reporting_faults(path, KeyError), path.open("rb") as stream, h5py.File(stream) as file:
        sizes: list[int] = []
        file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
        check_memory(sum(sizes), str(path))
        yield file
