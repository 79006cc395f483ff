"""Moves the rounds that are not over to the front of a table, so that later turns loop over fewer lanes.

Finished rounds stay in the table, behind them. No result depends on the order of the lanes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.engine.lanes import WIDEST_VECTOR, numbers_at, processor_features, start_of
from sim.engine.table import ITEM_SIZE, OFFSET, SEAT, Table
from sim.engine.values import CompiledOnly, compiled, emitted_by, inlined, wide
from sim.moves import OVER

# With an instruction that packs a vector, compacting costs about as much as a turn; without, far more.
PACKS = "avx512vbmi2" in processor_features()
LIVE_SHARE = 0.5 if PACKS else 0.25


def _emit_address(typing: Any, table: Any) -> Any:
    return types.intp, lambda context, builder, _, values: builder.ptrtoint(values[0], cgutils.intp_t)


@emitted_by(_emit_address)
def _address(table: Table) -> int:
    raise CompiledOnly


def _emit_copy(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2])
        cgutils.raw_memcpy(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none, emit


@emitted_by(_emit_copy)
def _copy(target: int, source: int, size: int) -> None:
    raise CompiledOnly


def _emit_live_bits(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), WIDEST_VECTOR)
        phases = builder.load(builder.inttoptr(values[0], vector.as_pointer()), align=1)
        live = builder.icmp_signed("!=", phases, ir.Constant(vector, [OVER] * WIDEST_VECTOR))
        return builder.bitcast(live, ir.IntType(WIDEST_VECTOR))

    return types.uint64, emit


@emitted_by(_emit_live_bits)
def _live_bits(phases: int) -> int:
    """A bit for each of 64 lanes that is not over."""
    raise CompiledOnly


def _emit_split(typing: Any, size: Any, *addresses: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        lanes, bits = WIDEST_VECTOR // size.literal_value, 8 * size.literal_value
        vector, flags = ir.VectorType(ir.IntType(bits), lanes), ir.VectorType(ir.IntType(1), lanes)
        source, front, back = (builder.inttoptr(value, vector.as_pointer()) for value in values[1:4])
        name, shape = f"llvm.experimental.vector.compress.v{lanes}i{bits}", [vector, flags, vector]
        pack = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, shape), name)
        items, live = builder.load(source, align=1), builder.trunc(values[4], ir.IntType(lanes))
        for target, chosen in ((front, live), (back, builder.not_(live))):
            builder.store(builder.call(pack, [items, builder.bitcast(chosen, flags), items]), target, align=1)
        count = builder.zext(builder.ctpop(live), cgutils.intp_t)
        return builder.mul(count, count.type(size.literal_value))

    return types.intp, emit


@emitted_by(_emit_split)
def _split(size: int, source: int, front: int, back: int, live: int) -> int:
    """Write a vector's live items at `front` and the others at `back`. Returns the bytes of live ones."""
    raise CompiledOnly


def _packer(size: int) -> Any:
    lanes = WIDEST_VECTOR // size

    @inlined
    def pack_row(table: Table, row: int, vectors: int) -> None:
        spare = start_of(table.spare)
        front, back = row, spare
        for vector in range(vectors):
            live = table.live_lanes[vector]
            for part in range(size):
                source = row + (vector * size + part) * WIDEST_VECTOR
                kept = _split(size, source, front, back, live >> wide(part * lanes))
                front, back = front + kept, back + WIDEST_VECTOR - kept
        _copy(front, spare, back - spare)

    return pack_row


_pack_bytes, _pack_shorts, _pack_words = _packer(1), _packer(2), _packer(4)


@compiled
def _compact_by_packing(table: Table) -> None:
    vectors = (table.width + WIDEST_VECTOR - 1) // WIDEST_VECTOR
    for vector in range(vectors):
        table.live_lanes[vector] = _live_bits(start_of(table.phase) + vector * WIDEST_VECTOR)
    for index in range(table.carried_rows):
        row, size = _address(table) + table.row_places[index, OFFSET], table.row_places[index, ITEM_SIZE]
        if table.row_places[index, SEAT] >= table.players:
            continue
        if size == 1:
            _pack_bytes(table, row, vectors)
        elif size == 2:
            _pack_shorts(table, row, vectors)
        else:
            _pack_words(table, row, vectors)


@inlined
def _swap_lanes(row: Any, finished: Any, live: Any, pairs: int) -> None:
    for pair in range(pairs):
        one, other = finished[pair], live[pair]
        row[one], row[other] = row[other], row[one]


@compiled
def _compact_by_swapping(table: Table) -> None:
    finished = numbers_at(start_of(table.spare), np.uint16)
    live = numbers_at(start_of(table.spare) + table.spare.nbytes // 2, np.uint16)
    pairs = others = 0
    for lane in range(table.live):
        finished[pairs] = lane
        pairs += table.phase[lane] == OVER
    for lane in range(table.live, table.width):
        live[others] = lane
        others += table.phase[lane] != OVER
    for index in range(table.carried_rows):
        row, size = _address(table) + table.row_places[index, OFFSET], table.row_places[index, ITEM_SIZE]
        if table.row_places[index, SEAT] >= table.players:
            continue
        if size == 1:
            _swap_lanes(numbers_at(row, np.uint8), finished, live, pairs)
        elif size == 2:
            _swap_lanes(numbers_at(row, np.uint16), finished, live, pairs)
        else:
            _swap_lanes(numbers_at(row, np.uint32), finished, live, pairs)


_compact = _compact_by_packing if PACKS else _compact_by_swapping


@inlined
def compact_if_sparse(table: Table) -> None:
    """Call between turns, when only the carried rows matter."""
    if table.width > WIDEST_VECTOR and table.live <= table.width * LIVE_SHARE:
        _compact(table)
        table.width = table.live


@compiled
def copy_deal(target: Table, source: Table) -> None:
    """Make `target` the same freshly dealt block as `source`, which costs less than dealing again."""
    lanes = (source.count + WIDEST_VECTOR - 1) // WIDEST_VECTOR * WIDEST_VECTOR
    for index in range(source.carried_rows):
        offset, size = source.row_places[index, OFFSET], source.row_places[index, ITEM_SIZE]
        if source.row_places[index, SEAT] < source.players:
            _copy(_address(target) + offset, _address(source) + offset, lanes * size)
    target.count, target.width, target.live = source.count, source.width, source.live
    target.seat, target.turn = source.seat, source.turn
    target.decision, target.flips_left = source.decision, source.flips_left
