"""``run.json``: how a result was made, how it loads, and the checksums of its files."""

import hashlib
import json
import math
from collections.abc import Collection, Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np

from genewire.model.errors import GenewireError
from genewire.model.results.base import Result
from genewire.model.version import __version__

FORMAT_VERSION = 1
MANIFEST_NAME = "run.json"

Manifest = dict[str, Any]

_NOT_FINITE = "$float"
"""JSON has no NaN or infinity; they are written as ``{"$float": "nan"}``."""


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def describe(result: Result, tables: Mapping[str, object]) -> Manifest:
    """The record and the values of a result, whose tables were saved with these schemas."""
    elsewhere = {"record", *result.table_names()}
    values = {f.name: getattr(result, f.name) for f in fields(result) if f.name not in elsewhere}
    stored = {"kind": type(result).__name__, "values": values, "tables": tables}
    return {**asdict(result.record), "result": stored}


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
    """The manifest, or None if this is not one of genewire's. A newer format is refused."""
    try:
        manifest: Manifest = json.loads(path.read_bytes(), object_hook=_decoded)
        writer, version = manifest["genewire_version"], manifest["format_version"]
        if version <= FORMAT_VERSION:
            is_local = all(Path(name).name == name for name, _ in written_files(manifest))
            return manifest if is_local else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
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
