"""The kernels of one game: its steps, and the loops that show views to strategies."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils

from sim.engine.kernels import Kernel, made_once, pointer_to
from sim.engine.lanes import ROW, each_lane, write_column
from sim.engine.table import Table
from sim.engine.values import OPTIONS, byte, each, emitted_by, inlined, short
from sim.games import Game
from sim.moves import DRAW, FLIP, MOST_MOVES, PLACE

Decide = Callable[..., int]
MOVES = tuple(range(MOST_MOVES))
NO_MOVE = -1


@made_once
def step_kernel(game: Game, name: str) -> Kernel:
    """`deal`, `advance` or `showdown`."""
    step = getattr(game, name)
    return Kernel(f"{game.name}-{name}", lambda: step, [game.layout.dtype], [step.__module__])


def _emit_attempt(typing: Any, function: Any, view: Any, arguments: Any) -> Any:
    called = typing.resolve_function_type(function, (view, *arguments), {})
    returned = types.unliteral(called.return_type)
    if not isinstance(returned, types.Integer):
        name = function.dispatcher.py_func.__name__
        raise numba.TypingError(f"{name} must return a move on every path, but it can return {returned}.")

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        built = function.dispatcher.overloads[called.args]
        context.add_linking_libs([built.library])
        given = [values[1], *cgutils.unpack_tuple(builder, values[2], len(arguments))]
        status, move = context.call_internal_no_propagate(builder, built.fndesc, called, given)
        move = context.cast(builder, move, called.return_type, returned)
        in_range = builder.and_(status.is_ok, builder.icmp_unsigned("<", move, move.type(MOST_MOVES)))
        narrow = context.cast(builder, move, returned, types.int8)
        return builder.select(in_range, narrow, narrow.type(NO_MOVE))

    return types.int8, emit


@emitted_by(_emit_attempt)
def _attempt(function: Decide, view: Any, arguments: tuple[int, ...]) -> int:
    """The function's move, or NO_MOVE if it raises: finished lanes show it views that make no sense."""
    raise NotImplementedError("plain Python calls the function itself")


@inlined
def _argument(index: int, arguments: Any) -> int:
    return short(arguments[index])


def _decision_loop(game: Game, decision: int, function: Any) -> Any:
    see = game.see
    if function is None:
        return inlined(lambda table, now, arguments, lane: None)
    is_users = hasattr(function, "py_func")
    decide = (
        function if is_users else numba.njit(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function)
    )

    @inlined
    def choose(table: Table, now: Any, arguments: tuple[int, ...], lane: int) -> None:
        view, move = see(table, now, decision, lane), byte(NO_MOVE)
        if is_users:
            # A store to this scratch row keeps LLVM from moving the view's loads into the user's branches,
            # where they would go lane by lane without AVX-512.
            table.place[lane] = 0
        # A user's code may loop or print, so it must not meet the meaningless view of a finished lane.
        if not is_users or table.phase[lane] == decision:
            move = _attempt(decide, view, arguments)
        table.move[lane] = move

    return choose


def choosing_loop(
    game: Game, functions: Mapping[int, Any], takes: Mapping[int, Sequence[int]]
) -> Callable[..., None]:
    """The loop that fills the `move` row from each lane's view. Its second argument holds the parameters.

    `takes` says which of them each decision's function takes. Users' functions come already jitted.
    """
    draw, place, flip = (_decision_loop(game, one, functions.get(one)) for one in (DRAW, PLACE, FLIP))
    for_draw, for_place, for_flip = (tuple(takes.get(one, ())) for one in (DRAW, PLACE, FLIP))
    moment = game.moment

    def choose_moves(table: Table, given: Any) -> None:
        now = moment(table)
        if table.decision == DRAW:
            each_lane(draw, table.width, table, now, each(_argument, for_draw, given))
        elif table.decision == PLACE:
            each_lane(place, table.width, table, now, each(_argument, for_place, given))
        else:
            each_lane(flip, table.width, table, now, each(_argument, for_flip, given))

    return choose_moves


def strategy_kernel(
    game: Game, name: str, functions: dict[int, Decide], parameters: int, modules: list[str] | None
) -> Kernel:
    """The kernel of a built-in strategy, whose functions take its parameters in order, or none of them."""
    takes = {one: range(min(parameters, functions[one].__code__.co_argcount - 1)) for one in functions}
    sources = None if modules is None else [__name__, *modules]
    arguments = [game.layout.dtype, pointer_to(np.int64)]
    return Kernel(f"{game.name}-{name}", lambda: choosing_loop(game, functions, takes), arguments, sources)


@made_once
def legal_kernel(game: Game) -> Kernel:
    """Writes a row of bytes for each move: whether it is legal."""
    is_legal, moment = game.is_legal, game.moment

    @inlined
    def allows(move: int, table: Table, now: Any, decision: int, lane: int) -> bool:
        return bool((table.phase[lane] == decision) & is_legal(table, now, decision, byte(move), lane))

    @inlined
    def write(table: Table, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, each(allows, MOVES, table, now, decision, lane))

    def write_legal(table: Table, rows: Any) -> None:
        each_lane(write, table.width, table, moment(table), byte(table.decision), rows)

    return Kernel(
        f"{game.name}-legal", lambda: write_legal, [game.layout.dtype, pointer_to(np.int8)], [__name__]
    )


@made_once
def view_kernel(game: Game) -> Kernel:
    """Writes a row of floats for each number in the view. It is a scalar loop, which compiles far sooner."""
    see, moment = game.see, game.moment

    def write_views(table: Table, rows: Any) -> None:
        now = moment(table)
        for lane in range(min(table.width, ROW)):
            if table.phase[lane] == table.decision:
                write_column(rows, lane, see(table, now, table.decision, lane))

    arguments = [game.layout.dtype, pointer_to(np.float32)]
    return Kernel(f"{game.name}-views", lambda: write_views, arguments, [__name__])
