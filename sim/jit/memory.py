"""Addresses and raw memory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.jit.lanes import WIDEST_VECTOR
from sim.jit.marks import CompiledOnly, emitted, inlined
from sim.jit.values import signed


@emitted
def start_of_struct(struct: object) -> int:
    raise CompiledOnly


@emitted
def copy_bytes(target: int, source: int, size: int) -> None:
    raise CompiledOnly


@emitted
def call_at(address: int, *rest: Any) -> None:
    """Call the kernel at `address`, so that one compiled driver serves every game and strategy."""
    raise CompiledOnly


@inlined
def start_of(array: Any) -> int:
    """The address of an array's first item."""
    return signed(array.ctypes.data)


@emitted
def numbers_at(address: int, kind: Any) -> Any:
    """A pointer to numbers of a numpy type, such as `np.int64`."""
    raise CompiledOnly


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Bytes that start where a vector does, so that no load straddles two lines of the cache."""
    memory = np.zeros(size + WIDEST_VECTOR, np.uint8)
    return memory[-memory.ctypes.data % WIDEST_VECTOR :][:size]


def address_of(array: Any) -> int:
    return int(array.ctypes.data)
