"""The advisor's work, done while people play. Each answer is kept for whoever asks for it next."""

import logging
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar
from weakref import WeakKeyDictionary

from sim.core.background import ONLY_WHEN_IDLE, Pool, ProcessPool
from sim.core.errors import InputError

Answer_co = TypeVar("Answer_co", covariant=True)
Answer = TypeVar("Answer")
log = logging.getLogger("knocklab")
_MOST_KEPT = 4000
_REPAINT_SECONDS = 0.15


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
        self._in_turn, self._hurried = Pool("background", 1), Pool("hints", 2)
        self._repainted = 0.0  # when the last click is likely to be on the screen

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
        if missing:
            self._in_turn.submit(self._serve)

    def want_after_click(self, owner: object, tasks: Iterable[Task[Any]]) -> None:
        """As `want`, but no task begins until the reply to this click has been sent and drawn."""
        self._repainted = time.monotonic() + _REPAINT_SECONDS
        self.want(owner, tasks)

    def hurry(self, task: Task[Any]) -> None:
        """Do it now and at full priority, as somebody is waiting for it."""
        self._hurried.submit(self._settle, task, _do_here)

    def _serve(self) -> None:
        while task := self._next():
            time.sleep(max(self._repainted - time.monotonic(), 0))
            self._settle(task, self._do)

    def _next(self) -> Task[Any] | None:
        with self._lock:
            for owner, tasks in list(self._wishes.items()):
                del self._wishes[owner]
                if tasks:
                    self._wishes[owner] = tasks  # now at the back of the line
                    return tasks.popleft()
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


_assistant = ProcessPool("assistant", 1, nice=ONLY_WHEN_IDLE, linger=3600)


def by_assistant(task: Task[Any]) -> Any:
    """Do it in a process of low priority. In a thread it would hold the GIL, and slow every move."""
    task.compile()  # Here, or a hint would have the same kernels compiled a second time.
    return _assistant.submit(task.work).result()
