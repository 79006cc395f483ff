"""Compacts rows with the shuffle of 16 bytes that every processor with vectors has."""

from typing import Any

import numpy as np

from sim.engine.state import State
from sim.jit.lanes import WIDEST_VECTOR
from sim.jit.marks import inlined
from sim.jit.memory import copy_bytes, numbers_at, start_of
from sim.jit.values import count_bits, each, signed
from sim.jit.vectors import RUN, shuffle

BARE_LIVE_SHARE = 0.42
RUNS_A_VECTOR = WIDEST_VECTOR // RUN
FORWARDS = tuple(range(RUNS_A_VECTOR))
BACKWARDS = FORWARDS[::-1]
# For each byte, the numbers of its set bits, each in a byte of its own.
_SET_BITS = np.array(
    [int.from_bytes(bytes(bit for bit in range(8) if eight >> bit & 1), "little") for eight in range(256)]
)


@inlined
def _list_lanes(address: int, chosen: int) -> int:
    """Write the numbers of a run's `chosen` lanes, then junk. Returns the address after the numbers."""
    for half in range(2):
        eight = chosen >> 8 * half & 0xFF
        numbers_at(address, np.int64)[0] = _SET_BITS[eight] + half * 0x0808_0808_0808_0808
        address += count_bits(eight)
    return address


@inlined
def plan(state: State, vectors: int) -> None:
    """For each run, an order with its live lanes first, and how many are live in the runs before."""
    state.live_before[0], by_run = 0, numbers_at(start_of(state.live_lanes), np.uint16)
    for run in range(vectors * RUNS_A_VECTOR):
        order, live = start_of(state.order) + run * RUN, signed(by_run[run])
        finished = _list_lanes(order, live)
        _list_lanes(finished, ~live)
        state.live_before[run + 1] = state.live_before[run] + finished - order


def mover(size: int) -> Any:
    """The function that carries out the plan in a row with items of `size` bytes."""

    @inlined
    def move_run(run: int, state: State, row: int, vector: int, target: int, to_back: bool) -> None:
        run += vector * RUNS_A_VECTOR
        place = run * RUN - state.live_before[run + 1] if to_back else state.live_before[run]
        shuffle(size, start_of(state.order) + run * RUN, row + run * RUN * size, target + place * size)

    @inlined
    def move_row(state: State, row: int, vectors: int, counted: bool) -> None:
        live = state.live * size
        finished = start_of(state.spare) + live
        # A run's finished lanes are its last. Going backwards, the next run writes over its live ones.
        for vector in range(vectors - 1 if counted else -1, -1, -1):
            each(move_run, BACKWARDS, state, row, vector, finished, True)
        for vector in range(vectors):
            each(move_run, FORWARDS, state, row, vector, row, False)
        if counted:
            copy_bytes(row + live, finished, vectors * WIDEST_VECTOR * size - live)

    return move_row
