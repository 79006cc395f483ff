"""A kernel that calls back into Python, so that any code can sit at the compiled engine's tables."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import MOST_MOVES, NO_MOVE
from sim.games.game import Game
from sim.games.kernels import legal_kernel, legal_of, view_kernel, views_of
from sim.jit.kernels import Code
from sim.jit.structs import Memory
from sim.strategies.choosing import built_in_kernel

Answer = Callable[[int, Any, NDArray[np.bool_], list[int]], NDArray[Any]]
"""Gives a move for each view, from the decision, the views, their legal moves and the arguments."""


class Blame(Exception):
    """Says which of the views an exception, its cause, was about."""

    def __init__(self, row: int) -> None:
        self.row = row


def _at(address: int, kind: Any) -> NDArray[Any]:
    return np.ndarray((), kind, (ctypes.c_char * np.dtype(kind).itemsize).from_address(address))


class PythonKernel(Code):
    """Asks `answer` at each of `decisions`, one thread at a time, and leaves the others to the defaults.

    An exception cannot pass through machine code. So it becomes an illegal move, which stops the engine, and
    waits in `failure` for whoever asks why.
    """

    def __init__(self, game: Game, answer: Answer, decisions: set[int], parameters: int) -> None:
        self._game, self._answer, self._decisions, self._parameters = game, answer, decisions, parameters
        self._defaults = built_in_kernel(game, "the default moves", *map(game.defaults.get, game.decisions))
        self.needs = [view_kernel(game), legal_kernel(game), self._defaults]
        self._callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self._fill)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._turn, self._local = threading.Lock(), threading.local()

    def failure(self) -> BaseException | None:
        """What went wrong in this thread's last call."""
        return getattr(self._local, "failure", None)

    def _fill(self, state_address: int, arguments_address: int) -> None:
        state = _at(state_address, self._game.state.dtype())
        self._local.failure = None
        try:
            arguments = _at(arguments_address, (np.int64, (self._parameters + 1,)))
            if int(state["decision"]) in self._decisions:
                with self._turn:
                    self._ask(state, arguments[:-1].tolist())
            else:
                self._defaults(state, arguments)
        except BaseException as error:
            state["move"], self._local.failure = NO_MOVE, error

    def _ask(self, state: Memory, arguments: list[int]) -> None:
        lanes = np.flatnonzero(state["phase"][: state["width"]] == state["decision"])
        if not len(lanes):
            return
        lanes = lanes[np.argsort(state["origin"][lanes])]  # an error is reported for the first deal
        legal = legal_of(self._game, state)[lanes]
        try:
            views = views_of(self._game, state, lanes)
            moves = self._answer(int(state["decision"]), views, legal.copy(), arguments)
        except Blame as blame:
            moves, self._local.failure = legal.argmax(axis=1), blame.__cause__
            moves[blame.row] = NO_MOVE
        state["move"][lanes] = np.where((moves >= 0) & (moves < MOST_MOVES), moves.astype(np.int8), NO_MOVE)
