"""Moves the rounds that are not over to the front of a table, so that later turns loop over fewer lanes.

Finished rounds stay in the table, behind them and in order, so the lanes that were never dealt stay last.
"""

from typing import Any

from llvmlite import ir
from numba import types

from sim.engine import packing, shuffling
from sim.engine.lanes import WIDEST_VECTOR, processor_features, start_of
from sim.engine.memory import copy_bytes, table_address
from sim.engine.table import COUNTED, ITEM_SIZE, OFFSET, SEAT, Table
from sim.engine.values import CompiledOnly, compiled, emitted_by, inlined
from sim.moves import OVER

_METHOD = packing if "avx512vbmi2" in processor_features() else shuffling
LIVE_SHARE, _plan = _METHOD.LIVE_SHARE, _METHOD.plan
_move_bytes, _move_shorts, _move_words = map(_METHOD.mover, (1, 2, 4))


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


@compiled
def _compact(table: Table) -> None:
    vectors = (table.width + WIDEST_VECTOR - 1) // WIDEST_VECTOR
    for vector in range(vectors):
        table.live_lanes[vector] = _live_bits(start_of(table.phase) + vector * WIDEST_VECTOR)
    _plan(table, vectors)
    for index in range(table.carried_rows):
        row, size = table_address(table) + table.row_places[index, OFFSET], table.row_places[index, ITEM_SIZE]
        if table.row_places[index, SEAT] >= table.players:
            continue
        counted = table.row_places[index, COUNTED] != 0
        if size == 1:
            _move_bytes(table, row, vectors, counted)
        elif size == 2:
            _move_shorts(table, row, vectors, counted)
        else:
            _move_words(table, row, vectors, counted)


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
            copy_bytes(table_address(target) + offset, table_address(source) + offset, lanes * size)
    target.count, target.width, target.live = source.count, source.width, source.live
    target.seat, target.turn = source.seat, source.turn
    target.decision, target.flips_left = source.decision, source.flips_left
