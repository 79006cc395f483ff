"""The code of `sim.jit.users`."""

from typing import Any

from numba import TypingError, types
from numba.core import cgutils


def attempt(typing: Any, function: Any, view: Any, arguments: Any, bound: Any) -> Any:
    called = typing.resolve_function_type(function, (view, *arguments), {})
    returned = types.unliteral(called.return_type)
    if not isinstance(returned, types.Integer):
        name = function.dispatcher.py_func.__name__
        raise TypingError(f"{name} must return a move on every path, but it can return {returned}.")

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        built = function.dispatcher.overloads[called.args]
        context.add_linking_libs([built.library])
        given = [values[1], *cgutils.unpack_tuple(builder, values[2], len(arguments))]
        status, move = context.call_internal_no_propagate(builder, built.fndesc, called, given)
        move = context.cast(builder, move, called.return_type, returned)
        in_range = builder.and_(
            status.is_ok, builder.icmp_unsigned("<", move, context.cast(builder, values[3], bound, returned))
        )
        narrow = context.cast(builder, move, returned, types.int8)
        return builder.select(in_range, narrow, narrow.type(-1))

    return types.int8, emit
