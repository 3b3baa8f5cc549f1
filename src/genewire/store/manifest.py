"""``run.json``: how a result was made, how it loads, and the checksums of its files."""

import hashlib
import json
import math
from collections.abc import Collection, Mapping, Set
from contextlib import suppress
from dataclasses import asdict
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genewire.compute.workspace import digest
from genewire.model.expression import Prepared
from genewire.model.messages import GenewireError, Record
from genewire.model.options import Option
from genewire.model.results.analysis import PowerScan
from genewire.model.results.base import Result
from genewire.model.version import __version__

FORMAT_VERSION = 1
MANIFEST_NAME = "run.json"

type Manifest = dict[str, Any]

_NOT_FINITE = "$float"
"""JSON has no NaN or infinity; they are written as ``{"$float": "nan"}``."""

_DIGEST_DIGITS = 16


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe(result: Result, tables: Mapping[str, object]) -> Manifest:
    """The record and the values of a result, whose tables were saved with these schemas."""
    values = {name: getattr(result, name) for name in result.value_names()}
    record = asdict(result.record)
    stored = {"kind": type(result).__name__, "values": values, "tables": tables}
    return {"genewire_version": record.pop("version"), **record, "result": stored}


def write_manifest(
    path: Path, run: Manifest, earlier: Manifest | None, outdated: Collection[str] = ()
) -> None:
    """Write a run's manifest. Earlier runs stay on it while any of their files is left."""
    gone = {*run["outputs"], *outdated}
    earlier_runs = [
        {key: value for key, value in other.items() if key != "result"} | {"outputs": kept}
        for other in _runs(earlier)
        if (kept := {name: sha for name, sha in other["outputs"].items() if name not in gone})
    ]
    versions = {"format_version": FORMAT_VERSION, "genewire_version": __version__}
    manifest = _encoded({**versions, **run, "earlier_runs": earlier_runs})
    text = json.dumps(manifest, indent=2, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_manifest(path: Path) -> Manifest | None:
    """The manifest, or None if it is damaged or not genewire's. A newer format is refused."""
    try:
        manifest: Manifest = json.loads(path.read_bytes(), object_hook=_decoded)
        writer, version = manifest["genewire_version"], manifest["format_version"]
        if version <= FORMAT_VERSION:
            names = {name for name, _ in written_files(manifest)} | table_files(manifest)
            has_kind = "result" not in manifest or isinstance(manifest["result"]["kind"], str)
            return manifest if has_kind and all(Path(n).name == n for n in names) else None
    except OSError, ValueError, LookupError, TypeError, AttributeError:
        return None
    raise GenewireError(
        f"{path} is in format {version}, from genewire {writer}; genewire {__version__} knows "
        f"formats up to {FORMAT_VERSION}. Upgrade genewire."
    )


def manifest_beside(file: Path) -> Path:
    """Where the manifest of a result that is one file lies."""
    return file.with_name(f"{file.name}.{MANIFEST_NAME}")


def written_files(manifest: Manifest | None) -> set[tuple[str, str]]:
    """The name and checksum of each file on record."""
    return {entry for run in _runs(manifest) for entry in run["outputs"].items()}


def table_files(manifest: Manifest | None) -> set[str]:
    """The files that its result is loaded from."""
    if manifest is None or "result" not in manifest:
        return set()
    return {schema["file"] for schema in manifest["result"]["tables"].values()}


def _runs(manifest: Manifest | None) -> list[Manifest]:
    if manifest is None:
        return []
    latest = {key: value for key, value in manifest.items() if key != "earlier_runs"}
    return [latest, *manifest["earlier_runs"]]


def _encoded(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _encoded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_encoded, value))
    is_not_finite = isinstance(value, float) and not math.isfinite(value)
    return {_NOT_FINITE: str(value)} if is_not_finite else value


def _decoded(entries: dict[str, Any]) -> Any:
    return float(entries[_NOT_FINITE]) if entries.keys() == {_NOT_FINITE} else entries


def record_of_call(
    command: str, options: Collection[Option], inputs: Mapping[str, object]
) -> Record:
    """A call's files and options. An input that an earlier step prepared brings that step's."""
    paths = {each.name: each.value for each in options if each.types[0] is Path}
    named = {
        role: path
        for role, path in {**inputs, **paths}.items()
        if role not in ("output", "scratch")
    }
    files = {
        role: describe_file(Path(path))
        for role, path in named.items()
        if isinstance(path, str | PathLike)
    }
    parameters = {
        each.name: describe_value(each.value) for each in options if each.spec.is_parameter
    }
    for role, source in inputs.items():
        prepared = source.prepared if isinstance(source, PowerScan) else source
        if isinstance(prepared, Prepared):
            earlier, suffix = prepared.record, role.removeprefix("expression")
            files = {name + suffix: file for name, file in earlier.inputs.items()} | files
            if not suffix:  # the record has room for the options of one matrix
                parameters |= {
                    name: value for name, value in earlier.parameters.items() if value is not None
                }
    return Record(command, files, parameters)


def describe_file(path: Path) -> Mapping[str, str | None]:
    """A folder or a pipe has no checksum; nor has an unreadable file, which its reader reports."""
    sha256 = None
    with suppress(OSError):
        sha256 = checksum(path) if path.is_file() else None
    return {"path": str(path.absolute()), "sha256": sha256}


def describe_value(value: Any) -> object:
    """An option's value as JSON can hold it. Data goes by its type, its shape and a digest."""
    if value is None or isinstance(value, str | Real | np.generic):
        return value
    if isinstance(value, PathLike):
        return str(value)
    if hasattr(value, "tocsr"):
        rows = value.tocsr()
        return _summary(value, value.shape, digest([], [rows.indptr, rows.indices, rows.data]))
    if isinstance(value, Mapping):
        entries = [(str(key), describe_value(item)) for key, item in value.items()]
        return _summary(value, (len(value),), digest(entries))
    if getattr(value, "ndim", 0) == 2:
        hashes = pd.util.hash_pandas_object(table := pd.DataFrame(value)).to_numpy()
        return _summary(value, value.shape, digest(table.columns, [hashes]))
    if isinstance(value, pd.Series):
        return _summary(value, value.shape, digest(value.items()))
    if isinstance(value, Collection):
        return sorted(map(str, value)) if isinstance(value, Set) else list(map(str, value))
    return f"<{type(value).__name__}>"


def file_on_record(record: Record, role: str, folder: Path | None) -> Path | None:
    """The unchanged input, at its recorded path or in a folder around that of the result.

    An input that is itself a folder has no checksum, and is taken at its name.
    """
    if (entry := record.inputs.get(role)) is None:
        return None
    path = Path(str(entry["path"]))
    around = [folder.absolute(), *folder.absolute().parents] if folder else []
    for candidate in (path, *(place / path.name for place in around)):
        with suppress(OSError):
            if candidate.is_dir() and entry["sha256"] is None:
                return candidate
            if candidate.is_file() and checksum(candidate) == entry["sha256"]:
                return candidate
    return None


def _summary(value: object, shape: tuple[int, ...], hashed: str) -> str:
    size = " × ".join(map(str, shape))
    return f"<{type(value).__name__} of {size}, digest {hashed[:_DIGEST_DIGITS]}>"
