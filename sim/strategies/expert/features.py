"""A game's features, for one view in plain Python and for a whole block as a kernel."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.moves import DRAW, MOST_MOVES
from sim.engine.state import State
from sim.games.game import Game, View
from sim.jit.kernels import Kernel
from sim.jit.lanes import each_lane, write_column
from sim.jit.marks import inlined
from sim.jit.values import byte


@cache
def _function(game: Game, finer: bool) -> Callable[[Any, int], Any]:
    """The expert's features; if `finer`, followed by those that only a counter-strategy gets."""
    features: Any = game.features
    finer_features: Any = game.finer_features

    @inlined
    def both(view: View, decision: int) -> Any:
        moves, inputs = features(view, decision)
        return moves, (inputs, finer_features(view))

    return both if finer else features


def _flat(nested: Any) -> Iterator[int]:
    for part in nested:
        yield from _flat(part) if isinstance(part, tuple) else (part,)


def column_of(game: Game, view: View, decision: int, finer: bool = False) -> NDArray[np.int8]:
    """The move behind each output, then the network's inputs."""
    return np.array(list(_flat(_function(game, finer)(view, decision)))).astype(np.int8)


@cache
def input_count(game: Game, finer: bool = False) -> int:
    return len(column_of(game, game.sample_view, DRAW, finer)) - MOST_MOVES


def _feature_loop(game: Game, finer: bool) -> Any:
    see, moment, features = game.see, game.moment, _function(game, finer)

    @inlined
    def write(state: State, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, features(see(state, now, decision, lane), decision))

    def write_features(state: State, rows: Any) -> None:
        each_lane(write, state.width, state, moment(state), byte(state.decision), rows)

    return write_features


@cache
def feature_kernel(game: Game, finer: bool = False) -> Kernel:
    """Writes `column_of` each lane, as rows of bytes."""
    return Kernel("expert", [game.state, np.int8], _feature_loop, game, finer)
