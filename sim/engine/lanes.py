"""The loop over the lanes of a block, emitted so that LLVM turns it into vector instructions."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, codegen, config
from numpy.typing import NDArray

from sim.engine.values import CompiledOnly, emit_call, emitted_by, inlined, result_type, signed

LANES = 2048
WIDEST_VECTOR = 64
# Loops run on to a whole vector. The padding also keeps rows from sharing the same lines of the cache.
ROW = LANES + WIDEST_VECTOR
LOOP_NAME = "lanes."  # marks these loops in compiled code, so that the benchmark can find their widths


@cache
def processor_features() -> frozenset[str]:
    """The instruction sets that numba compiles for."""
    listed = config.CPU_FEATURES if config.CPU_FEATURES is not None else codegen.get_host_cpu_features()
    return frozenset(name[1:] for name in listed.split(",") if name.startswith("+"))


def vector_lanes() -> int:
    """How many bytes one vector register holds."""
    features = processor_features()
    return 64 if "avx512bw" in features else 32 if "avx2" in features else 16


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Bytes that start where a vector does, so that no load straddles two lines of the cache."""
    memory = np.zeros(size + WIDEST_VECTOR, np.uint8)
    return memory[-memory.ctypes.data % WIDEST_VECTOR :][:size]


def emit_chosen(builder: Any, one: Any, other: Any, places: list[int]) -> Any:
    """Emit a vector of the items at these places of two vectors laid end to end."""
    return builder.shuffle_vector(one, other, ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places))


class _Distinct(ir.MDValue):  # type: ignore[misc]
    """A metadata node that is never merged with an equal one, which llvmlite has no call for."""

    def descr(self, text: list[str]) -> None:
        text.append("distinct ")
        super().descr(text)

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def _declare_independent(builder: Any, blocks: list[Any], latch: Any, name: str) -> None:
    """Tell LLVM that no lane touches another's bytes, and to fill whole vectors with the narrowest values."""
    module = builder.module
    group = _Distinct(module, [], name=str(len(module.metadata)))
    for block in blocks:
        for instruction in block.instructions:
            if isinstance(instruction, ir.CallInstr | ir.LoadInstr | ir.StoreInstr):
                instruction.set_metadata("llvm.access.group", group)
    hints = [
        module.add_metadata(["llvm.loop.parallel_accesses", group]),
        module.add_metadata(["llvm.loop.vectorize.width", ir.IntType(32)(vector_lanes())]),
        module.add_metadata(["llvm.loop.interleave.count", ir.IntType(32)(1)]),
        module.add_metadata(["llvm.loop.unroll.disable"]),
        module.add_metadata([f"{LOOP_NAME}{name}"]),
    ]
    loop = _Distinct(module, [], name=str(len(module.metadata)))
    loop.operands = (loop, *hints)
    latch.set_metadata("llvm.loop", loop)


def _emit_each_lane(typing: Any, function: Any, count: Any, *rest: Any) -> Any:
    counts = result_type(typing, function, *rest, types.intp) == types.boolean

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        index = context.get_value_type(types.intp)
        lanes = builder.add(context.cast(builder, values[1], count, types.intp), index(WIDEST_VECTOR - 1))
        lanes = builder.and_(lanes, index(-WIDEST_VECTOR))
        found = cgutils.alloca_once_value(builder, ir.IntType(16)(0))
        before = set(builder.function.blocks)
        with cgutils.for_range(builder, lanes) as loop:
            given = [*map(types.unliteral, rest), types.intp]
            result = emit_call(context, builder, function, given, [*values[2:], loop.index])
            if counts:
                builder.store(builder.add(builder.load(found), builder.zext(result, ir.IntType(16))), found)
            last = builder.block
        added = [block for block in builder.function.blocks if block not in before]
        _declare_independent(builder, added, last.terminator, function.typing_key.__name__)
        return builder.zext(builder.load(found), index)

    return types.intp, emit


@emitted_by(_emit_each_lane)
def each_lane(function: Callable[..., bool | None], count: int, *rest: Any) -> int:
    """Call `function(*rest, lane)` for the first `count` lanes; return how many calls gave True.

    Compiled, it runs on to the end of a vector, so `function` must leave finished lanes as they are.
    """
    return sum(bool(function(*rest, lane)) for lane in range(count))


def _leaves(builder: Any, kind: Any, value: Any) -> list[tuple[Any, Any]]:
    if not isinstance(kind, types.BaseTuple):
        return [(kind, value)]
    parts = [_leaves(builder, part, builder.extract_value(value, index)) for index, part in enumerate(kind)]
    return [leaf for part in parts for leaf in part]


def _emit_write_column(typing: Any, rows: Any, lane: Any, nested: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        for row, (kind, value) in enumerate(_leaves(builder, nested, values[2])):
            place = builder.gep(values[0], [builder.add(values[1], values[1].type(row * ROW))])
            builder.store(context.cast(builder, value, kind, rows.dtype), place)
        return context.get_dummy_value()

    return types.none, emit


@emitted_by(_emit_write_column)
def write_column(rows: Any, lane: int, nested: tuple[Any, ...]) -> None:
    """Store the numbers of a nested tuple at `lane` of successive rows. `rows` points to the first row."""
    raise CompiledOnly


def _emit_call_at(typing: Any, address: Any, *rest: Any) -> Any:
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


@emitted_by(_emit_call_at)
def call_at(address: int, *rest: Any) -> None:
    """Call the kernel at `address`, so that one compiled driver serves every game and strategy."""
    raise CompiledOnly


@inlined
def start_of(array: Any) -> int:
    """The address of an array's first item."""
    return signed(array.ctypes.data)


def _emit_numbers_at(typing: Any, address: Any, kind: Any) -> Any:
    pointer = types.CPointer(kind.dtype)
    return pointer, lambda context, builder, _, values: builder.inttoptr(
        values[0], context.get_value_type(pointer)
    )


@emitted_by(_emit_numbers_at)
def numbers_at(address: int, kind: Any) -> Any:
    """A pointer to numbers of a numpy type, such as `np.int64`."""
    raise CompiledOnly
