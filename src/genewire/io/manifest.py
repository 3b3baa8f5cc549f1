"""``run.json``: how a result was made, and the checksums of the files that genewire wrote."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from genewire.model.record import Record
from genewire.model.version import __version__

FORMAT_VERSION = 1
MANIFEST_NAME = "run.json"

Manifest = dict[str, Any]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(
    path: Path, record: Record, outputs: dict[str, str], earlier: Manifest | None
) -> None:
    """Write the record. Earlier runs stay on it while any of their files is not replaced."""
    earlier_runs = []
    for run in _runs(earlier):
        if kept := {name: sha for name, sha in run["outputs"].items() if name not in outputs}:
            earlier_runs.append(run | {"outputs": kept})
    manifest = {
        "format_version": FORMAT_VERSION,
        "genewire_version": __version__,
        **asdict(record),
        "outputs": outputs,
        "earlier_runs": earlier_runs,
    }
    text = json.dumps(manifest, indent=2, ensure_ascii=False, default=np.generic.item)
    path.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_manifest(path: Path) -> Manifest | None:
    """The manifest, or None if this is not one of genewire's."""
    try:
        manifest: Manifest = json.loads(path.read_bytes())
        written_files(manifest)
        return manifest if "genewire_version" in manifest else None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def written_files(manifest: Manifest | None) -> set[tuple[str, str]]:
    """The name and checksum of each file on record."""
    return {entry for run in _runs(manifest) for entry in run["outputs"].items()}


def _runs(manifest: Manifest | None) -> list[Manifest]:
    if manifest is None:
        return []
    latest = {key: value for key, value in manifest.items() if key != "earlier_runs"}
    return [latest, *manifest["earlier_runs"]]
