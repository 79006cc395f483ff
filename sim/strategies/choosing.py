"""The loop that shows each lane's view to a strategy, and notes its move."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from sim.core.moves import DRAW, FLIP, PLACE
from sim.engine.state import State
from sim.games.decisions import Decide
from sim.games.game import Game
from sim.games.rules import MIN_PLAYERS
from sim.jit.fingerprints import Contents
from sim.jit.kernels import Kernel
from sim.jit.lanes import ROW, each_lane
from sim.jit.marks import inlined
from sim.jit.values import byte, each, pick, short

Chooser = Callable[[State, Any, tuple[int, ...], int], None]
"""Sets one lane's `move`, given the state, the moment, the strategy's arguments and the lane."""
LEFT_OUT = -1  # in place of a parameter's number: it is 0, and the compiler drops what depends on it


@inlined
def _argument(index: int, arguments: Any) -> int:
    return pick(index == LEFT_OUT, short(0), short(arguments[max(index, 0)]))


@inlined
def _choose_nothing(state: State, now: Any, arguments: tuple[int, ...], lane: int) -> None:
    pass


@inlined
def _shared_arguments(takes: tuple[int, ...], given: Any) -> Any:
    return each(_argument, takes, given)


def choosing_loop(
    game: Game,
    choosers: Mapping[int, Chooser],
    takes: Mapping[int, Sequence[int]],
    read: Callable[[tuple[int, ...], Any], Any] = _shared_arguments,
) -> Callable[..., None]:
    """Its second argument holds the parameters, and `takes` says which of them each decision needs."""
    draw, place, flip = (choosers.get(one, _choose_nothing) for one in (DRAW, PLACE, FLIP))
    for_draw, for_place, for_flip = (tuple(takes.get(one, ())) for one in (DRAW, PLACE, FLIP))
    moment = game.moment

    @inlined
    def choose_moves(state: State, given: Any) -> None:
        now = moment(state)
        if state.decision == DRAW:
            each_lane(draw, state.width, state, now, read(for_draw, given))
        elif state.decision == PLACE:
            each_lane(place, state.width, state, now, read(for_place, given))
        else:
            each_lane(flip, state.width, state, now, read(for_flip, given))

    return choose_moves


def _with_two_players(loop: Callable[[State, Any], None]) -> Callable[[State, Any], None]:
    inner = inlined(loop)

    def for_two(state: State, given: Any) -> None:
        state.players = MIN_PLAYERS  # a constant, which LLVM carries into the loop
        inner(state, given)

    return for_two


@cache
def kernel_for_two(kernel: Kernel) -> Kernel:
    """Its twin for blocks of two players only, which spends nothing on absent rivals and compiles sooner."""
    return kernel.wrapped(_with_two_players)


@cache
def watches_rivals(game: Game, *functions: Decide) -> bool:
    return not Contents(*functions).names.isdisjoint(game.history_fields)


def built_in_chooser(game: Game, decision: int, decide: Decide) -> Chooser:
    see = game.see

    @inlined
    def choose(state: State, now: Any, arguments: tuple[int, ...], lane: int) -> None:
        state.move[lane] = byte(decide(see(state, now, decision, lane), *arguments))

    return choose


@inlined
def _whole_rows(takes: tuple[int, ...], rows: Any) -> Any:
    return rows


@inlined
def _argument_of_lane(index: int, rows: Any, lane: int) -> int:
    return short(rows[index * ROW + lane])


def _by_lane(chooser: Chooser, takes: tuple[int, ...]) -> Chooser:
    @inlined
    def choose(state: State, now: Any, rows: Any, lane: int) -> None:
        chooser(state, now, each(_argument_of_lane, takes, rows, lane), lane)

    return choose


def _only(used: int, takes: Sequence[int]) -> list[int]:
    return [index if index < used else LEFT_OUT for index in takes]


def _built_in_loop(game: Game, by_lane: bool, used: int | None, *functions: Decide | None) -> Any:
    """If only the first so many parameters are `used`, the strategy ignores its rivals."""
    given = {decision: one for decision, one in zip(game.decisions, functions, strict=True) if one}
    choosers = {decision: built_in_chooser(game, decision, one) for decision, one in given.items()}
    takes = {decision: tuple(range(one.__code__.co_argcount - 1)) for decision, one in given.items()}
    if used is not None:
        return choosing_loop(game, choosers, {one: _only(used, places) for one, places in takes.items()})
    if by_lane:
        choosers = {decision: _by_lane(one, takes[decision]) for decision, one in choosers.items()}
    return choosing_loop(game, choosers, takes, _whole_rows if by_lane else _shared_arguments)


@cache
def built_in_kernel(game: Game, name: str, *functions: Decide | None) -> Kernel:
    """Of a function for each of the game's decisions. Each takes the parameters in order, or none of them."""
    return Kernel(name, [game.state, np.int64], _built_in_loop, game, False, None, *functions)


@cache
def kernel_without_habits(game: Game, name: str, used: int, *functions: Decide | None) -> Kernel:
    """As `built_in_kernel`, with 0 for all but the first `used` parameters."""
    return Kernel(name, [game.state, np.int64], _built_in_loop, game, False, used, *functions)


@cache
def by_lane_kernel(game: Game, name: str, *functions: Decide | None) -> Kernel:
    """As `built_in_kernel`, but each lane has its own arguments, in a row for each parameter."""
    return Kernel(name, [game.state, np.int16], _built_in_loop, game, True, None, *functions)
