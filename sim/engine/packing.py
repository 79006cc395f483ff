"""Compacts rows with AVX-512's instruction that packs the chosen items of a vector."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.engine.lanes import WIDEST_VECTOR, start_of
from sim.engine.memory import copy_bytes
from sim.engine.table import Table
from sim.engine.values import CompiledOnly, emitted_by, inlined, wide

LIVE_SHARE = 0.5  # at which compacting pays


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


@inlined
def plan(table: Table, vectors: int) -> None:
    """`live_lanes` is all that packing needs."""


def mover(size: int) -> Any:
    """The function that carries out the plan in a row with items of `size` bytes."""
    lanes = WIDEST_VECTOR // size

    @inlined
    def move_row(table: Table, row: int, vectors: int, counted: bool) -> None:
        spare = start_of(table.spare)
        front, back = row, spare
        for vector in range(vectors):
            live = table.live_lanes[vector]
            for part in range(size):
                source = row + (vector * size + part) * WIDEST_VECTOR
                kept = _split(size, source, front, back, live >> wide(part * lanes))
                front, back = front + kept, back + WIDEST_VECTOR - kept
        if counted:
            copy_bytes(front, spare, back - spare)

    return move_row
