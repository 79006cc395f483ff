"""Calls functions in other processes, one for each core. They live while there is work, and a moment more.

`multiprocessing` would not do: it runs the user's script again in each worker, and with the user's variables.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from sim.jit.processor import SETTINGS

MOST_WORKERS = min(os.cpu_count() or 1, 8)  # each takes some 300 MB
LINGER_SECONDS = 5.0  # a worker that has compiled once does so sooner the next time

# It ends when its input closes, so it does not outlive its parent by more than one task. numba would spend a
# quarter of its time on collecting garbage, and import scipy for linear algebra that no kernel uses.
_WORKER = """
import gc, pickle, sys
gc.set_threshold(200_000)
sys.modules["scipy"] = None
answers, sys.stdout = sys.stdout.buffer, sys.stderr
while True:
    pickle.dump(pickle.load(sys.stdin.buffer)(), answers)
    answers.flush()
"""

_tasks: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
_changed = threading.Condition()
_workers: set["subprocess.Popen[bytes]"] = set()
_started = _idle = 0


def submit(task: Callable[[], Any]) -> Future[Any]:
    """The future gives None if the task or its worker fails in any way."""
    global _started
    future: Future[Any] = Future()
    with _changed:
        _tasks.append((task, future))
        if len(_tasks) > _idle and _started < MOST_WORKERS:
            _started += 1
            threading.Thread(target=_serve, name="compiler", daemon=True).start()
        _changed.notify()
    return future


def _start_worker() -> "subprocess.Popen[bytes]":
    """numba's settings, from variables or from a file in the working folder, would change the code."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith("NUMBA_") or name in SETTINGS
    }
    worker = subprocess.Popen(
        [sys.executable, "-P", "-c", _WORKER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=Path(__file__).parent,
        env=kept | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
    )
    _workers.add(worker)
    return worker


def _stop(worker: "subprocess.Popen[bytes] | None") -> None:
    if worker:
        _workers.discard(worker)
        worker.kill()
        worker.communicate()


def _serve() -> None:
    global _started, _idle
    worker = None
    while True:
        with _changed:
            _idle += 1
            has_task = _changed.wait_for(lambda: _tasks, LINGER_SECONDS)
            _idle -= 1
            if not has_task:
                _started -= 1
                break
            task, future = _tasks.popleft()
        try:
            worker = worker or _start_worker()
            assert worker.stdin
            assert worker.stdout
            pickle.dump(task, worker.stdin)
            worker.stdin.flush()
            future.set_result(pickle.load(worker.stdout))
        except Exception:  # whoever asked does the task at home, where an error has its traceback
            future.set_result(None)
            _stop(worker)
            worker = None
    _stop(worker)


@atexit.register
def _kill_workers() -> None:
    with _changed:
        _tasks.clear()
    for worker in list(_workers):
        worker.kill()
