"""The kernels of one game: its steps, and those that read a block's views and legal moves into numpy."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import MOST_MOVES
from sim.engine.state import State
from sim.games.game import Game, View
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, each_lane, write_column
from sim.jit.marks import inlined
from sim.jit.structs import Memory
from sim.jit.values import byte, each

STEPS = ("deal", "advance", "showdown")
MOVES = tuple(range(MOST_MOVES))
VIEW_TYPES = {"b": np.bool_, "i": np.int16, "f": np.float32}


@cache
def step_kernel(game: Game, step: str) -> Kernel:
    return Kernel(f"the rules of {game.rules.game_title}", [game.state], getattr, game, step)


def _legal_loop(game: Game) -> Any:
    is_legal, moment = game.is_legal, game.moment

    @inlined
    def allows(move: int, state: State, now: Any, decision: int, lane: int) -> bool:
        return bool((state.phase[lane] == decision) & is_legal(state, now, decision, byte(move), lane))

    @inlined
    def write(state: State, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, each(allows, MOVES, state, now, decision, lane))

    def write_legal(state: State, rows: Any) -> None:
        each_lane(write, state.width, state, moment(state), byte(state.decision), rows)

    return write_legal


@cache
def legal_kernel(game: Game) -> Kernel:
    """Writes a row of bytes for each move: whether it is legal."""
    return Kernel(f"the rules of {game.rules.game_title}", [game.state, np.int8], _legal_loop, game)


def legal_of(game: Game, state: Memory) -> NDArray[np.bool_]:
    """By lane and move. Lanes that are not moving have no legal move."""
    rows = np.zeros((MOST_MOVES, ROW), np.bool_)
    legal_kernel(game)(state, rows)
    return rows[:, : int(state["count"])].T


def _view_loop(game: Game) -> Any:
    see, moment = game.see, game.moment

    def write_views(state: State, rows: Any) -> None:
        now = moment(state)
        for lane in range(min(state.width, ROW)):
            if state.phase[lane] == state.decision:
                write_column(rows, lane, see(state, now, state.decision, lane))

    return write_views


@cache
def view_kernel(game: Game) -> Kernel:
    """Writes a row of floats for each number in the view. It is a scalar loop, which compiles far sooner."""
    return Kernel("the players' views", [game.state, np.float32], _view_loop, game)


def views_of(game: Game, state: Memory, lanes: NDArray[np.intp]) -> View:
    """The game's view with an array in each field, with a row for each of `lanes`, which are moving."""
    samples = list(map(np.asarray, game.sample_view))
    ends = np.cumsum([sample.size for sample in samples])
    rows = np.empty((ends[-1], ROW), np.float32)
    view_kernel(game)(state, rows)
    return game.sample_view._make(
        columns.astype(VIEW_TYPES[sample.dtype.kind]).reshape(len(lanes), *sample.shape)
        for sample, columns in zip(samples, np.split(rows[:, lanes].T, ends[:-1], axis=1), strict=True)
    )
