"""The same tasks on a real Dask cluster, with worker processes on loopback."""

import os
import signal
import socket
import sys

import numpy as np
import pandas as pd
import pytest

import genewire as gw
from genewire.compute import cluster as cluster_module
from genewire.compute.cluster import Cluster
from genewire.validation.simulation import planted_modules

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow


def start_cluster():
    return distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        silence_logs=60,
    )


@pytest.fixture(scope="module")
def client():
    with start_cluster() as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def table():
    values = planted_modules([400, 300, 200], 300, 40).expression
    return values.mask(np.random.default_rng(0).random(values.shape) < 0.002)


def assert_equal(found, expected):
    for name, frame in expected.tables.items():
        pd.testing.assert_frame_equal(found.tables[name], frame, check_exact=True)


class At(gw.Observer):
    """Acts once, a little way into the work with this label."""

    def __init__(self, label, action):
        self.label, self.actions = label, [action]

    def progressed(self, label, done, total):
        if label == self.label and done == 1 and self.actions:
            self.actions.pop()()


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (gw.run, {}),
        (gw.associate, {"measure": "spearman"}),
        (gw.infer, {"method": "mrnet"}),
        (gw.infer, {"method": "dcntc"}),
        (gw.infer, {"method": "symmetric-n", "measure": "bicor"}),
    ],
)
def test_a_cluster_gives_the_local_result(client, table, function, options):
    def count_tasks():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before, address = count_tasks(), client.scheduler.address
    assert_equal(function(table, scheduler=address, **options), function(table, **options))
    assert count_tasks() > before + 5


def test_resampling_on_a_cluster(client, table):
    modules, options = gw.find_modules(table), {"reference": table, "permutations": 10}
    other = table.iloc[:, :25]
    found = gw.compare(modules, other, scheduler=client, **options)
    assert_equal(found, gw.compare(modules, other, **options))


def test_prepared_data_is_sent_once(client, table, monkeypatch):
    sent, submit = [], Cluster._submit

    def counting(self, function, *arguments):
        sent.extend(len(part) for part in arguments if isinstance(part, bytes))
        return submit(self, function, *arguments)

    monkeypatch.setattr(Cluster, "_submit", counting)
    gw.infer(table.fillna(0), method="dcntc", measure="pearson", scheduler=client)  # five passes
    assert sum(size >= table.size * 4 for size in sent) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_worker_that_is_killed_changes_nothing(client, table):
    victim = next(iter(client.run(os.getpid).values()))
    observer = At("Topological overlap", lambda: os.kill(victim, signal.SIGKILL))
    found = gw.find_modules(table, scheduler=client, observer=observer)
    assert not observer.actions
    assert_equal(found, gw.find_modules(table))


def test_a_lost_scheduler_leaves_the_earlier_result(table, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 2)
    earlier = gw.find_modules(table, power=4, output=tmp_path / "out")
    with start_cluster() as cluster, pytest.raises(gw.GenewireError, match="cluster was lost"):
        gw.find_modules(
            table,
            scheduler=cluster.scheduler_address,
            observer=At("Scanning powers", cluster.close),
            output=tmp_path / "out",
        )
    assert_equal(gw.load(tmp_path / "out"), earlier)


def test_an_address_without_a_scheduler(table, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(gw.GenewireError, match="no Dask scheduler answers"):
            gw.infer(table, scheduler=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
