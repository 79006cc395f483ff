"""Reading a small table in a lane loop."""

from collections.abc import Sequence

from sim.jit.marks import emitted

TABLE_SIZE = 16


@emitted
def looked_up(table: Sequence[int], index: int) -> int:
    """`table[index]`, for 16 bytes that all lanes share. It takes one instruction, where `item` takes 30."""
    return table[index]
