"""The one way to search whole-number parameters: an opening grid, then a walk in ever shorter steps."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

Point = tuple[int, ...]
"""A value for each axis."""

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

    def through(self, value: int, most: int) -> Sequence[int]:
        """At most `most` evenly spaced values across the opening ones, with this one among them."""
        low, centre, high = map(self.values.index, (self.opening[0], value, self.opening[-1]))
        first, last = min(low, centre), max(high, centre)
        step = math.ceil((last - first + 1) / most)
        return self.values[first + (centre - first) % step : last + 1 : step]


def spread(values: Sequence[int], most: int) -> list[int]:
    """At most `most` of the values, evenly spaced, with both ends if there is room for two."""
    if len(values) <= most:
        return list(values)
    if most == 1:
        return [values[len(values) // 2]]
    return [values[round(place * (len(values) - 1) / (most - 1))] for place in range(most)]


def opening_size(axes: Sequence[Axis]) -> int:
    return math.prod(len(axis.opening) for axis in axes)


def walk(
    values: Sequence[Sequence[int]],
    start: Point,
    steps: Sequence[int],
    choose: Callable[[Point, list[Point]], Point],
) -> Point:
    """Step through each parameter's `values` for as long as that gains, and then in steps half as long.

    `choose` is given the point reached and its neighbours. It returns the next point, or the same to stay.
    """
    point = start
    while True:
        if (chosen := choose(point, [one for one in _near(values, point, steps) if one != point])) != point:
            point = chosen
        elif max(steps) > 1:
            steps = [max(1, step // 2) for step in steps]
        else:
            return point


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
    values, steps = [axis.values for axis in axes], list(map(_opening_gap, axes))
    walk(values, min(opening, key=rank), steps, lambda point, near: min([point, *near], key=rank))
    return sorted(merits, key=rank)


def _opening_gap(axis: Axis) -> int:
    if len(axis.opening) == 1:
        return max(1, len(axis.values) // 4)
    span = axis.values.index(axis.opening[-1]) - axis.values.index(axis.opening[0])
    return max(1, span // (len(axis.opening) - 1))


def _near(values: Sequence[Sequence[int]], point: Point, steps: Sequence[int]) -> Iterator[Point]:
    near = []
    for allowed, value, step in zip(values, point, steps, strict=True):
        place = bisect_left(allowed, value)
        near.append(sorted({allowed[min(max(place + by, 0), len(allowed) - 1)] for by in (-step, 0, step)}))
    if sum(len(choices) > 1 for choices in near) <= _MOST_DIAGONAL:
        yield from product(*near)
    else:
        for index, choices in enumerate(near):
            yield from ((*point[:index], value, *point[index + 1 :]) for value in choices)
