"""What the features of both games are made of. A feature is a byte, in which ONE stands for 1."""

from typing import Any

from sim.games.turns_and_rivals import own_turns
from sim.jit.arithmetic import clamp
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, pick, position, short, total

ONE = 16
NO_OUTPUT = -1
LATEST_TURN = 24

TableFeatures = dict[str, dict[str, int]]
"""By option, the inputs that tell a policy of it, by name."""


@inlined
def flag(test: bool) -> int:
    return pick(test, ONE, 0)


@inlined
def is_value(candidate: int, value: int) -> int:
    return flag(value == byte(candidate))


@inlined
def within(value: int, low: int, high: int) -> int:
    """A wider value as a feature."""
    return byte(clamp(short(value), short(low), short(high)))


@inlined
def own_turn_of(view: Any) -> int:
    return within(own_turns(view), 0, LATEST_TURN)


@inlined
def _is_before(other: int, keys: tuple[int, ...], index: int) -> bool:
    return pick(other < index, item(keys, other) <= item(keys, index), item(keys, other) < item(keys, index))


@inlined
def _place(index: int, keys: tuple[int, ...]) -> int:
    return total(each(_is_before, indices(keys), keys, index))


@inlined
def _holder(place: int, places: tuple[int, ...]) -> int:
    return position(places, byte(place))


@inlined
def sorted_indices(keys: tuple[int, ...]) -> tuple[int, ...]:
    """Positions from the lowest key to the highest. In that order, alike positions look alike."""
    return each(_holder, indices(keys), each(_place, indices(keys), keys))
