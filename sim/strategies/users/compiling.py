"""Turns a user's functions into the same kind of vector loop as a built-in strategy's.

The loop leaves a lane without a move wherever it might differ from Python, and Python then makes that move.
"""

import logging
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import NO_MOVE
from sim.engine.state import State
from sim.games.decisions import Decide
from sim.games.game import Game
from sim.jit import cache, users
from sim.jit.fingerprints import Contents
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined, mark_of
from sim.jit.memory import address_of, call_at, numbers_at
from sim.jit.structs import Memory
from sim.jit.users import attempt
from sim.jit.users.pipeline import Way
from sim.jit.values import byte
from sim.strategies.choosing import Chooser, built_in_chooser, choosing_loop
from sim.strategies.users.callbacks import Answer, PythonKernel
from sim.strategies.users.messages import cannot_compile
from sim.strategies.users.snapshot import Snapshot

MANY_MOVES = 200_000
_CALLBACK, _MOVES_MADE = range(2)


class StandIn(PythonKernel):
    """Makes the moves that the compiled loop left. The loop finds it by its `link`."""

    def __init__(self, name: str, game: Game, answer: Answer, decisions: set[int], parameters: int) -> None:
        super().__init__(game, answer, decisions, parameters)
        self._name, self._shared = name, np.array([self.address, 0], np.int64)
        self.link = address_of(self._shared)

    @property
    def moves_made(self) -> int:
        return int(self._shared[_MOVES_MADE])

    def _rows(self, state: Memory, moving: NDArray[np.intp]) -> NDArray[np.intp]:
        rows = super()._rows(state, moving)
        left: NDArray[np.intp] = rows[state["move"][moving[rows]] == NO_MOVE]
        with self.turn:
            if self.moves_made < MANY_MOVES <= self.moves_made + len(left):
                logging.getLogger("knocklab").warning(
                    f"{self._name} is slow, as many of its moves need plain Python to come out right. "
                    "See 'What compiles' in docs/strategies.md."
                )
            self._shared[_MOVES_MADE] += len(left)
        return left


def _chooser(game: Game, decision: int, decide: Any) -> Chooser:
    see, move_count = game.see, game.move_count

    @inlined
    def choose(state: State, now: Any, arguments: tuple[int, ...], lane: int) -> None:
        view, move = see(state, now, decision, lane), byte(NO_MOVE)
        # A store to this scratch row keeps LLVM from moving the view's loads into the user's branches,
        # where they would go lane by lane without AVX-512.
        state.place[lane] = 0
        # A user's code may loop or print, so it must not meet the meaningless view of a finished lane.
        if state.phase[lane] == decision:
            move = attempt(decide, view, arguments, move_count)
        state.move[lane] = move

    return built_in_chooser(game, decision, decide) if mark_of(decide) else choose


@inlined
def _is_left(state: State, decision: int, lane: int) -> bool:
    return (state.phase[lane] == decision) & (state.move[lane] == byte(NO_MOVE))


@inlined
def _leave(state: State, lane: int) -> None:
    state.move[lane] = byte(NO_MOVE)


def _loop(choose_moves: Callable[..., None], parameters: int, allocates: bool) -> Callable[..., None]:
    def choose_or_ask(state: State, given: Any) -> None:
        shared = numbers_at(given[parameters], np.int64)
        # numba never frees the lists and arrays of a call that gives up, so that cannot go on for ever.
        if allocates and shared[_MOVES_MADE] >= MANY_MOVES:
            each_lane(_leave, state.width, state)
        else:
            choose_moves(state, given)
        if each_lane(_is_left, state.width, state, byte(state.decision)):
            call_at(shared[_CALLBACK], state, given)

    return choose_or_ask


def first_way(*functions: Decide) -> Way:
    read = Snapshot.of(functions)
    return Way(read.numpy_kinds, read.reads_lists)


class UsersKernel(Kernel):
    """`takes` has, for each decision, which of the parameters its function takes.

    Its arguments end with the link of its `stand_in`. It compiles in this process, where the user's objects
    are and where an error can name their line.
    """

    def __init__(
        self,
        game: Game,
        name: str,
        functions: Mapping[int, Decide],
        takes: Mapping[int, Sequence[int]],
        stand_in: StandIn,
        way: Way | None = None,
    ) -> None:
        users.start_runtime()
        self.stand_in, self._source = stand_in, (game, name, functions, takes, stand_in)
        self._way = way or first_way(*functions.values())
        self._game, self._snapshot = game, Snapshot(self._way.jitted)
        choosers = {one: _chooser(game, one, self._snapshot(function)) for one, function in functions.items()}
        loop = choosing_loop(game, choosers, takes)
        super().__init__(name, [game.state, np.int64], _loop, loop, stand_in.parameters, self._way.allocates)

    @cached_property
    def _contents(self) -> Contents:
        snapshot = self._snapshot
        # Code that cannot be told apart from other code by its hash is shared with none.
        alone = None if snapshot.portable else os.urandom(16)
        theirs = snapshot.digest, tuple(snapshot.library_functions), alone, users.settings()
        return Contents(self._function, self._game.state.dtype(), theirs)

    def compile(self) -> Any:
        try:
            with warnings.catch_warnings(action="ignore", category=users.Complaint):
                return super().compile()
        except Exception as error:  # numba lets all kinds through for code that it cannot handle
            if way := self._way.next(self._snapshot.has_powers):
                return UsersKernel(*self._source, way).compile()
            fields = self._game.sample_view._fields
            raise cannot_compile(self.name, error, self._snapshot.functions, fields) from None

    def _begin(self) -> None:
        """No worker can have it."""

    def _compiled_here(self) -> Any:
        built = self.compile()
        if self._snapshot.portable and not self._snapshot.rolls_own_dice and built.stands_alone:
            cache.write(self._contents.fingerprint, built.machine_code)
        return built
