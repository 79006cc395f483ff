"""Work in threads and in other processes, and how many cores there are for it."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor

import pytest

from sim import InputError, load_rules
from sim.core import cores
from sim.core.background import ONLY_WHEN_IDLE, Pool, ProcessPool

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's signals and priorities")


def test_a_full_pool_queues_its_work_and_drops_what_is_cancelled():
    pool, begin, done = Pool("test", 1), threading.Event(), []
    futures = [pool.submit(begin.wait), *(pool.submit(done.append, number) for number in range(3))]
    assert futures[2].cancel()
    begin.set()
    futures[3].result(60)
    assert done == [0, 2]


def test_a_pool_whose_threads_have_ended_starts_others():
    pool = Pool("test", 1, linger=0)
    first = pool.submit(threading.current_thread).result(60)
    first.join(60)
    assert pool.submit(threading.current_thread).result(60) is not first


@on_linux
@pytest.mark.parametrize("kind", [Pool, ProcessPool])
def test_only_the_workers_give_way(kind):
    before = os.nice(0), os.sched_getscheduler(0)
    pool = kind("test", nice=ONLY_WHEN_IDLE, linger=1)
    assert pool.submit(os.nice, 0).result(60) == 19
    assert pool.submit(os.sched_getscheduler, 0).result(60) == os.SCHED_IDLE
    assert (os.nice(0), os.sched_getscheduler(0)) == before


def test_a_process_outlives_an_error_and_is_replaced_when_it_dies():
    pool = ProcessPool("test", 1, linger=2)
    first, refused, second = pool.submit(os.getpid), pool.submit(load_rules, "skat"), pool.submit(os.getpid)
    died, third = pool.submit(os._exit, 1), pool.submit(os.getpid)
    assert isinstance(refused.exception(60), InputError)
    assert "skat" in str(refused.exception())
    assert isinstance(died.exception(60), BrokenExecutor)
    assert os.getpid() != first.result() == second.result() != third.result(60)


UNGUARDED = """
import os, sys, time
from sim.core.background import ONLY_WHEN_IDLE, Pool, ProcessPool
pool = ProcessPool("test", 1, linger=600)
print(pool.submit(os.getpid).result(), flush=True)
Pool("test").submit(time.sleep, 600)
pool.submit(time.sleep, int(sys.argv[1]))
time.sleep(600)
"""


@on_linux
@pytest.mark.parametrize(("ending", "seconds"), [("SIGINT", 600), ("SIGKILL", 0)])
def test_a_script_runs_once_and_its_work_ends_with_it(tmp_path, ending, seconds):
    import select

    (tmp_path / "script.py").write_text(UNGUARDED)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py", str(seconds)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as script:
        worker = os.pidfd_open(int(script.stdout.readline()))
        script.send_signal(signal.Signals[ending])
        assert script.communicate(timeout=60)[0] == b""
    assert select.select([worker], [], [], 60)[0]
    os.close(worker)


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 6),
        ("0::/", {"cpu.max": "6400000 100000"}, 6),
        ("0::/work/lab", {"work/lab/cpu.max": "max 100000", "work/cpu.max": "20000 100000"}, 1),
        (
            "3:cpu,cpuacct:/docker/1f",
            {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"},
            3,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 6),
        (None, {}, 6),
    ],
)
def test_the_cores_are_those_that_the_process_may_use(tmp_path, monkeypatch, membership, files, expected):
    for name, text in (files | {"membership": membership} if membership else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)
    monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(6)), raising=False)
    assert cores.usable_cores() == expected
