"""A real Dask cluster: a scheduler on loopback, and two worker processes."""

import os
import socket

import pytest

import lab
import sim
from lab.tournaments import cluster, runner
from sim.core.errors import InputError
from sim.strategies.roster import find_strategy

distributed = pytest.importorskip("distributed")

FIELD = ["random", "threshold:25"]


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options
        ) as local,
        distributed.Client(local, set_as_default=False) as connected,
    ):
        yield connected


def test_own_strategies_reach_workers_that_lack_their_file(client, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "import sim\n\n@sim.plays('scat', compiled=False)\n"
        "def bold(view):\n    return sim.KNOCK if view.can_knock and view.score > 20 else sim.STOCK\n"
    )
    from_file = find_strategy("scat", f"{file}:bold")
    file.unlink()

    def hoarder(view):
        return sim.TAKE

    arguments = {"rounds": 8, "seed": 1, "compiled": False}
    field = [
        from_file,
        hoarder,
        find_strategy("scat", hoarder, compiled=False),
        sim.mix("scat", {from_file: 1, "hasty": 1}),
    ]
    found = lab.tournament("scat", field, scheduler=client.scheduler.address, **arguments)
    assert found.tally == lab.tournament("scat", field, **arguments).tally
    assert f"at the turn limit: {found.turn_limit_rounds}." in repr(found)


def test_a_worker_with_another_release_is_refused(client, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "version", lambda name: "0.0.1")
    with pytest.raises(InputError, match=r"worker has Knock Lab .*, and this computer 0\.0\.1"):
        lab.tournament("scat", FIELD, rounds=8, scheduler=client.scheduler.address, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_result_is_the_threaded_one_although_a_worker_is_killed(client, monkeypatch):
    monkeypatch.setattr(cluster, "CLUSTER_CHUNK_SECONDS", 0.01)
    monkeypatch.setattr(runner, "REPORT_SECONDS", 0)
    expected = lab.tournament("scat", FIELD, rounds="6M", seed=1)
    victim, killed_at = min(client.run(os.getpid).values()), []

    def kill_midway(so_far):
        if so_far.fraction > 0.2 and not killed_at:
            os.kill(victim, 9)
            killed_at.append(so_far.fraction)

    address = client.scheduler.address
    found = lab.tournament("scat", FIELD, rounds="6M", seed=1, scheduler=address, progress=kill_midway)
    assert killed_at[0] < 0.8
    assert found.tally == expected.tally


def test_a_scheduler_that_does_not_answer_is_explained(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="Cannot reach a Dask scheduler"):
            lab.tournament("scat", FIELD, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_the_scheduler_is_sent_nothing_that_needs_the_package(client):
    class Watch(distributed.SchedulerPlugin):
        def update_graph(self, scheduler, *, keys, **_):
            needed.extend(scheduler.tasks[key].run_spec.func.__module__ for key in keys)

    needed = []
    client.cluster.scheduler.add_plugin(Watch(), name="watch")
    lab.tournament("scat", FIELD, rounds=8, scheduler=client.scheduler.address)
    client.cluster.scheduler.remove_plugin("watch")
    assert set(needed) == {"builtins", "_pickle", "_operator"}


def test_a_client_that_closes_midway_is_explained(client, monkeypatch):
    opened, connect = [], cluster._connect
    monkeypatch.setattr(cluster, "_connect", lambda address: opened.append(connect(address)) or opened[0])
    monkeypatch.setattr(cluster, "CLUSTER_CHUNK_SECONDS", 0.01)
    with pytest.raises(InputError, match="cluster was lost"):
        lab.tournament(
            "scat",
            FIELD,
            rounds="1B",
            scheduler=client.scheduler.address,
            progress=lambda _: opened[0].close(),
        )
