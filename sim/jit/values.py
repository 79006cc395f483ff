"""Small integers and tuples for code that runs both as plain Python and inside a vector loop.

numba widens every sum to 64 bits, which leaves 8 lanes in a vector that could hold 64. These helpers keep
values narrow and code free of branches.
"""

from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

from sim.jit.marks import emitted

Value = TypeVar("Value")


@emitted
def byte(value: float) -> int:
    """A value from -128 to 127."""
    return (int(value) + 0x80 & 0xFF) - 0x80


@emitted
def bits(value: int) -> int:
    """A value from 0 to 255."""
    return int(value) & 0xFF


@emitted
def short(value: float) -> int:
    """A signed value of 16 bits."""
    return (int(value) + 0x8000 & 0xFFFF) - 0x8000


@emitted
def word(value: int) -> int:
    """The low 32 bits."""
    return int(value) & 0xFFFF_FFFF


@emitted
def wide(value: int) -> int:
    """The low 64 bits."""
    return int(value) & 0xFFFF_FFFF_FFFF_FFFF


@emitted
def signed(value: int) -> int:
    """A signed value of 64 bits. numba makes a float of a sum of signed and unsigned ones."""
    return int(value)


@emitted
def single(value: float) -> float:
    """A 32-bit float. The plain form does not round, so keep to values that 32 bits hold exactly."""
    return float(value)


@emitted
def count_bits(value: int) -> int:
    """How many of the low eight bits are set."""
    return (value & 0xFF).bit_count()


@emitted
def pick(test: bool, if_so: Value, if_not: Value) -> Value:
    """`if_so if test else if_not`, with both worked out beforehand so that there is no branch."""
    return if_so if test else if_not


@emitted
def total(values: Sequence[int]) -> int:
    """The sum of a tuple, in the type of its items: make them `short` if a byte cannot hold it."""
    return sum(values)


@emitted
def least(values: Sequence[int]) -> int:
    """The smallest item of a tuple."""
    return min(values)


@emitted
def most(values: Sequence[int]) -> int:
    """The largest item of a tuple."""
    return max(values)


@emitted
def lesser(*values: int) -> int:
    """Stands in for `min`, which numba would compile as a function of its own for each type."""
    return min(values)


@emitted
def greater(*values: int) -> int:
    """Stands in for `max`."""
    return max(values)


@emitted
def position(values: Sequence[int], wanted: int) -> int:
    """Where `wanted` first is in a tuple of integers; the last position if it is nowhere."""
    return values.index(wanted) if wanted in values else len(values) - 1


@emitted
def item(values: Sequence[Value], index: int) -> Value:
    """`values[index]` where each lane has its own index; the first item if the index is out of range."""
    return values[index if 0 <= index < len(values) else 0]


@emitted
def each(function: Callable[..., Value], items: Sequence[Any], *rest: Any) -> tuple[Value, ...]:
    """`function(item, *rest)` for each item of a tuple. Unlike a loop it is always unrolled."""
    return tuple([function(one, *rest) for one in items])


@emitted
def indices(values: Sized) -> tuple[int, ...]:
    """0, 1, ... for the items of a tuple or of a struct's array."""
    return tuple(range(len(values)))
