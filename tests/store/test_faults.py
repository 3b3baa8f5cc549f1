"""Kills, a full disk and simultaneous runs, on the real program."""

import errno
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import genewire as gw

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
]

FILES = {"expression.tsv", "true_edges.tsv", "regulators.txt", "run.json"}
PROGRAM = "from genewire.__main__ import main; main()"
KILL_BEFORE_RENAME = """
import os, signal, sys
renames = []
def count(event, arguments):
    if event == "os.rename" and ".genewire" in str(arguments[0]):
        renames.append(arguments)
        if len(renames) == {}:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
"""
SMALL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"


def start(folder, seed, prelude=""):
    arguments = ["simulate", "--seed", str(seed), "-o", str(folder)]
    command = [sys.executable, "-B", "-c", prelude + PROGRAM, *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def visible(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def names(folder):
    return {path.name for path in folder.iterdir()}


def seed_of(folder):
    """The seed of the run in this folder, all of whose tables must be that run's."""
    loaded = gw.load(folder)
    seed = loaded.record.parameters["seed"]
    assert all(table.equals(loaded.tables[n]) for n, table in gw.simulate(seed=seed).tables.items())
    return seed


def test_a_run_killed_while_writing_leaves_the_earlier_result(tmp_path):
    gw.simulate(seed=1, output=tmp_path)
    before = visible(tmp_path)
    with start(tmp_path, 2, KILL_BEFORE_RENAME.format(1)) as process:
        assert process.wait() == -signal.SIGKILL
    assert (visible(tmp_path), seed_of(tmp_path)) == (before, 1)
    gw.simulate(seed=3, output=tmp_path)
    assert (names(tmp_path), seed_of(tmp_path)) == (FILES, 3)


@pytest.mark.parametrize(("rename", "rerun"), [(3, False), (4, True), (5, False)])
def test_a_run_killed_while_moving_is_finished_by_the_next_access(tmp_path, rename, rerun):
    gw.simulate(model="modules", output=tmp_path)
    with start(tmp_path, 2, KILL_BEFORE_RENAME.format(rename)) as process:
        assert process.wait() == -signal.SIGKILL
    if rerun:
        gw.simulate(seed=3, output=tmp_path)
    assert seed_of(tmp_path) == (3 if rerun else 2)
    assert names(tmp_path) == FILES


def test_a_full_disk_is_reported_and_changes_nothing(tmp_path):
    gw.simulate(seed=1, output=tmp_path)
    before = visible(tmp_path)
    process = start(tmp_path, 2, SMALL_DISK)
    assert "cannot be written" in process.communicate()[1]
    assert process.returncode == 2
    assert (visible(tmp_path), names(tmp_path)) == (before, FILES)


def test_simultaneous_runs_take_turns(tmp_path):
    folder, processes = tmp_path / "out", [start(tmp_path / "out", seed) for seed in (1, 2)]

    def write_meanwhile(seed):
        for _ in range(10):
            gw.simulate(seed=seed, output=folder)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write_meanwhile, (3, 4)))
    assert [process.communicate()[1] for process in processes] == ["", ""]
    assert seed_of(folder) in (1, 2, 3, 4)
    assert names(folder) == FILES


@pytest.mark.parametrize("cause", ["ENOSYS", "ENOLCK"])
def test_a_file_system_without_locks_is_written_to(tmp_path, monkeypatch, cause):
    def refuse(*_):
        raise OSError(getattr(errno, cause), cause)

    monkeypatch.setattr("fcntl.flock", refuse)
    gw.simulate(seed=1, output=tmp_path)
    assert (names(tmp_path), seed_of(tmp_path)) == (FILES, 1)
