"""A result in its folder or its file: where it is saved, and how it is loaded back."""

import inspect
import pkgutil
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from importlib import import_module
from os import PathLike
from os.path import samestat
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import pandas as pd

from genewire.compute.engine import Engine
from genewire.model import results
from genewire.model.messages import Decision, GenewireError, Record
from genewire.model.results.analysis import Association
from genewire.model.results.base import Result, Tables
from genewire.store.folder import Folder, settle
from genewire.store.manifest import (
    MANIFEST_NAME,
    Manifest,
    checksum,
    describe,
    manifest_beside,
    read_manifest,
    table_files,
    write_manifest,
    written_files,
)
from genewire.store.tables import Schema, read_matrix, read_table, write_matrix, write_table

type Saved = Result | str | PathLike[str]
"""A result, or the path where one was saved."""

_TABLE_SUFFIXES = {".tsv", ".txt", ".tab"}
_MISLEADING_SUFFIXES = {".csv", ".xls", ".xlsx", ".parquet", ".h5ad", ".json", ".npy", ".npz"}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".zip", ".zst", ".tar"}
_FILE_SUFFIXES = _TABLE_SUFFIXES | _MISLEADING_SUFFIXES | _COMPRESSED_SUFFIXES

type Views = Mapping[str, Callable[[Any, Path], None]]
"""Files other than tables: by name, the function that writes a result to that file."""


def load(path: str | PathLike[str]) -> Result:
    """Load a saved result.

    Parameters
    ----------
    path
        What `output` or `Result.save` named, or the ``run.json`` there.

    Returns
    -------
    Result
        Of the kind that was saved, with the same tables, values and record.

    Examples
    --------
    >>> gw.infer(gw.example().expression).save("edges.tsv")
    >>> type(gw.load("edges.tsv")).__name__
    'Network'
    """
    if not isinstance(path, str | PathLike):
        given = "" if path is None else f", not {type(path).__name__}"
        raise GenewireError(f"Give a result, or the path that -o named{given}.")
    file = find_manifest(Path(path))
    if file is None:
        cause = f"it has no {MANIFEST_NAME}" if Path(path).exists() else "it does not exist"
        raise GenewireError(f"{path} is not a saved result: {cause}. Give the path that -o named.")
    manifest = read_manifest(file) or {}
    try:
        stored = manifest["result"]
        tables = {
            name: _read(file.parent, schema, manifest) for name, schema in stored["tables"].items()
        }
        result = _built(_kind(stored["kind"], file), stored["values"] | tables)
        return result.with_record(_record(manifest))
    except GenewireError:
        raise
    except LookupError, TypeError, ValueError, AttributeError:
        raise GenewireError(
            f"{file} is damaged, or is not genewire's. Restore it, or repeat the run."
        ) from None


def loaded(result: Saved) -> Result:
    return result if isinstance(result, Result) else load(result)


def saved_kind(folder: Path) -> type[Result]:
    """The kind of result in a folder; the base class if there is none."""
    file = folder / MANIFEST_NAME
    stored = (read_manifest(file) or {}).get("result")
    return _kind(stored["kind"], file) if stored else Result


def saved_table(path: Path) -> pd.DataFrame | None:
    """The table in this file, if it is part of a saved result and has not been changed."""
    file = find_manifest(path)
    with suppress(LookupError, GenewireError):
        manifest = (file and read_manifest(file)) or {}
        schemas = {schema["file"]: schema for schema in manifest["result"]["tables"].values()}
        return _read(path.parent, schemas[path.name], manifest)
    return None


def find_manifest(path: Path) -> Path | None:
    """The manifest that `path` is, holds or is listed in."""
    if path.is_dir():
        file = path / MANIFEST_NAME
    else:
        file = path if path.name.endswith(MANIFEST_NAME) else manifest_beside(path)
    settle(file.parent)
    if not file.exists() and path.is_file():  # one of a folder's tables
        shared = path.with_name(MANIFEST_NAME)
        file = shared if path.name in dict(written_files(read_manifest(shared))) else file
    return file if file.is_file() else None


def files_of(result: Saved) -> list[Path]:
    """The files of a saved result, its manifest first; none of one that is in memory."""
    file = None if isinstance(result, Result) else find_manifest(Path(result))
    if file is None:
        return []
    return [file, *(file.with_name(name) for name, _ in written_files(read_manifest(file)))]


def _read(folder: Path, schema: Schema, manifest: Manifest) -> pd.DataFrame:
    path, recorded = folder / schema["file"], manifest["outputs"][schema["file"]]
    try:
        identity = path.stat()
        if checksum(path) == recorded:
            table = (read_matrix if "genes" in schema else read_table)(path, schema)
            if samestat(identity, path.stat()):  # no other run has replaced it meanwhile
                return table
    except OSError as error:
        raise GenewireError(
            f"{path}: cannot be read: {error.strerror}. Restore it, or repeat the run."
        ) from None
    raise GenewireError(f"{path} was changed after it was saved. Restore it, or repeat the run.")


def _kind(name: str, file: Path) -> type[Result]:
    for module in pkgutil.iter_modules(results.__path__, f"{results.__name__}."):
        kind = getattr(import_module(module.name), name, None)
        if inspect.isclass(kind) and issubclass(kind, Result):
            return kind
    raise GenewireError(f"{file} holds a {name}, which this version lacks. Upgrade genewire.")


def _built[Value](kind: type[Value], stored: Mapping[str, Any]) -> Value:
    """A dataclass from stored values. Unknown ones are ignored; absent ones take the default."""
    values = {}
    for name, annotation in get_type_hints(kind).items():
        if name in stored:
            values[name] = tuple(stored[name]) if get_origin(annotation) is tuple else stored[name]
    for name, part in kind.layout().parts.items() if issubclass(kind, Tables) else ():
        if not stored.keys().isdisjoint(part.table_names()):
            values[name] = _built(part, stored)
    return kind(**values)


def _record(manifest: Manifest) -> Record:
    decisions = [_built(Decision, decision) for decision in manifest["decisions"]]
    return _built(
        Record, manifest | {"decisions": decisions, "version": manifest["genewire_version"]}
    )


class Destination:
    """The files for one kind of result. Construction checks them, so that a refusal comes early.

    A result that is saved as a file has ``<path>.run.json`` beside it, and any further table as
    ``<stem>.<table>.tsv``. One that can be either is a file if `path` ends like a file's name.
    """

    def __init__(
        self, path: Path, kind: type[Result], inputs: Collection[Path], views: Views
    ) -> None:
        tables = kind.table_names()
        names_a_file = path.suffix.lower() in _FILE_SUFFIXES
        if kind.saved_as == "file" or (kind.saved_as == "either" and names_a_file):
            _check_suffix(path, kind)
            manifest, prefix = manifest_beside(path), f"{path.stem}."
            main = {tables[0]: path.name}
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
            outdated |= earlier["outputs"].keys() - table_files(earlier)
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


def holds_modules(folder: Path) -> bool:
    return "modules" in saved_kind(folder).table_names()


def _protect_modules(folder: Path, kind: type[Result]) -> None:
    """A folder loads as its last result, so another kind would leave the modules out of reach."""
    if holds_modules(folder) and "modules" not in kind.table_names():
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
