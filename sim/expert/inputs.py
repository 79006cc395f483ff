"""What the features of both games are made of. A feature is a byte, in which ONE stands for 1."""

from sim.engine.values import byte, each, indices, inlined, item, pick, position, short, total

ONE = 16
NO_OUTPUT = -1


@inlined
def flag(test: bool) -> int:
    return pick(test, ONE, 0)


@inlined
def is_value(candidate: int, value: int) -> int:
    return flag(value == byte(candidate))


@inlined
def within(value: int, low: int, high: int) -> int:
    return byte(min(max(short(value), short(low)), short(high)))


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
