"""A game's features, for one view in plain Python and for a whole block as a kernel."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import DRAW
from sim.engine.state import State
from sim.games.game import Game, View
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane, write_column
from sim.jit.marks import inlined
from sim.jit.values import byte
from sim.strategies.choosing import kernel_for_two
from sim.strategies.expert.wiring import Wiring

USUAL = "usual"
FINER = "finer"
"""The usual features, and then what only a counter-strategy gets."""


@cache
def _function(game: Game, kind: str) -> Callable[[Any, int], Any]:
    if kind != FINER:
        return game.features[kind]
    usual, finer_features = game.features[USUAL], cast(Any, game.finer_features)

    @inlined
    def finer(view: View, decision: int) -> Any:
        choices, inputs = usual(view, decision)
        return choices, (inputs, finer_features(view))

    return finer


def _flat(nested: Any) -> Iterator[int]:
    for part in nested:
        yield from _flat(part) if isinstance(part, tuple) else (part,)


def column_of(game: Game, view: View, decision: int, kind: str = USUAL) -> NDArray[np.int8]:
    """The choices, then the network's inputs."""
    return np.array(list(_flat(_function(game, kind)(view, decision)))).astype(np.int8)


@cache
def wiring_of(game: Game) -> Wiring:
    choices, _ = game.features[USUAL](game.sample_view, DRAW)
    return Wiring(len(choices), len(list(_flat(choices))) // len(choices) - 1)


@cache
def input_count(game: Game, kind: str = USUAL) -> int:
    return len(column_of(game, game.sample_view, DRAW, kind)) - wiring_of(game).first_input


def _feature_loop(game: Game, kind: str) -> Any:
    see, moment, features = game.see, game.moment, _function(game, kind)

    @inlined
    def write(state: State, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, features(see(state, now, decision, lane), decision))

    def write_features(state: State, rows: Any) -> None:
        each_lane(write, state.width, state, moment(state), byte(state.decision), rows)

    return write_features


@cache
def _feature_kernel(game: Game, kind: str) -> Kernel:
    return Kernel("expert", [game.state, np.int8], _feature_loop, game, kind)


def feature_kernel(game: Game, kind: str = USUAL, for_two: bool = False) -> Kernel:
    """Writes `column_of` each lane, as rows of bytes. Traits take most of the time at any size of table."""
    kernel = _feature_kernel(game, kind)
    return kernel_for_two(kernel) if for_two and not wiring_of(game).traits else kernel
