"""Changes to an output folder: whole or not at all, and never to a file that is not genewire's.

A run locks the folder and writes into a hidden one inside it. One rename then marks those files as
complete, and they are moved into place, the manifest last. If the run is killed, the next to take
the lock discards what was incomplete, and finishes moving what was complete.
"""

import errno
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import FileLock

from genewire.model.messages import GenewireError
from genewire.store.manifest import (
    MANIFEST_NAME,
    checksum,
    manifest_beside,
    read_manifest,
    table_files,
    written_files,
)

_LOCK, _INCOMPLETE, _COMPLETE = ".genewire-lock", ".genewire-incomplete", ".genewire-complete"


class Folder:
    """The files called `names` in the folder `path`, which the file called `manifest` lists.

    Construction checks that they can be written, so that a refusal comes early.
    """

    def __init__(
        self, path: Path, manifest: str, names: Collection[str], inputs: Collection[Path]
    ) -> None:
        self.path, self.manifest = path, path / manifest
        self._names, self._inputs = names, inputs
        with self._reporting():
            parent = next(filter(os.path.lexists, self._lineage()))
            if not parent.is_dir():
                raise GenewireError(f"{parent} is not a folder. Choose another output.")
            if not os.access(parent, os.W_OK | os.X_OK):
                raise GenewireError(
                    f"{parent}: no permission to write here. Choose another output."
                )
            if path.is_dir():
                with _locked(path):
                    self._check_files()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """An empty folder for the files and their manifest, which are moved into place after."""
        created = list(takewhile(lambda path: not path.exists(), self._lineage()))
        try:
            with self._reporting():
                self.path.mkdir(parents=True, exist_ok=True)
                with _locked(self.path):
                    with _staging(self.path) as staged:
                        yield staged
                        self._check_files()
                    _move_into_place(self.path)
        except BaseException:
            with suppress(OSError):
                for path in created:
                    path.rmdir()
            raise

    def is_input(self, name: str) -> bool:
        path = self.path / name
        return path.exists() and any(path.samefile(f) for f in self._inputs if f.exists())

    def _lineage(self) -> list[Path]:
        return [self.path.absolute(), *self.path.absolute().parents]

    def _check_files(self) -> None:
        for name in (self.manifest.name, *self._names):
            if self.is_input(name):
                raise GenewireError(f"{self.path / name} is an input. Choose another output.")
            _require_replaceable(self.path / name, self.manifest)
            if (self.path / name).exists():
                self._protect_other_result(self.path / name)

    def _protect_other_result(self, path: Path) -> None:
        """It may be replaced whole, but would no longer load if it lost only some tables."""
        for other in {self.path / MANIFEST_NAME, manifest_beside(path)} - {self.manifest}:
            tables = table_files(read_manifest(other))
            if path.name in tables and tables - {*self._names} and _is_on_record(path, other):
                raise GenewireError(f"{path} is part of another result. Choose another output.")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise GenewireError(f"{self.path}: cannot be written: {cause}.") from None


def settle(folder: Path) -> None:
    """Before reading: wait for files that are being moved, or move those of a killed run."""
    if (folder / _COMPLETE).exists():
        with suppress(OSError), _locked(folder):
            pass


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Hold the folder, cleared of what a killed run left. The lock file is removed afterwards."""
    path = folder / _LOCK
    while True:
        with path.open("ab") as opened, _exclusive(path):
            if not _still_names(path, opened.fileno()):
                continue  # the holder that we waited for has removed this lock file
            try:
                shutil.rmtree(folder / _INCOMPLETE, ignore_errors=True)
                _move_into_place(folder)
                yield
                return
            finally:
                with suppress(OSError):
                    path.unlink()


@contextmanager
def _exclusive(path: Path) -> Iterator[None]:
    """Some cluster file systems have no locks. Results must still be saved there."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, fallback_to_soft=False))
        except OSError as error:
            if error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
                raise
        yield


def _still_names(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except FileNotFoundError:
        return False


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staged = folder / _INCOMPLETE
    staged.mkdir()
    try:
        yield staged
        for path in staged.iterdir():  # a network disk may report only now that it is full
            with path.open("r+b") as file:
                os.fsync(file)
        staged.rename(folder / _COMPLETE)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _move_into_place(folder: Path) -> None:
    """Can be repeated from wherever it was stopped."""
    staged = folder / _COMPLETE
    if not staged.exists():
        return
    for new in list(staged.glob(f"*{MANIFEST_NAME}")):
        old = folder / new.name
        listed = {name for name, _ in written_files(read_manifest(new))}
        for name in {name for name, _ in written_files(read_manifest(old))} - listed:
            if _is_on_record(folder / name, old):
                (folder / name).unlink()
        for path in [*(path for path in staged.iterdir() if path != new), new]:
            _require_replaceable(folder / path.name, old)
            path.replace(folder / path.name)
    staged.rmdir()


def _require_replaceable(path: Path, manifest: Path) -> None:
    if not os.path.lexists(path):
        return
    if path.is_file() and not path.is_symlink():
        if path == manifest and read_manifest(path):
            return
        manifests = (manifest, path.with_name(MANIFEST_NAME), manifest_beside(path))
        if path.stat().st_size == 0 or any(_is_on_record(path, file) for file in manifests):
            return
    raise GenewireError(
        f"{path} exists, and genewire did not write it or it was changed since. "
        "Move it away or choose another output."
    )


def _is_on_record(path: Path, manifest: Path) -> bool:
    recorded = dict(written_files(read_manifest(manifest))).get(path.name)
    return recorded is not None and path.is_file() and checksum(path) == recorded
