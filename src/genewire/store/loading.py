"""A saved result, from its folder or its file."""

import inspect
import pkgutil
from contextlib import suppress
from dataclasses import MISSING, fields
from importlib import import_module
from os import PathLike
from os.path import samestat
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

import pandas as pd

from genewire.model import results
from genewire.model.errors import GenewireError
from genewire.model.options import type_of
from genewire.model.record import Decision, Record
from genewire.model.results.base import Result
from genewire.store.folder import settle
from genewire.store.manifest import (
    MANIFEST_NAME,
    Manifest,
    checksum,
    manifest_beside,
    read_manifest,
    written_files,
)
from genewire.store.tables import Schema, read_matrix, read_table

Value = TypeVar("Value")


def load(path: str | PathLike[str]) -> Result:
    """Load a saved result, given the path that was its output, or its ``run.json``."""
    if not isinstance(path, str | PathLike):
        raise GenewireError(
            f"Give a result, or the path of a saved one, not {type(path).__name__}."
        )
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
        decisions = [_built(Decision, decision) for decision in manifest["decisions"]]
        record = _built(Record, manifest | {"decisions": decisions})
        return _built(_kind(stored["kind"], file), {**stored["values"], **tables, "record": record})
    except GenewireError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError):
        raise GenewireError(
            f"{file} is damaged, or is not genewire's. Restore it, or repeat the run."
        ) from None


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


def files_of(path: Path) -> list[Path]:
    """The files of the result that is saved at `path`, its manifest first."""
    file = find_manifest(path)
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


def _built(kind: type[Value], stored: dict[str, Any]) -> Value:
    """A dataclass from stored values. Unknown ones are ignored; absent ones take the default."""
    values = {}
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name in stored:
            value = stored[field.name]
            is_tuple = tuple in (get_origin(field.type), get_origin(type_of(field)))
            values[field.name] = tuple(value) if is_tuple and value is not None else value
        elif type(None) in get_args(field.type) and field.default is MISSING:
            values[field.name] = None
    return kind(**values)
