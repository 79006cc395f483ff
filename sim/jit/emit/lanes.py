"""The code of `sim.jit.lanes`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit.emit.values import emit_call, result_type
from sim.jit.lanes import LOOP_NAME, ROW
from sim.jit.processor import vector_lanes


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


def each_lane(typing: Any, function: Any, count: Any, *rest: Any) -> Any:
    counts = result_type(typing, function, *rest, types.intp) == types.boolean

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        index = context.get_value_type(types.intp)
        lanes = builder.add(context.cast(builder, values[1], count, types.intp), index(vector_lanes() - 1))
        lanes = builder.and_(lanes, index(-vector_lanes()))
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


def _leaves(builder: Any, kind: Any, value: Any) -> list[tuple[Any, Any]]:
    if not isinstance(kind, types.BaseTuple):
        return [(kind, value)]
    parts = [_leaves(builder, part, builder.extract_value(value, index)) for index, part in enumerate(kind)]
    return [leaf for part in parts for leaf in part]


def write_column(typing: Any, rows: Any, lane: Any, nested: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        for row, (kind, value) in enumerate(_leaves(builder, nested, values[2])):
            place = builder.gep(values[0], [builder.add(values[1], values[1].type(row * ROW))])
            builder.store(context.cast(builder, value, kind, rows.dtype), place)
        return context.get_dummy_value()

    return types.none, emit
