"""The code of `sim.jit.arithmetic`."""

from typing import Any

from numba import types


def product(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        return builder.mul(*map(context.cast, [builder] * 2, values, kinds, [types.int16] * 2))

    return types.int16, emit


def zipped(typing: Any, *rows: Any) -> Any:
    columns = [types.BaseTuple.from_types(kinds) for kinds in zip(*rows, strict=True)]
    result = types.BaseTuple.from_types(columns)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        made = [
            context.make_tuple(builder, column, [builder.extract_value(row, index) for row in values])
            for index, column in enumerate(columns)
        ]
        return context.make_tuple(builder, result, made)

    return result, emit


def cell_at(typing: Any, *kinds: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        row, length, column = map(context.cast, [builder] * 3, values, kinds, [types.int32] * 3)
        return builder.add(builder.mul(row, length), column)

    return types.int32, emit
