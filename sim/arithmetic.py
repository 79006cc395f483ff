"""Whole-number helpers for strategies. Each gives the same answer compiled and uncompiled."""

from collections.abc import Sequence
from typing import Any

from numba import types

from sim.engine.values import emitted_by, inlined, least, most, short, single


@inlined
def quotient(top: int, bottom: int) -> int:
    """`top / bottom`, rounded towards zero, for 16-bit values. A `bottom` below 1 counts as 1.

    Processors divide vectors of floats but not of integers, and at this size 32-bit floats are exact.
    """
    return short(single(short(top)) / single(max(short(bottom), short(1))))


@inlined
def clamp(value: int, low: int, high: int) -> int:
    return least((most((value, low)), high))


def _emit_product(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        return builder.mul(*map(context.cast, [builder] * 2, values, kinds, [types.int16] * 2))

    return types.int16, emit


@emitted_by(_emit_product)
def product(one: int, other: int) -> int:
    """In 16 bits. LLVM narrows `short(one * other)` only if each factor is used just once."""
    return short(one * other)


@inlined
def sixteenths(value: int, weight: int) -> int:
    """`value * weight / 16`, rounded down. The product must fit in 16 bits."""
    return short(short(value * weight) >> 4)


def _emit_zipped(typing: Any, *rows: Any) -> Any:
    columns = [types.BaseTuple.from_types(kinds) for kinds in zip(*rows, strict=True)]
    result = types.BaseTuple.from_types(columns)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        made = [
            context.make_tuple(builder, column, [builder.extract_value(row, index) for row in values])
            for index, column in enumerate(columns)
        ]
        return context.make_tuple(builder, result, made)

    return result, emit


@emitted_by(_emit_zipped)
def zipped(*rows: Sequence[Any]) -> tuple[tuple[Any, ...], ...]:
    """`zip` for tuples of equal length, as a tuple that `each` can take."""
    return tuple(zip(*rows, strict=True))
