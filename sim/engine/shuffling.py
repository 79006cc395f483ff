"""Compacts rows with the shuffle of 16 bytes that every processor with vectors has."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from sim.engine.lanes import WIDEST_VECTOR, emit_chosen, numbers_at, start_of
from sim.engine.memory import copy_bytes
from sim.engine.table import Table
from sim.engine.values import CompiledOnly, count_bits, emitted_by, inlined, signed

LIVE_SHARE = 0.35  # at which compacting pays
RUN = 16  # lanes that are shuffled together
RUNS_A_VECTOR = WIDEST_VECTOR // RUN
# For each byte, the numbers of its set bits, each in a byte of its own.
_SET_BITS = np.array(
    [int.from_bytes(bytes(bit for bit in range(8) if eight >> bit & 1), "little") for eight in range(256)]
)
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)


def _reordered(builder: Any, items: Any, order: Any) -> Any:
    """Written item by item, which LLVM turns into one instruction."""
    result = items
    for place in map(_INDEX, range(RUN)):
        item = builder.extract_element(items, builder.extract_element(order, place))
        result = builder.insert_element(result, item, place)
    return result


def _reordered_bytes(builder: Any, items: Any, order: Any) -> Any:
    """Wider items are taken apart into their even and odd bytes, and put together again."""
    count = items.type.count
    if count == RUN:
        return _reordered(builder, items, order)
    halves = (emit_chosen(builder, items, items, list(range(first, count, 2))) for first in (0, 1))
    even, odd = (_reordered_bytes(builder, half, order) for half in halves)
    return emit_chosen(builder, even, odd, [place // 2 + place % 2 * count // 2 for place in range(count)])


def _emit_shuffle(typing: Any, size: Any, *addresses: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        run = ir.VectorType(_BYTE, RUN * size.literal_value).as_pointer()
        order = builder.load(builder.inttoptr(values[1], ir.VectorType(_BYTE, RUN).as_pointer()), align=1)
        source, target = (builder.inttoptr(value, run) for value in values[2:])
        builder.store(_reordered_bytes(builder, builder.load(source, align=1), order), target, align=1)
        return context.get_dummy_value()

    return types.none, emit


@emitted_by(_emit_shuffle)
def _shuffle(size: int, order: int, source: int, target: int) -> None:
    """Write a run of items at `target`, in the order given."""
    raise CompiledOnly


@inlined
def _list_lanes(address: int, chosen: int) -> int:
    """Write the numbers of a run's `chosen` lanes, then junk. Returns the address after the numbers."""
    for half in range(2):
        eight = chosen >> 8 * half & 0xFF
        numbers_at(address, np.int64)[0] = _SET_BITS[eight] + half * 0x0808_0808_0808_0808
        address += count_bits(eight)
    return address


@inlined
def plan(table: Table, vectors: int) -> None:
    """For each run, an order with its live lanes first, and how many are live in the runs before."""
    table.live_before[0], by_run = 0, numbers_at(start_of(table.live_lanes), np.uint16)
    for run in range(vectors * RUNS_A_VECTOR):
        order, live = start_of(table.order) + run * RUN, signed(by_run[run])
        finished = _list_lanes(order, live)
        _list_lanes(finished, ~live)
        table.live_before[run + 1] = table.live_before[run] + finished - order


def mover(size: int) -> Any:
    """The function that carries out the plan in a row with items of `size` bytes."""

    @inlined
    def move_row(table: Table, row: int, vectors: int, counted: bool) -> None:
        runs, order, spare = vectors * RUNS_A_VECTOR, start_of(table.order), start_of(table.spare)
        # A run's finished lanes are its last. Going backwards, the next run writes over its live ones.
        for run in range(runs - 1 if counted else -1, -1, -1):
            place = run * RUN + table.live - table.live_before[run + 1]
            _shuffle(size, order + run * RUN, row + run * RUN * size, spare + place * size)
        for run in range(runs):
            _shuffle(size, order + run * RUN, row + run * RUN * size, row + table.live_before[run] * size)
        if counted:
            copy_bytes(row + table.live * size, spare + table.live * size, (runs * RUN - table.live) * size)

    return move_row
