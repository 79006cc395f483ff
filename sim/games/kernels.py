"""The kernels of one game: its steps, and those that read a block's views and legal moves into numpy."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.state import State
from sim.games.game import Game, View
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, WIDEST_VECTOR, each_lane, write_column
from sim.jit.marks import inlined
from sim.jit.structs import Memory
from sim.jit.values import byte, each, signed

STEPS = ("deal", "advance", "showdown")
VIEW_TYPES = {"b": np.bool_, "i": np.int16, "f": np.float32}


@cache
def step_kernel(game: Game, step: str) -> Kernel:
    return Kernel(f"the rules of {game.rules.game_title}", [game.state], getattr, game, step)


def _legal_loop(game: Game) -> Any:
    is_legal, moment = game.is_legal, game.moment
    moves = tuple(range(game.move_count))

    @inlined
    def allows(move: int, state: State, now: Any, decision: int, lane: int) -> bool:
        return bool((state.phase[lane] == decision) & is_legal(state, now, decision, byte(move), lane))

    @inlined
    def write(state: State, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, each(allows, moves, state, now, decision, lane))

    def write_legal(state: State, rows: Any) -> None:
        each_lane(write, state.width, state, moment(state), byte(state.decision), rows)

    return write_legal


@cache
def legal_kernel(game: Game) -> Kernel:
    """Writes a row of bytes for each move: whether it is legal."""
    return Kernel(f"the rules of {game.rules.game_title}", [game.state, np.int8], _legal_loop, game)


def legal_of(game: Game, state: Memory) -> NDArray[np.bool_]:
    """By lane and move. Lanes that are not moving have no legal move."""
    rows = np.zeros((game.move_count, ROW), np.bool_)
    legal_kernel(game)(state, rows)
    return rows[:, : int(state["count"])].T


def _view_loop(game: Game) -> Any:
    see, moment = game.see, game.moment

    @inlined
    def write(state: State, now: Any, decision: int, first: int, columns: Any, lane: int) -> None:
        write_column(columns, lane, see(state, now, decision, first + lane))

    def write_views(state: State, wanted: Any, columns: Any, rows: Any) -> None:
        # A vector of lanes at a time, so that its views stay in the cache and an idle one costs nothing.
        now, size, end, moving = moment(state), wanted[0], 0, state.spare
        for first in range(0, state.width, WIDEST_VECTOR):
            count = 0
            for lane in range(min(WIDEST_VECTOR, state.width - first)):
                moving[count] = lane
                count += state.phase[first + lane] == state.decision
            if count:
                each_lane(write, WIDEST_VECTOR, state, now, byte(state.decision), first, columns)
                for row in range(count):
                    lane = signed(moving[np.uintp(row)])
                    for place in range(size):
                        rows[np.uintp(end + place)] = columns[np.uintp(wanted[np.uintp(1 + place)] + lane)]
                    end += size

    return write_views


@cache
def view_kernel(game: Game) -> Kernel:
    """Writes some of the view's numbers, in a row for each lane that is moving."""
    return Kernel("the players' views", [game.state, np.int64, np.float32, np.float32], _view_loop, game)


@cache
def view_fields(game: Game) -> dict[str, tuple[slice, tuple[int, ...], type]]:
    """For each field of the view, its places among `view_numbers`, its shape and its type."""
    fields, end = {}, 0
    for name, value in game.sample_view._asdict().items():
        sample = np.asarray(value)
        fields[name] = slice(end, end := end + sample.size), sample.shape, VIEW_TYPES[sample.dtype.kind]
    return fields


@cache
def _wanted(game: Game, fields: tuple[str, ...] | None) -> tuple[NDArray[np.int64], int]:
    """How many numbers these fields have, with where the kernel finds each; and how many a view has."""
    spans = {name: range(span.start, span.stop) for name, (span, _, _) in view_fields(game).items()}
    places = [place * ROW for name in fields or spans for place in spans[name]]
    return np.array([len(places), *places], np.int64), sum(map(len, spans.values()))


def view_numbers(game: Game, state: Memory, fields: tuple[str, ...] | None = None) -> NDArray[np.float32]:
    """A row for each lane that is moving, with the numbers in these fields of its view, or in all."""
    wanted, size = _wanted(game, fields)
    moving = np.count_nonzero(state["phase"][: state["width"]] == int(state["decision"]))
    rows = np.empty((moving, len(wanted) - 1), np.float32)
    view_kernel(game)(state, wanted, np.empty((size, ROW), np.float32), rows)
    return rows


def views_from(game: Game, numbers: NDArray[np.float32]) -> View:
    """The game's view with an array in each field, from all of its `view_numbers`."""
    return game.sample_view._make(
        numbers[:, span].astype(kind).reshape(len(numbers), *shape)
        for span, shape, kind in view_fields(game).values()
    )
