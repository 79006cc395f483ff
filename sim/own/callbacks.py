"""A kernel that calls back into Python, so that any code can sit at the compiled engine's tables."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.block import legal_of, views_of
from sim.compiling import NO_MOVE, legal_kernel, strategy_kernel, view_kernel
from sim.engine.kernels import Kernel, made_once
from sim.games import Game
from sim.moves import DRAW, MOST_MOVES
from sim.strategy import default_functions

Answer = Callable[[int, Any, NDArray[np.bool_], list[int]], NDArray[Any]]
"""Gives a move for each view, from the decision, the views, their legal moves and the arguments."""


class Blame(Exception):
    """Says which of the views an exception, its cause, was about."""

    def __init__(self, row: int) -> None:
        self.row = row


@made_once
def _defaults_kernel(game: Game) -> Kernel:
    functions = {
        decision: default_functions(game)[decision] for decision in game.decisions if decision != DRAW
    }
    return strategy_kernel(
        game, "defaults", functions, 0, [function.__module__ for function in functions.values()]
    )


def _at(address: int, kind: Any) -> NDArray[Any]:
    return np.ndarray((), kind, (ctypes.c_char * np.dtype(kind).itemsize).from_address(address))


class PythonKernel(Kernel):
    """Asks `answer` at each of `decisions`, one thread at a time, and leaves the others to the defaults.

    An exception cannot pass through machine code. So it becomes an illegal move, which stops the engine, and
    waits in `failure` for whoever asks why.
    """

    def __init__(self, game: Game, answer: Answer, decisions: set[int], parameters: int) -> None:
        super().__init__(f"{game.name}-python", lambda: self._fill, [], None)
        self._game, self._answer, self._decisions, self._parameters = game, answer, decisions, parameters
        self._needs = [view_kernel(game), legal_kernel(game), _defaults_kernel(game)]
        self._callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(self._fill)
        self._turn, self._local = threading.Lock(), threading.local()

    @property
    def ready(self) -> bool:
        return all(kernel.ready for kernel in self._needs)

    def _build(self) -> int:
        for kernel in self._needs:
            _ = kernel.address
        return ctypes.cast(self._callback, ctypes.c_void_p).value or 0

    def failure(self) -> BaseException | None:
        """What went wrong in this thread's last call."""
        return getattr(self._local, "failure", None)

    def _fill(self, table_address: int, arguments_address: int) -> None:
        table = _at(table_address, self._game.layout.dtype)
        self._local.failure = None
        try:
            arguments = _at(arguments_address, (np.int64, (self._parameters + 1,)))
            if int(table["decision"]) in self._decisions:
                with self._turn:
                    self._ask(table, arguments[:-1].tolist())
            else:
                _defaults_kernel(self._game)(table, arguments)
        except BaseException as error:
            table["move"], self._local.failure = NO_MOVE, error

    def _ask(self, table: Any, arguments: list[int]) -> None:
        lanes = np.flatnonzero(table["phase"][: table["width"]] == table["decision"])
        if not len(lanes):
            return
        lanes = lanes[np.argsort(table["origin"][lanes])]  # an error is reported for the first deal
        legal = legal_of(self._game, table)[lanes]
        try:
            views = views_of(self._game, table, lanes)
            moves = self._answer(int(table["decision"]), views, legal.copy(), arguments)
        except Blame as blame:
            moves, self._local.failure = legal.argmax(axis=1), blame.__cause__
            moves[blame.row] = NO_MOVE
        table["move"][lanes] = np.where((moves >= 0) & (moves < MOST_MOVES), moves.astype(np.int8), NO_MOVE)
