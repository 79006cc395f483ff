"""The advisor's work, done while people play. Each answer is kept for whoever asks for it next."""

import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

from sim.core.errors import InputError

Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")
log = logging.getLogger("knocklab")
_MOST_KEPT = 4000


class Task(Protocol[Answer_co]):
    """It can be hashed and pickled, and equal tasks have equal answers."""

    def compile(self) -> None: ...
    def work(self) -> Answer_co: ...


@dataclass(frozen=True)
class Failure:
    cause: str


def _do_here(task: Task[Any]) -> Any:
    return task.work()


class Background:
    """One task at a time, for each page in turn. `ahead` says whether to work before anybody asks."""

    def __init__(self, do: Callable[[Task[Any]], Any] = _do_here, *, ahead: bool = False) -> None:
        self._do, self.ahead = do, ahead
        self._answers: OrderedDict[Task[Any], Any] = OrderedDict()
        self._wishes: WeakKeyDictionary[object, deque[Task[Any]]] = WeakKeyDictionary()
        self._lock = threading.Lock()
        self._serving = False
        self._hurried = ThreadPoolExecutor(2, thread_name_prefix="hints")

    def answer(self, task: Task[Answer]) -> Answer | Failure | None:
        """None until it is done."""
        found: Answer | Failure | None = self._answers.get(task)
        return found

    def forget_failures(self) -> None:
        """So that they are tried again."""
        with self._lock:
            for task in [task for task, found in self._answers.items() if isinstance(found, Failure)]:
                del self._answers[task]

    def want(self, owner: object, tasks: Iterable[Task[Any]]) -> None:
        """Replace what `owner` is waiting for. Its wishes end with it."""
        missing = deque(task for task in tasks if task not in self._answers)
        with self._lock:
            self._wishes[owner] = missing
            if missing and not self._serving:
                self._serving = True
                threading.Thread(target=self._serve, name="background", daemon=True).start()

    def hurry(self, task: Task[Any]) -> None:
        """Do it now and at full priority, as somebody is waiting for it."""
        self._hurried.submit(self._settle, task, _do_here)

    def _serve(self) -> None:
        while task := self._next():
            self._settle(task, self._do)

    def _next(self) -> Task[Any] | None:
        with self._lock:
            for owner, tasks in list(self._wishes.items()):
                del self._wishes[owner]
                if tasks:
                    self._wishes[owner] = tasks  # now at the back of the line
                    return tasks.popleft()
            self._serving = False
            return None

    def _settle(self, task: Task[Any], do: Callable[[Task[Any]], Any]) -> None:
        if task in self._answers:
            return
        try:
            found = do(task)
        except Exception as error:
            log.exception("The advisor failed")
            found = Failure(
                str(error) if isinstance(error, InputError) else "The server’s log has the details."
            )
        with self._lock:
            self._answers[task] = found
            if len(self._answers) > _MOST_KEPT:
                self._answers.popitem(last=False)


class Assistant:
    """Does tasks in a process of low priority. In a thread they would hold the GIL, and slow every move.

    `multiprocessing` would run Streamlit's script again there, and outlive a server that was killed.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def do(self, task: Task[Any]) -> Any:
        task.compile()  # Here, or a hint would have the same kernels compiled a second time.
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import assist; assist()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(task, self._process.stdin)
        self._process.stdin.flush()
        found = pickle.load(self._process.stdout)
        if isinstance(found, Failure):
            raise InputError(found.cause)
        return found

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


def assist() -> None:
    """The assistant's process. It ends when its input closes, and after any error but bad input."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(19)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError):
        while True:
            try:
                found = pickle.load(sys.stdin.buffer).work()
            except InputError as error:
                found = Failure(str(error))
            pickle.dump(found, answers)
            answers.flush()
