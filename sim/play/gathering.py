"""Plays several blocks by turns, so that a model is asked about all of them in one call.

The driver calls a strategy from machine code and cannot be paused. So each block has a thread, which waits
inside that call. Only one thread runs at a time, so they may share a tally.
"""

import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.jit.lanes import LANES
from sim.strategies.users.callbacks import Question, Relay

Moves = NDArray[Any]


class _Abandoned(BaseException):
    """Ends a block that nobody waits for any more."""


class _Waiter(threading.Thread):
    """Does `work`, and stops at each question that it relays."""

    def __init__(self, work: Callable[[Relay], None]) -> None:
        super().__init__(name="knocklab-block", daemon=True)
        self._work = work
        self.questions: SimpleQueue[Question | BaseException | None] = SimpleQueue()
        self.replies: SimpleQueue[Moves | BaseException] = SimpleQueue()

    def run(self) -> None:
        try:
            self._work(self._relay)
            self.questions.put(None)
        except BaseException as error:
            self.questions.put(error)

    def _relay(self, question: Question) -> Moves:
        self.questions.put(question)
        if isinstance(reply := self.replies.get(), BaseException):
            raise reply
        return reply


def play_together(works: Sequence[Callable[[Relay], None]], stop: threading.Event | None) -> bool:
    """Do the works, each with a relay for its questions. False if `stop` came before they were done."""
    waiters, waiting = list(map(_Waiter, works)), dict[_Waiter, Question]()

    def hear(waiter: _Waiter) -> None:
        if isinstance(asked := waiter.questions.get(), BaseException):
            raise asked
        if asked is not None:
            waiting[waiter] = asked

    try:
        for waiter in waiters:
            waiter.start()
            hear(waiter)
        while waiting and not (stop and stop.is_set()):
            chosen = _fullest(waiting)
            for waiter, reply in zip(chosen, _replies([waiting.pop(each) for each in chosen]), strict=True):
                waiter.replies.put(reply)
                hear(waiter)
        return not waiting
    finally:
        for waiter in filter(_Waiter.is_alive, waiters):
            waiter.replies.put(_Abandoned())
            waiter.join()


def _fullest(waiting: dict[_Waiter, Question]) -> list[_Waiter]:
    """Those who wait for the function that has most rows to decide. The other queues grow meanwhile."""
    queues: dict[object, list[_Waiter]] = {}
    for waiter, question in waiting.items():
        queues.setdefault((question.kernel, question.decision, question.arguments), []).append(waiter)
    return max(queues.values(), key=lambda queue: sum(len(waiting[waiter].legal) for waiter in queue))


def _replies(questions: list[Question]) -> Sequence[Moves | Exception]:
    """An exception goes back to the block that asked, which knows the position to report it for."""
    numbers = np.concatenate([question.numbers for question in questions])
    legal = np.concatenate([question.legal for question in questions])
    calls = -(-len(legal) // LANES)
    parts = zip(np.array_split(numbers, calls), np.array_split(legal, calls), strict=True)
    try:
        moves = [questions[0]._replace(numbers=some, legal=allowed).answer() for some, allowed in parts]
    except Exception as error:
        return [error] * len(questions)
    return np.split(np.concatenate(moves), np.cumsum([len(question.legal) for question in questions])[:-1])
