"""Turns a user's functions into the same kind of vector loop as a built-in strategy's."""

import os
import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from sim.core.moves import MOST_MOVES, NO_MOVE
from sim.engine.state import State
from sim.games.decisions import Decide
from sim.games.game import Game
from sim.jit import cache, users
from sim.jit.fingerprints import Contents
from sim.jit.kernels import Kernel
from sim.jit.marks import inlined, mark_of
from sim.jit.users import attempt
from sim.jit.values import byte
from sim.strategies.choosing import Chooser, built_in_chooser, choosing_loop
from sim.strategies.users.messages import cannot_compile
from sim.strategies.users.snapshot import Snapshot


def _chooser(game: Game, decision: int, decide: Any) -> Chooser:
    see = game.see

    @inlined
    def choose(state: State, now: Any, arguments: tuple[int, ...], lane: int) -> None:
        view, move = see(state, now, decision, lane), byte(NO_MOVE)
        # A store to this scratch row keeps LLVM from moving the view's loads into the user's branches,
        # where they would go lane by lane without AVX-512.
        state.place[lane] = 0
        # A user's code may loop or print, so it must not meet the meaningless view of a finished lane.
        if state.phase[lane] == decision:
            move = attempt(decide, view, arguments, MOST_MOVES)
        state.move[lane] = move

    return built_in_chooser(game, decision, decide) if mark_of(decide) else choose


class UsersKernel(Kernel):
    """`takes` has, for each decision, which of the parameters its function takes.

    It compiles in this process, where the user's objects are and where an error can name their line.
    """

    def __init__(
        self,
        game: Game,
        name: str,
        functions: Mapping[int, Decide],
        takes: Mapping[int, Sequence[int]],
        allocates: bool = False,
    ) -> None:
        users.start_runtime()
        self._game, self._snapshot = game, Snapshot(partial(users.jitted, allocates=allocates))
        self._allocating = None if allocates else partial(UsersKernel, game, name, functions, takes, True)
        choosers = {one: _chooser(game, one, self._snapshot(function)) for one, function in functions.items()}
        super().__init__(name, [game.state, np.int64], choosing_loop, game, choosers, takes)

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
            # Lists and arrays need numba's allocator, whose counting would keep any loop from being a vector.
            if self._allocating:
                return self._allocating().compile()
            fields = self._game.sample_view._fields
            raise cannot_compile(self.name, error, self._snapshot.functions, fields) from None

    def _begin(self) -> None:
        """No worker can have it."""

    def _compiled_here(self) -> Any:
        built = self.compile()
        if self._snapshot.portable and not self._snapshot.rolls_own_dice and built.stands_alone:
            cache.write(self._contents.fingerprint, built.machine_code)
        return built
