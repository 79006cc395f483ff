"""A game's features, for one view in plain Python and for a whole table as a kernel."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.engine.kernels import Kernel, made_once, pointer_to
from sim.engine.lanes import each_lane, write_column
from sim.engine.table import Table
from sim.engine.values import byte, inlined
from sim.games import Game, View
from sim.golf import details as golf_details
from sim.golf import features as golf_features
from sim.golf.six_card_features import six_card_features
from sim.moves import DRAW, MOST_MOVES
from sim.round import Round
from sim.scat import details as scat_details
from sim.scat import features as scat_features

_FEATURES = {"scat": scat_features.features, "golf4": golf_features.features, "golf6": six_card_features}
_DETAILS = {"scat": scat_details.details, "golf4": golf_details.details, "golf6": golf_details.details}


@cache
def _function(game: Game, finer: bool) -> Callable[[Any, int], Any]:
    """The expert's features; if `finer`, followed by the details that only a counter-strategy gets."""
    features: Any = _FEATURES[game.name]
    details: Any = _DETAILS[game.name]

    @inlined
    def with_details(view: View, decision: int) -> Any:
        moves, inputs = features(view, decision)
        return moves, (inputs, details(view))

    return with_details if finer else features


def _flat(nested: Any) -> Iterator[int]:
    for part in nested:
        yield from _flat(part) if isinstance(part, tuple) else (part,)


def column_of(game: Game, view: View, decision: int, finer: bool = False) -> NDArray[np.int8]:
    """The move behind each output, then the network's inputs."""
    return np.array(list(_flat(_function(game, finer)(view, decision)))).astype(np.int8)


@cache
def input_count(game: Game, finer: bool = False) -> int:
    return len(column_of(game, Round(game.name, seed=0).view(), DRAW, finer)) - MOST_MOVES


@made_once
def feature_kernel(game: Game, finer: bool = False) -> Kernel:
    """Writes `column_of` each lane, as rows of bytes."""
    see, moment, features = game.see, game.moment, _function(game, finer)

    @inlined
    def write(table: Table, now: Any, decision: int, rows: Any, lane: int) -> None:
        write_column(rows, lane, features(see(table, now, decision, lane), decision))

    def write_features(table: Table, rows: Any) -> None:
        each_lane(write, table.width, table, moment(table), byte(table.decision), rows)

    name, arguments = f"{game.name}-{'finer-' * finer}features", [game.layout.dtype, pointer_to(np.int8)]
    return Kernel(name, lambda: write_features, arguments, [__name__])
