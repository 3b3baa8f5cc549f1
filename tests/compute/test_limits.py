"""The real program under a memory limit, interrupted, and resumed."""

import json
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.association import measuring
from genewire.compute import resources as memory
from genewire.compute import workspace
from genewire.compute.engine import Engine
from genewire.compute.stored import Spilled
from genewire.inference.catalogue import METHODS
from genewire.modules.linkage import average_linkage
from genewire.validation.simulation import planted_modules
from support import as_triangle, decided

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and /proc")

PEAK = """
import sys
from genewire.__main__ import main
try:
    main()
finally:
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
"""


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A table whose overlap takes two panels, of 13 and 5 tiles, and its modules."""
    path = tmp_path_factory.mktemp("large") / "table.parquet"
    planted_modules([600] * 10, 600, 30).expression.to_parquet(path)
    return path, gw.find_modules(path, power=6)


def same_modules(found, expected):
    assert found.modules["module"].equals(expected.modules["module"])
    pd.testing.assert_frame_equal(found.concepts, expected.concepts, atol=1e-5)
    np.testing.assert_allclose(found.tree["height"], expected.tree["height"], atol=1e-6)


def test_a_tiny_budget_moves_everything_to_disk_and_changes_only_rounding(monkeypatch, tmp_path):
    table = planted_modules([300, 200], 700).expression
    expected, spilled, make = gw.find_modules(table), [], Spilled.__init__
    monkeypatch.setattr(memory, "resident_memory", lambda: 0)
    monkeypatch.setattr(Spilled, "__init__", lambda *given: spilled.append(make(*given)))
    same_modules(gw.find_modules(table, memory="83MB", scratch=tmp_path), expected)
    assert len(spilled) == 2  # the overlap, and the unassigned genes' adjacency
    assert not list(tmp_path.iterdir())
    with pytest.raises(gw.GenewireError, match="absent: the scratch file cannot be used"):
        gw.find_modules(table, memory="83MB", scratch=tmp_path / "absent")


def test_memory_that_the_system_refuses_is_reported(example, monkeypatch):
    monkeypatch.setattr("genewire.topology.steps.leading_rows", lambda *_: np.empty(2**59))
    with pytest.raises(gw.GenewireError, match="ran out of memory"):
        gw.adjacency(example.expression, power=6)


def test_linkage_rows_wait_on_disk():
    similarity = as_triangle(np.random.default_rng(0).random((300, 300)))
    with Engine(memory=1) as no_room:
        found, expected = average_linkage(similarity, no_room), average_linkage(similarity)
    np.testing.assert_array_equal(found.children, expected.children)
    np.testing.assert_array_equal(found.heights, expected.heights)


@posix_only
def test_the_process_keeps_to_its_limit(large, tmp_path):
    path, expected = large
    arguments = "modules", path, "--power", "6", "--memory", "420MB", "-o", tmp_path / "out"
    ended = subprocess.run([sys.executable, "-c", PEAK, *arguments], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert int(ended.stderr) * 1024 <= 1.1 * 420e6
    same_modules(gw.load(tmp_path / "out"), expected)


def interrupted(path, output, how, *flags):
    """Stop the program once the overlap's first panel is saved."""
    command = sys.executable, "-m", "genewire", "modules", path, "-o", output, "--quiet", *flags
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job does not
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        while not any(output.parent.glob(".*/overlap-*/13.npz")):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        process.send_signal(how)
        assert process.stderr.read() == b""
    assert not output.exists()
    return process.returncode


class Steps(gw.Observer):
    def __init__(self):
        self.totals = {}

    def progressed(self, label, done, total):
        self.totals[label] = total


@posix_only
def test_a_killed_run_resumes_after_its_last_panel(large, tmp_path):
    (path, expected), steps = large, Steps()
    interrupted(path, tmp_path / "out", signal.SIGKILL, "--power", "6")
    resumed = gw.find_modules(path, power=6, output=tmp_path / "out", observer=steps)
    assert decided(resumed, "resumed_overlap")
    assert steps.totals["Topological overlap"] == 5
    assert resumed.tree.equals(expected.tree)
    same_modules(resumed, expected)
    assert [entry.name for entry in tmp_path.iterdir()] == ["out"]


@posix_only
def test_after_ctrl_c_other_parameters_start_afresh(large, tmp_path):
    path, expected = large
    assert interrupted(path, tmp_path / "out", signal.SIGINT, "--power", "5") == 130
    for scan in tmp_path.glob(".*/power_scan-*"):  # no power affects it; it is saved if it was slow
        shutil.rmtree(scan)
    same_modules(gw.find_modules(path, power=6, output=tmp_path / "out"), expected)
    decisions = json.loads((tmp_path / "out/run.json").read_bytes())["decisions"]
    assert not any(decision["topic"].startswith("resumed") for decision in decisions)


class Failing(gw.Observer):
    def progressed(self, label, done, total):
        if label == "Network concepts":
            raise KeyboardInterrupt


@pytest.mark.parametrize("change", ["nothing", "a value", "an option", "a saved file"])
def test_finished_stages_are_reused_only_while_they_hold(example, tmp_path, monkeypatch, change):
    monkeypatch.setattr(workspace, "_WORTH_SAVING_SECONDS", 0)
    table, options = example.expression.copy(), {"method": "dcntc", "output": tmp_path / "out"}
    with pytest.raises(KeyboardInterrupt):
        gw.run(table, observer=Failing(), **options)
    stages = {"edges", "power_scan", "tree"}
    if change == "a value":
        table.iloc[0, 0], stages = 0, set()
    elif change == "an option":
        options, stages = options | {"alpha": 0.3, "min_module_size": 50}, {"power_scan"}
    elif change == "a saved file":
        saved, stages = next(tmp_path.glob(".*/tree-*/0.npz")), stages - {"tree"}
        saved.write_bytes(saved.read_bytes()[:-100])
    resumed, fresh = gw.run(table, **options), gw.run(table, **options | {"output": None})
    notes = {d for d in resumed.record.decisions if d.topic.startswith("resumed_")}
    assert {note.topic.removeprefix("resumed_") for note in notes} == stages
    assert decided(resumed, "theta") == decided(fresh, "theta")
    for name, expected in fresh.tables.items():
        pd.testing.assert_frame_equal(resumed.tables[name], expected, check_exact=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_cost_is_announced_before_the_work(example, method, monkeypatch):
    class Stop(gw.Observer):
        def decided(self, decision):
            if decision.topic == "expected":
                raise InterruptedError(decision)

        def progressed(self, label, done, total):
            pytest.fail(f"{label} began first")

    monkeypatch.setattr(workspace, "_WORTH_SAYING_SECONDS", 0)
    monkeypatch.setattr(measuring, "_FEW_VALUES", 0)
    with pytest.raises(InterruptedError, match=r"Expect about \d+ \w+ and [\d.]+ [MG]B"):
        gw.run(example.expression, method=method, regulators=example.regulators, observer=Stop())


@posix_only
def test_a_full_scratch_disk_is_reported_and_spares_the_earlier_result(large, tmp_path):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20 * 10**6, 20 * 10**6))

    earlier = gw.find_modules(gw.example().expression, output=tmp_path / "out")
    command = sys.executable, "-m", "genewire", "modules", large[0], "-o", tmp_path / "out"
    flags = "--memory", "420MB", "--scratch", tmp_path
    ended = subprocess.run([*command, *flags], capture_output=True, preexec_fn=fill_the_disk)
    assert (ended.returncode, b"scratch file cannot be used" in ended.stderr) == (2, True)
    assert gw.load(tmp_path / "out").modules.equals(earlier.modules)
