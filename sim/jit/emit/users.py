"""The code of `sim.jit.users`."""

from functools import partial
from typing import Any

from numba import TypingError, types
from numba.core import cgutils


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types(list(map(_widened, kind)), getattr(kind, "instance_class", None))
    if isinstance(kind, types.Boolean):
        return types.boolean
    return types.float64 if isinstance(kind, types.Float) else types.int64


def _widen(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if not isinstance(kind, types.BaseTuple):
        return context.cast(builder, value, kind, _widened(kind))
    parts = [_widen(context, builder, one, builder.extract_value(value, at)) for at, one in enumerate(kind)]
    return context.make_tuple(builder, _widened(kind), parts)


def attempt(typing: Any, function: Any, view: Any, arguments: Any, bound: Any) -> Any:
    called = typing.resolve_function_type(function, tuple(map(_widened, (view, *arguments))), {})
    returned = types.unliteral(called.return_type)
    if not isinstance(returned, types.Integer):
        name = function.dispatcher.py_func.__name__
        raise TypingError(f"{name} must return a move on every path, but it can return {returned}.")

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        built = function.dispatcher.overloads[called.args]
        context.add_linking_libs([built.library])
        wide_view, wide_arguments = map(partial(_widen, context, builder), (view, arguments), values[1:3])
        given = [wide_view, *cgutils.unpack_tuple(builder, wide_arguments, len(arguments))]
        status, move = context.call_internal_no_propagate(builder, built.fndesc, called, given)
        move = context.cast(builder, move, called.return_type, returned)
        in_range = builder.and_(
            status.is_ok, builder.icmp_unsigned("<", move, context.cast(builder, values[3], bound, returned))
        )
        narrow = context.cast(builder, move, returned, types.int8)
        return builder.select(in_range, narrow, narrow.type(-1))

    return types.int8, emit
