"""Raw memory, for compiled code that treats a table's rows alike."""

from typing import Any

from numba import types
from numba.core import cgutils

from sim.engine.table import Table
from sim.engine.values import CompiledOnly, emitted_by


def _emit_address(typing: Any, table: Any) -> Any:
    return types.intp, lambda context, builder, _, values: builder.ptrtoint(values[0], cgutils.intp_t)


@emitted_by(_emit_address)
def table_address(table: Table) -> int:
    raise CompiledOnly


def _emit_copy(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2])
        cgutils.raw_memcpy(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none, emit


@emitted_by(_emit_copy)
def copy_bytes(target: int, source: int, size: int) -> None:
    raise CompiledOnly
