"""Compacts rows with AVX-512's instruction that packs the chosen items of a vector."""

from typing import Any

from sim.engine.state import State
from sim.jit.lanes import WIDEST_VECTOR
from sim.jit.marks import inlined
from sim.jit.memory import copy_bytes, start_of
from sim.jit.values import wide
from sim.jit.vectors import split

BARE_LIVE_SHARE = 0.5


@inlined
def plan(state: State, vectors: int) -> None:
    """`live_lanes` is all that packing needs."""


def mover(size: int) -> Any:
    """The function that carries out the plan in a row with items of `size` bytes."""
    lanes = WIDEST_VECTOR // size

    @inlined
    def move_row(state: State, row: int, vectors: int, counted: bool) -> None:
        spare = start_of(state.spare)
        front, back = row, spare
        for vector in range(vectors):
            live = state.live_lanes[vector]
            for part in range(size):
                source = row + (vector * size + part) * WIDEST_VECTOR
                kept = split(size, source, front, back, live >> wide(part * lanes))
                front, back = front + kept, back + WIDEST_VECTOR - kept
        if counted:
            copy_bytes(front, spare, back - spare)

    return move_row
