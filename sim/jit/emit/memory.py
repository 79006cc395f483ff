"""The code of `sim.jit.memory`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils


def call_at(typing: Any, address: Any, *rest: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        pointers = [
            builder.inttoptr(value, cgutils.voidptr_t)
            if isinstance(kind, types.Integer)
            else builder.bitcast(value, cgutils.voidptr_t)
            for kind, value in zip(rest, values[1:], strict=True)
        ]
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] * len(pointers))
        builder.call(builder.inttoptr(values[0], shape.as_pointer()), pointers)
        return context.get_dummy_value()

    return types.none, emit


def numbers_at(typing: Any, address: Any, kind: Any) -> Any:
    pointer = types.CPointer(kind.dtype)
    return pointer, lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(pointer)
    )


def start_of_struct(typing: Any, struct: Any) -> Any:
    return types.intp, lambda context, builder, _, values: builder.ptrtoint(values[0], cgutils.intp_t)


def copy_bytes(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        target, source = (builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2])
        cgutils.raw_memcpy(builder, target, source, values[2], 1)
        return context.get_dummy_value()

    return types.none, emit
