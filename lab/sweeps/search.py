"""Which values of the parameters to try: an opening grid, then ever shorter steps from the best so far."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

Point = tuple[int, ...]

OPENING_POINTS = 64
# With more parameters than this, steps go along one at a time; there are too many diagonals.
_MOST_DIAGONAL = 3


@dataclass(frozen=True)
class Axis:
    """A parameter: the values it may take, in order, and those of them to try first."""

    name: str
    values: Sequence[int]
    opening: Sequence[int]
    notice: str | None = None


def spread(values: Sequence[int], most: int) -> list[int]:
    """At most `most` of the values, evenly spaced, with both ends if there is room for two."""
    if len(values) <= most:
        return list(values)
    if most == 1:
        return [values[len(values) // 2]]
    return [values[round(place * (len(values) - 1) / (most - 1))] for place in range(most)]


def opening_size(axes: Sequence[Axis]) -> int:
    return math.prod(len(axis.opening) for axis in axes)


def search(axes: Sequence[Axis], start: Point, merit: Callable[[Point], float]) -> list[Point]:
    """Every point tried, best first. Of equals, the one nearest `start` comes first.

    The winner beats the whole opening grid and its own neighbours. A higher peak between the points of a
    coarse grid can be missed.
    """
    merits: dict[Point, float] = {}

    def rank(point: Point) -> tuple[float, int, Point]:
        if point not in merits:
            merits[point] = merit(point)
        return -merits[point], sum(abs(a - b) for a, b in zip(point, start, strict=True)), point

    opening = list(product(*(axis.opening for axis in axes)))
    if all(value in axis.values for axis, value in zip(axes, start, strict=True)):
        opening.append(start)
    best = min(opening, key=rank)
    steps = [_opening_gap(axis) for axis in axes]
    while True:
        challenger = min([best, *_neighbours(axes, best, steps)], key=rank)
        if challenger != best:
            best = challenger
        elif max(steps) > 1:
            steps = [max(1, step // 2) for step in steps]
        else:
            return sorted(merits, key=rank)


def _opening_gap(axis: Axis) -> int:
    if len(axis.opening) == 1:
        return max(1, len(axis.values) // 4)
    span = axis.values.index(axis.opening[-1]) - axis.values.index(axis.opening[0])
    return max(1, span // (len(axis.opening) - 1))


def _neighbours(axes: Sequence[Axis], point: Point, steps: Sequence[int]) -> Iterator[Point]:
    near = []
    for axis, value, step in zip(axes, point, steps, strict=True):
        place = axis.values.index(value)
        near.append(
            sorted({axis.values[min(max(place + by, 0), len(axis.values) - 1)] for by in (-step, 0, step)})
        )
    if sum(len(values) > 1 for values in near) <= _MOST_DIAGONAL:
        yield from product(*near)
    else:
        for index, values in enumerate(near):
            yield from ((*point[:index], value, *point[index + 1 :]) for value in values)
