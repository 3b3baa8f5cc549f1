"""The files in which a result is saved."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import pandas as pd

from genewire.compute.engine import Engine
from genewire.model.errors import GenewireError
from genewire.model.results.base import Result
from genewire.model.results.edges import Association
from genewire.model.results.modules import Modules
from genewire.store.folder import Folder
from genewire.store.loading import saved_kind
from genewire.store.manifest import (
    MANIFEST_NAME,
    Manifest,
    checksum,
    describe,
    manifest_beside,
    read_manifest,
    write_manifest,
)
from genewire.store.tables import Schema, write_matrix, write_table

_TABLE_SUFFIXES = {".tsv", ".txt", ".tab"}
_MISLEADING_SUFFIXES = {".csv", ".xls", ".xlsx", ".parquet", ".h5ad", ".json", ".npy", ".npz"}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".zip", ".zst", ".tar"}
_FILE_SUFFIXES = _TABLE_SUFFIXES | _MISLEADING_SUFFIXES | _COMPRESSED_SUFFIXES

Views = Mapping[str, Callable[[Any, Path], None]]
"""Files other than tables: by name, the function that writes a result to that file."""


class Destination:
    """The files for one kind of result. Construction checks them, so that a refusal comes early.

    A result with one table goes to the file `path`, with ``<path>.run.json`` beside it. So does
    one with a main table and optional others, if `path` ends like a file's name; the others become
    ``<stem>.<table>.tsv``. Any other result goes into the folder `path`.
    """

    def __init__(
        self, path: Path, kind: type[Result], inputs: Collection[Path], views: Views
    ) -> None:
        tables = kind.table_names()
        required = [field.name for field in fields(kind) if field.type is pd.DataFrame]
        if len(tables) == 1 or (len(required) == 1 and path.suffix.lower() in _FILE_SUFFIXES):
            _check_suffix(path, kind)
            manifest, prefix = manifest_beside(path), f"{path.stem}."
            main = {required[0]: path.name}
        else:
            manifest, prefix, main = path / MANIFEST_NAME, "", {}
        self._files = {table: f"{prefix}{table}.tsv" for table in tables} | main
        self._views = {prefix + name: write for name, write in views.items()}
        names = [*self._files.values(), *self._views]
        self._folder = Folder(manifest.parent, manifest.name, names, inputs)
        if not main:
            self._protect_source(kind)
            _protect_modules(path, kind)

    def save(self, result: Result, engine: Engine) -> None:
        with self._folder.writing() as staged:
            start = time.perf_counter()
            schemas = {
                name: _write(result, table, staged / self._files[name], engine)
                for name, table in result.tables.items()
            }
            for name, write in self._views.items():
                write(result, staged / name)
            run = describe(result, schemas)
            run["outputs"] = _checksums(staged)
            run["seconds"]["writing"] = round(time.perf_counter() - start, 3)
            earlier = read_manifest(self._folder.manifest)
            outdated = self._outdated(earlier)
            write_manifest(staged / self._folder.manifest.name, run, earlier, outdated)

    def _protect_source(self, kind: type[Result]) -> None:
        """A result that is read may be renewed in its folder, but not spoilt by another kind."""
        earlier, is_input = read_manifest(self._folder.manifest) or {}, self._folder.is_input
        if "result" not in earlier or earlier["result"]["kind"] == kind.__name__:
            return
        outputs = earlier["outputs"].keys()
        if is_input(".") or (outputs & self._files.values() and any(map(is_input, outputs))):
            raise GenewireError(
                f"The result in {self._folder.path} is an input, and part of it would be replaced. "
                "Choose another output, such as a folder inside it."
            )

    def _outdated(self, earlier: Manifest | None) -> set[str]:
        """Earlier files that would pass for this run's: its kind's tables, and views of them."""
        outdated = set(self._files.values())
        if earlier and "result" in earlier and outdated & earlier["outputs"].keys():
            tables = {schema["file"] for schema in earlier["result"]["tables"].values()}
            outdated |= earlier["outputs"].keys() - tables
        if "modules.tsv" in outdated:
            outdated.add("regulators.tsv")  # it names modules
        return {name for name in outdated if not self._folder.is_input(name)}


def save_files(
    files: Mapping[Path, Callable[[Path], object]], command: str, inputs: Collection[Path] = ()
) -> None:
    """Write files of one folder that are not a result, such as an export, each by its function.

    ``<first file>.run.json`` records them, so that a later call may replace them.
    """
    manifest = manifest_beside(next(iter(files)))
    folder = Folder(manifest.parent, manifest.name, [path.name for path in files], inputs)
    with folder.writing() as staged:
        for path, write in files.items():
            write(staged / path.name)
        run = {"command": command, "outputs": _checksums(staged)}
        write_manifest(staged / manifest.name, run, read_manifest(manifest))


def _protect_modules(folder: Path, kind: type[Result]) -> None:
    """A folder loads as its last result, so another kind would leave the modules out of reach."""
    if issubclass(saved_kind(folder), Modules) and not issubclass(kind, Modules):
        raise GenewireError(
            f"{folder} holds modules, which could no longer be loaded. Choose another output, such "
            "as a folder inside it."
        )


def _checksums(folder: Path) -> dict[str, str]:
    return {path.name: checksum(path) for path in sorted(folder.iterdir())}


def _write(result: Result, table: pd.DataFrame, path: Path, engine: Engine) -> Schema:
    if isinstance(result, Association) and table is result.matrix:
        return {"file": path.name} | write_matrix(table, path, engine)
    return {"file": path.name} | write_table(table, path)


def _check_suffix(path: Path, kind: type[Result]) -> None:
    if path.is_dir():
        raise GenewireError(f"{path} is a folder. Give a file name, such as {path / 'result.tsv'}.")
    formats = [".tsv", ".npy"] if kind is Association else [".tsv"]
    if (suffix := path.suffix.lower()) in _FILE_SUFFIXES - {*_TABLE_SUFFIXES, *formats}:
        raise GenewireError(
            f"{path}: this result cannot be saved as {suffix}. Use {' or '.join(formats)}."
        )
