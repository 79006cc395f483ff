"""Small integers and tuples for code that runs both as plain Python and inside a vector loop.

numba widens every sum to 64 bits, which leaves 8 lanes in a vector that could hold 64. These helpers keep
values narrow and code free of branches. Each has a plain body, and beside it the code that numba emits.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")

# Reference counts and checks for division by zero would each put a branch in the loop.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class CompiledOnly(TypeError):
    """Plain Python called a function of pointers, which only compiled code has."""


def inlined(function: Function) -> Function:
    """Let compiled code call `function`, as part of the caller's loop. It stays a plain function too."""
    register_jitable(forceinline=True, **OPTIONS)(function)
    return function


def spliced(function: Function) -> Function:
    """As `inlined`, for a function that makes several stores depend on a boolean argument.

    numba unpacks such an argument with a branch, and LLVM would move the stores into it. Without AVX-512 they
    would then go lane by lane. Splicing the body into the caller leaves no argument to unpack.
    """
    register_jitable(inline="always", **OPTIONS)(function)
    return function


def compiled(function: Function) -> Function:
    """Let compiled code call `function`, which has loops of its own. It stays a plain function too."""
    register_jitable(**OPTIONS)(function)
    return function


def emitted_by(emitter: Callable[..., Any]) -> Callable[[Function], Function]:
    """Make numba compile calls of a plain function with `emitter`.

    `emitter(typing context, *argument types)` returns the result's type and a function of (context,
    builder, argument types, argument values) that emits the code. Unlike an overload this compiles no
    function of its own, which would cost a twentieth of a second for every combination of types.
    """

    def register(function: Function) -> Function:
        class Template(AbstractTemplate):  # type: ignore[misc]
            key = function
            prefer_literal = True

            def generic(self, kinds: Any, keywords: Any) -> Any:
                return signature(emitter(self.context, *kinds)[0], *kinds)

        def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
            return emitter(context.typing_context, *called.args)[1](context, builder, called.args, values)

        infer_global(function, types.Function(Template))
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return function

    return register


def _cast_to(kind: Any) -> Callable[..., Any]:
    def emitter(typing: Any, source: Any) -> Any:
        return kind, lambda context, builder, kinds, values: context.cast(builder, values[0], source, kind)

    return emitter


@emitted_by(_cast_to(types.int8))
def byte(value: float) -> int:
    """A value from -128 to 127."""
    return (int(value) + 0x80 & 0xFF) - 0x80


@emitted_by(_cast_to(types.uint8))
def bits(value: int) -> int:
    """A value from 0 to 255."""
    return int(value) & 0xFF


@emitted_by(_cast_to(types.int16))
def short(value: float) -> int:
    """A signed value of 16 bits."""
    return (int(value) + 0x8000 & 0xFFFF) - 0x8000


@emitted_by(_cast_to(types.uint32))
def word(value: int) -> int:
    """The low 32 bits."""
    return int(value) & 0xFFFF_FFFF


@emitted_by(_cast_to(types.uint64))
def wide(value: int) -> int:
    """The low 64 bits."""
    return int(value) & 0xFFFF_FFFF_FFFF_FFFF


@emitted_by(_cast_to(types.int64))
def signed(value: int) -> int:
    """A signed value of 64 bits. numba makes a float of a sum of signed and unsigned ones."""
    return int(value)


@emitted_by(_cast_to(types.float32))
def single(value: float) -> float:
    """A 32-bit float. The plain form does not round, so keep to values that 32 bits hold exactly."""
    return float(value)


def _emit_count_bits(typing: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        return builder.ctpop(context.cast(builder, values[0], kind, types.uint8))

    return types.int8, emit


@emitted_by(_emit_count_bits)
def count_bits(value: int) -> int:
    """How many of the low eight bits are set."""
    return (value & 0xFF).bit_count()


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


def _emit_pick(typing: Any, test: Any, *choices: Any) -> Any:
    common = _narrowest(typing, *choices)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        targets = (types.boolean, common, common)
        return builder.select(*map(context.cast, [builder] * 3, values, kinds, targets))

    return common, emit


@emitted_by(_emit_pick)
def pick(test: bool, if_so: Value, if_not: Value) -> Value:
    """`if_so if test else if_not`, with both worked out beforehand so that there is no branch."""
    return if_so if test else if_not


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


@emitted_by(_folding(_add))
def total(values: Sequence[int]) -> int:
    """The sum of a tuple, in the type of its items: make them `short` if a byte cannot hold it."""
    return sum(values)


@emitted_by(_folding(_keep("<")))
def least(values: Sequence[int]) -> int:
    """The smallest item of a tuple."""
    return min(values)


@emitted_by(_folding(_keep(">")))
def most(values: Sequence[int]) -> int:
    """The largest item of a tuple."""
    return max(values)


def _emit_position(typing: Any, items: Any, wanted: Any) -> Any:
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


@emitted_by(_emit_position)
def position(values: Sequence[int], wanted: int) -> int:
    """Where `wanted` first is in a tuple of integers; the last position if it is nowhere."""
    return values.index(wanted) if wanted in values else len(values) - 1


def _emit_item(typing: Any, items: Any, index: Any) -> Any:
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


@emitted_by(_emit_item)
def item(values: Sequence[Value], index: int) -> Value:
    """`values[index]` where each lane has its own index; the first item if the index is out of range."""
    return values[index if 0 <= index < len(values) else 0]


def emit_call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
    """Emit a call of a function that was passed as an argument."""
    called = context.typing_context.resolve_function_type(function, tuple(kinds), {})
    arguments = list(map(context.cast, [builder] * len(kinds), values, kinds, called.args))
    return context.get_function(function, called)(builder, arguments)


def result_type(typing: Any, function: Any, *kinds: Any) -> Any:
    """The type that a function returns for arguments of these types."""
    return typing.resolve_function_type(function, tuple(map(types.unliteral, kinds)), {}).return_type


def _emit_each(typing: Any, function: Any, items: Any, *rest: Any) -> Any:
    results = types.BaseTuple.from_types([result_type(typing, function, kind, *rest) for kind in items])

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        made = []
        for index, kind in enumerate(items):
            given = [types.unliteral(one) for one in (kind, *rest)]
            arguments = [builder.extract_value(values[1], index), *values[2:]]
            made.append(emit_call(context, builder, function, given, arguments))
        return context.make_tuple(builder, results, made)

    return results, emit


@emitted_by(_emit_each)
def each(function: Callable[..., Value], items: Sequence[Any], *rest: Any) -> tuple[Value, ...]:
    """`function(item, *rest)` for each item of a tuple. Unlike a loop it is always unrolled."""
    return tuple([function(one, *rest) for one in items])


def emit_indices(count: int) -> Any:
    """The type and code of the constant tuple (0, 1, ... count - 1)."""
    kind = types.UniTuple(types.intp, count)
    return kind, lambda context, builder, *_: context.get_constant_generic(builder, kind, tuple(range(count)))


@emitted_by(lambda typing, items: emit_indices(len(items)))
def indices(values: Sequence[Any]) -> tuple[int, ...]:
    """0, 1, ... for the items of a tuple."""
    return tuple(range(len(values)))
