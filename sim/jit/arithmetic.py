"""Whole-number helpers for strategies. Each gives the same answer compiled and uncompiled."""

from collections.abc import Sequence
from typing import Any

from sim.jit.marks import emitted, inlined
from sim.jit.values import least, most, short, single


@inlined
def quotient(top: int, bottom: int) -> int:
    """`top / bottom`, rounded towards zero, for 16-bit values. A `bottom` below 1 counts as 1.

    Processors divide vectors of floats but not of integers, and at this size 32-bit floats are exact.
    """
    return short(single(short(top)) / single(max(short(bottom), short(1))))


@inlined
def clamp(value: int, low: int, high: int) -> int:
    return least((most((value, low)), high))


@emitted
def product(one: int, other: int) -> int:
    """In 16 bits. LLVM narrows `short(one * other)` only if each factor is used just once."""
    return short(one * other)


@inlined
def sixteenths(value: int, weight: int) -> int:
    """`value * weight / 16`, rounded down. The product must fit in 16 bits."""
    return short(short(value * weight) >> 4)


@emitted
def zipped(*rows: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
    """`zip` for tuples of equal length, as a tuple that `each` can take."""
    return tuple(zip(*rows, strict=True))


@emitted
def cell_at(row: int, length: int, column: int) -> int:
    """`row * length + column` in 32 bits. Without AVX-512, a product of 64 takes several instructions."""
    return row * length + column
