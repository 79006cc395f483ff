"""The code of `sim.jit.values`."""

from collections.abc import Callable
from typing import Any

from numba import types


def _cast_to(kind: Any) -> Callable[..., Any]:
    def emitter(typing: Any, source: Any) -> Any:
        return kind, lambda context, builder, kinds, values: context.cast(builder, values[0], source, kind)

    return emitter


def count_bits(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        return builder.ctpop(context.cast(builder, values[0], kind, types.uint8))

    return types.int8, emit


def _narrowest(typing: Any, *kinds: Any) -> Any:
    """The common type of some values, where a constant counts as the narrowest type that holds it."""
    narrowed = []
    for kind in kinds:
        if isinstance(kind, types.IntegerLiteral):
            sizes = (types.int8, types.int16, types.int32, types.int64)
            fits = [size for size in (*kinds, *sizes) if type(size) is types.Integer]
            narrowed.append(next(size for size in fits if size.minval <= kind.literal_value <= size.maxval))
        else:
            narrowed.append(types.unliteral(kind))
    return typing.unify_types(*narrowed)


def pick(typing: Any, test: Any, *choices: Any) -> Any:
    common = _narrowest(typing, *choices)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        targets = (types.boolean, common, common)
        return builder.select(*map(context.cast, [builder] * 3, values, kinds, targets))

    return common, emit


def _folding(combine: Callable[[Any, Any, Any, Any], Any]) -> Callable[..., Any]:
    def emitter(typing: Any, items: Any) -> Any:
        common = _narrowest(typing, *items)
        common = types.int8 if common == types.boolean else common

        def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
            result, *rest = (
                context.cast(builder, builder.extract_value(values[0], index), kind, common)
                for index, kind in enumerate(items)
            )
            for value in rest:
                result = combine(builder, common, result, value)
            return result

        return common, emit

    return emitter


def _add(builder: Any, kind: Any, one: Any, other: Any) -> Any:
    return builder.fadd(one, other) if isinstance(kind, types.Float) else builder.add(one, other)


def _keep(comparison: str) -> Callable[[Any, Any, Any, Any], Any]:
    def combine(builder: Any, kind: Any, one: Any, other: Any) -> Any:
        if isinstance(kind, types.Float):
            compare = builder.fcmp_ordered
        else:
            compare = builder.icmp_signed if kind.signed else builder.icmp_unsigned
        return builder.select(compare(comparison, other, one), other, one)

    return combine


def _of_several(fold: Callable[..., Any]) -> Callable[..., Any]:
    def emitter(typing: Any, *kinds: Any) -> Any:
        items = types.Tuple(list(map(types.unliteral, kinds)))
        result, emit = fold(typing, items)
        return result, lambda context, builder, kinds, values: emit(
            context, builder, [items], [context.make_tuple(builder, items, values)]
        )

    return emitter


def position(typing: Any, items: Any, wanted: Any) -> Any:
    common = _narrowest(typing, *items, wanted)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        target = context.cast(builder, values[1], wanted, common)
        result = context.get_constant(types.int8, len(items) - 1)
        for index in reversed(range(len(items) - 1)):
            item = context.cast(builder, builder.extract_value(values[0], index), items[index], common)
            found = builder.icmp_signed("==", item, target)
            result = builder.select(found, context.get_constant(types.int8, index), result)
        return result

    return types.int8, emit


def item(typing: Any, items: Any, index: Any) -> Any:
    common = _narrowest(typing, *items)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        result, *rest = (
            context.cast(builder, builder.extract_value(values[0], place), kind, common)
            for place, kind in enumerate(items)
        )
        for place, value in enumerate(rest, start=1):
            result = builder.select(
                builder.icmp_signed("==", values[1], values[1].type(place)), value, result
            )
        return result

    return common, emit


def emit_call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
    """Emit a call of a function that was passed as an argument."""
    called = context.typing_context.resolve_function_type(function, tuple(kinds), {})
    arguments = list(map(context.cast, [builder] * len(kinds), values, kinds, called.args))
    return context.get_function(function, called)(builder, arguments)


def result_type(typing: Any, function: Any, *kinds: Any) -> Any:
    """The type that a function returns for arguments of these types."""
    return typing.resolve_function_type(function, tuple(map(types.unliteral, kinds)), {}).return_type


def each(typing: Any, function: Any, items: Any, *rest: Any) -> Any:
    results = types.BaseTuple.from_types([result_type(typing, function, kind, *rest) for kind in items])

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        made = []
        for index, kind in enumerate(items):
            given = [types.unliteral(one) for one in (kind, *rest)]
            arguments = [builder.extract_value(values[1], index), *values[2:]]
            made.append(emit_call(context, builder, function, given, arguments))
        return context.make_tuple(builder, results, made)

    return results, emit


def indices(typing: Any, items: Any) -> Any:
    count = items.shape[0] if isinstance(items, types.NestedArray) else len(items)
    kind = types.UniTuple(types.intp, count)
    return kind, lambda context, builder, *_: context.get_constant_generic(builder, kind, tuple(range(count)))


byte, bits, short = _cast_to(types.int8), _cast_to(types.uint8), _cast_to(types.int16)
word, wide, signed = _cast_to(types.uint32), _cast_to(types.uint64), _cast_to(types.int64)
single = _cast_to(types.float32)
total, least, most = _folding(_add), _folding(_keep("<")), _folding(_keep(">"))
lesser, greater = _of_several(least), _of_several(most)
