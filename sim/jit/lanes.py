"""The loop over the lanes of a block, which LLVM turns into vector instructions."""

from collections.abc import Callable
from typing import Any

from sim.jit.marks import CompiledOnly, emitted

LANES = 2048
WIDEST_VECTOR = 64
# Loops run on to a whole vector. The padding also keeps rows from sharing the same lines of the cache.
ROW = LANES + WIDEST_VECTOR
LOOP_NAME = "lanes."  # marks these loops in compiled code, so that the benchmark can find their widths


@emitted
def each_lane(function: Callable[..., bool | None], count: int, *rest: Any) -> int:
    """Call `function(*rest, lane)` for the first `count` lanes; return how many calls gave True.

    Compiled, it runs on to the end of a vector, so `function` must leave finished lanes as they are.
    """
    return sum(bool(function(*rest, lane)) for lane in range(count))


@emitted
def write_column(rows: Any, lane: int, nested: tuple[Any, ...]) -> None:
    """Store the numbers of a nested tuple at `lane` of successive rows. `rows` points to the first row."""
    raise CompiledOnly
