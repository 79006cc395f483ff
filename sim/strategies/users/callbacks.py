"""A kernel that calls back into Python, so that any code can sit at the compiled engine's tables."""

import ctypes
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import NO_MOVE
from sim.games.game import Game, View
from sim.games.kernels import legal_kernel, legal_of, view_kernel, view_numbers, views_from
from sim.jit.kernels import Code
from sim.jit.structs import Memory
from sim.strategies.choosing import built_in_kernel

Answer = Callable[[int, Any, NDArray[np.bool_], list[int]], NDArray[Any]]
"""Gives a move for each view, from the decision, the views, their legal moves and the arguments."""
Recall = Callable[[Memory, NDArray[np.intp], View, NDArray[np.bool_]], Iterable[Any]]
"""Gives all that the mover has seen in some lanes of a state, from their views and legal moves."""


class Blame(Exception):
    """Says which of the views an exception, its cause, was about."""

    def __init__(self, row: int) -> None:
        self.row = row


class Question(NamedTuple):
    """A decision in some rounds. Their views are still `view_numbers`, which are easy to join."""

    kernel: "PythonKernel"
    decision: int
    arguments: tuple[int, ...]
    numbers: NDArray[np.float32]
    legal: NDArray[np.bool_]

    def answer(self, widen: Callable[[View, NDArray[np.bool_]], Any] | None = None) -> NDArray[Any]:
        """A move for each round. `widen` gives what the strategy gets in place of the views."""
        views = views_from(self.kernel.game, self.numbers)
        given = widen(views, self.legal) if widen else views
        with self.kernel.turn:
            moves = self.kernel.answer(self.decision, given, self.legal.copy(), list(self.arguments))
            # Copied before another thread's turn, as a model may return the same buffer each time.
            return np.where((moves >= 0) & (moves < self.legal.shape[1]), moves.astype(np.int8), NO_MOVE)


Relay = Callable[[Question], NDArray[Any]]
"""Has a question answered together with others."""


def at_address(address: int, kind: Any) -> NDArray[Any]:
    return np.ndarray((), kind, (ctypes.c_char * np.dtype(kind).itemsize).from_address(address))


class Callback(Code):
    """A Python function of so many addresses, which machine code can call. It must not raise."""

    def __init__(self, function: Callable[..., None], addresses: int) -> None:
        self._callback = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * addresses)(function)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0


class PythonKernel(Callback):
    """Asks `answer` at each of `decisions`, one thread at a time, and leaves the others to the defaults.

    An exception cannot pass through machine code. So it becomes an illegal move, which stops the engine, and
    waits in `failure` for whoever asks why.
    """

    def __init__(self, game: Game, answer: Answer, decisions: set[int], parameters: int) -> None:
        super().__init__(partial(self._fill, Question.answer, None), 2)
        self.game, self.answer, self._decisions, self.parameters = game, answer, decisions, parameters
        self._defaults = built_in_kernel(game, "the default moves", *map(game.defaults.get, game.decisions))
        self.needs = [view_kernel(game), legal_kernel(game), self._defaults]
        self.turn, self._local = threading.RLock(), threading.local()

    def relayed(self, relay: Relay) -> Code:
        return Callback(partial(self._fill, relay, None), 2)

    def recalling(self, recall: Recall) -> Code:
        return Callback(partial(self._fill, Question.answer, recall), 2)

    def failure(self) -> BaseException | None:
        """What went wrong in this thread's last call. It is told once."""
        failure: BaseException | None = vars(self._local).pop("failure", None)
        return failure

    def _fill(self, relay: Relay, recall: Recall | None, state_address: int, arguments_address: int) -> None:
        state = at_address(state_address, self.game.state.dtype())
        self._local.failure = None
        try:
            arguments = at_address(arguments_address, (np.int64, (self.parameters + 1,)))
            if int(state["decision"]) in self._decisions:
                self._ask(state, tuple(arguments[:-1].tolist()), relay, recall)
            else:
                self._defaults(state, arguments)
        except BaseException as error:
            state["move"], self._local.failure = NO_MOVE, error

    def _rows(self, state: Memory, moving: NDArray[np.intp]) -> NDArray[np.intp]:
        """Which of the moving lanes to ask about, by deal, so that an error is reported for the first."""
        return np.argsort(state["origin"][moving])

    def _ask(self, state: Memory, arguments: tuple[int, ...], relay: Relay, recall: Recall | None) -> None:
        lanes = np.flatnonzero(state["phase"][: state["width"]] == state["decision"])
        if not len(lanes):
            return
        rows = self._rows(state, lanes)
        lanes, numbers = lanes[rows], view_numbers(self.game, state)[rows]
        legal = legal_of(self.game, state)[lanes]
        question = Question(self, int(state["decision"]), arguments, numbers, legal)
        try:
            moves = question.answer(partial(recall, state, lanes)) if recall else relay(question)
        except Blame as blame:
            moves, self._local.failure = legal.argmax(axis=1), blame.__cause__
            moves[blame.row] = NO_MOVE
        state["move"][lanes] = moves
