"""Work that goes on while its caller does something else, in threads or in other processes.

These are executors, as in `concurrent.futures`. The standard ones finish their work before a program can end,
which would hold up Ctrl-C. Their processes also run the user's script again, and outlive a killed parent.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager, suppress
from functools import partial
from operator import call
from typing import Any, ParamSpec, TypeVar

Given = ParamSpec("Given")
Result = TypeVar("Result")
Task = Callable[[], Any]
ONLY_WHEN_IDLE = 19  # the highest `nice`


class Pool(Executor):
    """At most `size` threads. Each ends when it has had no work for `linger` seconds, or with the program.

    With a `nice` above 0 they give way to other work.
    """

    def __init__(self, name: str, size: int = sys.maxsize, *, nice: int = 0, linger: float = 5.0) -> None:
        self._name, self._size, self._nice, self._linger = name, size, nice, linger
        self._tasks: deque[tuple[Task, Future[Any]]] = deque()
        self._changed = threading.Condition()
        self._started = self._idle = 0

    def submit(
        self, work: Callable[Given, Result], /, *given: Given.args, **named: Given.kwargs
    ) -> Future[Result]:
        future: Future[Result] = Future()
        with self._changed:
            self._tasks.append((partial(work, *given, **named), future))
            if len(self._tasks) > self._idle and self._started < self._size:
                self._started += 1
                threading.Thread(target=self._serve, name=self._name, daemon=True).start()
            self._changed.notify()
        return future

    @contextmanager
    def _worker(self) -> Iterator[Callable[[Task], Any]]:
        """What does one thread's tasks."""
        if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
            _give_way(self._nice)
        yield call

    def _serve(self) -> None:
        with self._worker() as do:
            while self._settle_next(do):
                pass

    def _settle_next(self, do: Callable[[Task], Any]) -> bool:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._tasks, self._linger)
            self._idle -= 1
            if not self._tasks:
                self._started -= 1
                return False
            task, future = self._tasks.popleft()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(do(task))
            except BaseException as error:
                future.set_exception(error)
        return True


def _give_way(nice: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(max(nice - os.nice(0), 0))
            # Even the lowest priority keeps a core for some milliseconds each time that other work wakes.
            if nice == ONLY_WHEN_IDLE and sys.platform == "linux":
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


class ProcessPool(Pool):
    """For work that would hold the GIL. Its tasks and their results must pickle."""

    @contextmanager
    def _worker(self) -> Iterator[Callable[[Task], Any]]:
        process = _Process(self._nice)
        atexit.register(process.end_for_good)
        yield process.do
        process.stop()
        atexit.unregister(process.end_for_good)


class _Process:
    """It starts with its first task, and again after it has died."""

    def __init__(self, nice: int) -> None:
        self._command = [sys.executable, "-P", "-c", f"import {__name__} as module; module.serve({nice})"]
        self._running: subprocess.Popen[bytes] | None = None
        self._ended = False

    def do(self, task: Task) -> Any:
        packed = pickle.dumps(task)
        if self._ended:
            raise BrokenExecutor("The program is ending.")
        if self._running is None or self._running.poll() is not None:
            self.stop()
            self._running = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
        assert self._running.stdin
        assert self._running.stdout
        try:
            pickle.dump(packed, self._running.stdin)
            self._running.stdin.flush()
            result, failure = pickle.load(self._running.stdout)
        except Exception as error:
            self.stop()
            raise BrokenExecutor("A worker process ended without an answer.") from error
        if failure:
            raise failure
        return result

    def end_for_good(self) -> None:
        self._ended = True
        if running := self._running:
            running.kill()

    def stop(self) -> None:
        if self._running:
            self._running.kill()
            self._running.communicate()
            self._running = None


def serve(nice: int) -> None:
    """A worker process. It ends when its input closes, so it outlives its parent by one task at most."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _give_way(nice)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    while True:
        packed = pickle.load(sys.stdin.buffer)
        try:
            answer = pickle.dumps((pickle.loads(packed)(), None))
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            answer = pickle.dumps((None, error))
        answers.write(answer)
        answers.flush()
