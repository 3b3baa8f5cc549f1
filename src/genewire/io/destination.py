"""Where a result is saved: whole or not at all, and never over a file that is not genewire's."""

import os
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from genewire.compute.engine import Engine
from genewire.io.manifest import (
    MANIFEST_NAME,
    checksum,
    read_manifest,
    write_manifest,
    written_files,
)
from genewire.io.writers import write_matrix, write_table
from genewire.model.errors import GenewireError
from genewire.model.results.base import Result
from genewire.model.results.edges import Association

_MISLEADING_SUFFIXES = {".csv", ".xls", ".xlsx", ".parquet", ".h5ad", ".json", ".npy", ".npz"}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".zip", ".zst", ".tar"}

Views = Mapping[str, Callable[[Any, Path], None]]
"""Files other than tables: by name, the function that writes a result to that file."""


class Destination:
    """The files for one kind of result. Construction checks them, so that a refusal comes early.

    A result with one table goes to the file `path`, with ``<path>.run.json`` beside it. Any other
    goes into the folder `path`.
    """

    def __init__(
        self, path: Path, kind: type[Result], inputs: Collection[Path], views: Views
    ) -> None:
        self._path, self._inputs, self._views = path, inputs, views
        tables = kind.table_names()
        if len(tables) == 1:
            _check_suffix(path, kind)
            self._folder, self._manifest = path.parent, f"{path.name}.{MANIFEST_NAME}"
            self._files = {tables[0]: path.name}
        else:
            self._folder, self._manifest = path, MANIFEST_NAME
            self._files = {table: f"{table}.tsv" for table in tables}
        self._check()

    def save(self, result: Result, engine: Engine) -> None:
        """Write everything aside, then move it into place."""
        try:
            with TemporaryDirectory(prefix=".genewire-", dir=self._existing_parent()) as scratch:
                staged = Path(scratch, "result")
                staged.mkdir()
                written = self._write(result, staged, engine)
                self._check()
                if self._folder.exists():
                    for name in (*written, self._manifest):
                        (staged / name).replace(self._folder / name)
                else:
                    self._folder.parent.mkdir(parents=True, exist_ok=True)
                    staged.rename(self._folder)
        except OSError as error:
            cause = error.strerror or error
            raise GenewireError(f"{self._path}: cannot be written: {cause}.") from None

    def _write(self, result: Result, folder: Path, engine: Engine) -> list[str]:
        start = time.perf_counter()
        for name, table in result.tables.items():
            if isinstance(result, Association):
                write_matrix(table, folder / self._files[name], engine)
            else:
                write_table(table, folder / self._files[name])
        for name, write in self._views.items():
            write(result, folder / name)
        outputs = {path.name: checksum(path) for path in sorted(folder.iterdir())}
        seconds = {**result.record.seconds, "writing": round(time.perf_counter() - start, 3)}
        earlier = read_manifest(self._folder / self._manifest)
        record = replace(result.record, seconds=seconds)
        write_manifest(folder / self._manifest, record, outputs, earlier)
        return list(outputs)

    def _existing_parent(self) -> Path:
        folder = self._folder.absolute()
        return next(path for path in (folder, *folder.parents) if os.path.lexists(path))

    def _check(self) -> None:
        parent = self._existing_parent()
        if not parent.is_dir():
            raise GenewireError(f"{parent} is not a folder. Choose another output.")
        if not os.access(parent, os.W_OK | os.X_OK):
            raise GenewireError(f"{parent}: no permission to write here. Choose another output.")
        for name in (self._manifest, *self._files.values(), *self._views):
            if not os.path.lexists(path := self._folder / name):
                continue
            if path.exists() and any(path.samefile(f) for f in self._inputs if f.exists()):
                raise GenewireError(f"{path} is an input. Choose another output.")
            if not self._is_replaceable(path):
                raise GenewireError(
                    f"{path} exists, and genewire did not write it or it was changed since. "
                    "Move it away or choose another output."
                )

    def _is_replaceable(self, path: Path) -> bool:
        if path.is_symlink() or not path.is_file():
            return False
        if path.name == self._manifest:
            return read_manifest(path) is not None
        manifests = (self._folder / MANIFEST_NAME, self._folder / f"{path.name}.{MANIFEST_NAME}")
        written = set().union(*(written_files(read_manifest(file)) for file in manifests))
        return path.stat().st_size == 0 or (path.name, checksum(path)) in written


def _check_suffix(path: Path, kind: type[Result]) -> None:
    suffix = path.suffix.lower()
    if path.is_dir():
        raise GenewireError(f"{path} is a folder. Give a file name, such as {path / 'result.tsv'}.")
    if suffix in _MISLEADING_SUFFIXES | _COMPRESSED_SUFFIXES and (suffix, kind) != (
        ".npy",
        Association,
    ):
        formats = ".tsv or .npy" if kind is Association else ".tsv"
        raise GenewireError(f"{path}: this result cannot be saved as {suffix}. Use {formats}.")
