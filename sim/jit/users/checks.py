"""Makes a user's machine code give up at any step where it might differ from their Python."""

import math
import operator
from functools import cached_property
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir

from sim.jit.users.operators import OPERATORS, CheckedOperators, is_number, is_truth

DEEPEST = 100  # calls of a helper from within itself
_STACKS = 1024
_TAKE_INFINITY = {float, bool, print, math.isinf, math.isfinite, math.isnan}
_BY_EXACT_TYPE = {type, hash, str, repr, math.copysign, math.atan2}
_IN_NUMBAS_OWN_ORDER = {np.argsort, np.argpartition, np.partition, "array.argsort", "set.pop"}
_whole = llvm.IntType(64)


def _near_a_tie(value: float, digits: int) -> bool:
    """numba rounds the product, where Python rounds the exact value."""
    scaled = abs(value) * 10.0**digits
    return not (0 <= digits <= 9 and scaled < 1e9 and abs(scaled % 1 - 0.5) > 1e-6)


def _has_power(tree: Any) -> bool:
    """Whether an expression over arrays, which numba keeps as nested pairs, has one that may be negative."""
    if not isinstance(tree, tuple):
        return False
    function, parts = tree
    is_power = function in (operator.pow, np.power) and not isinstance(parts[1], ir.Const)
    return is_power or any(map(_has_power, parts))


class CheckedLower(CheckedOperators):
    @cached_property
    def _handlers(self) -> set[Any]:
        return set()

    def pre_block(self, block: Any) -> None:
        """An `except` would catch the checks too, so Python runs it."""
        self._give_up_if(self.builder.block in self._handlers)
        super().pre_block(block)
        if trying := getattr(self.builder, "_in_try_block", None):
            self._handlers.add(trying["target"])

    def lower_inst(self, step: Any) -> None:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            self._check_stored(self._kind(step.target), step.value)
        elif isinstance(step, ir.Assign) and isinstance(step.value, ir.Var):
            self._keep_truths_apart([step.value], self._kind(step.target))
        elif isinstance(step, ir.Assign) and isinstance(step.value, ir.Global):
            self._give_up_if(step.value.value is isinstance)  # whose call numba has already replaced
        super().lower_inst(step)

    def _check_stored(self, container: Any, value: Any) -> None:
        """numba converts it to the type of the other items, even in a list."""
        item = container.value_type if isinstance(container, types.DictType) else container.dtype
        if isinstance(container, types.Array):
            self._check_each([value], of_numpy=True, finite=not isinstance(item, types.Float))
        else:
            kind = self._kind(value)
            cut_off = isinstance(kind, types.Float) and isinstance(item, types.Integer)
            self._give_up_if(cut_off or (is_number(kind) and is_truth(item)))

    def _keep_truths_apart(self, variables: list[Any], result: Any) -> None:
        """numba makes 1 of True where it meets a number. That would pass for a move."""
        self._give_up_if(is_number(result) and any(is_truth(self._kind(one)) for one in variables))

    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op in ("binop", "inplace_binop"):
            function = expression.fn if expression.op == "binop" else expression.immutable_fn
            return self._applied(function, [expression.lhs, expression.rhs], result, expression)
        if expression.op == "unary":
            return self._applied(expression.fn, [expression.value], result, expression)
        if expression.op == "call":
            return self._called(result, expression)
        if expression.op == "cast":
            self._keep_truths_apart([expression.value], result)
        elif expression.op == "getiter":
            self._give_up_if(isinstance(self._kind(expression.value), types.Set))
        elif expression.op == "arrayexpr":
            whole = isinstance(result.dtype, types.Integer)
            self._give_up_if(self._numpy.short or (whole and _has_power(expression.expr)))
        return super().lower_expr(result, expression)

    def _called(self, result: Any, call: Any) -> Any:
        called, given = self._kind(call.func), [*call.args, *dict(call.kws).values()]
        if isinstance(called, types.Dispatcher):  # numba lets an argument after a star go by position
            code = called.dispatcher.py_func.__code__
            self._give_up_if(code.co_kwonlyargcount > 0 and len(call.args) > code.co_argcount)
        if not isinstance(called, types.Function | types.BoundFunction | types.NumberClass):
            return super().lower_expr(result, call)
        converts = isinstance(called, types.NumberClass)
        function = called.instance_type if converts else called.typing_key
        self._give_up_if(self._is_never_sure(function, result, call))
        if function is round and len(given) == 2:
            shape = types.boolean(types.float64, types.int64)
            values = list(map(self._as, shape.args, given))
            self._give_up_if(self.context.compile_internal(self.builder, _near_a_tie, shape, values))
        elif function in (min, max):
            self._keep_truths_apart(given, result)
        if function in OPERATORS and not call.vararg:
            return self._applied(function, given, result, call)
        if function in _TAKE_INFINITY:
            return super().lower_expr(result, call)
        self._check_each(given, of_numpy=converts, finite=True)
        value = super().lower_expr(result, call)
        self._check(result, value, finite=True)
        return value

    def _is_never_sure(self, function: Any, result: Any, call: Any) -> bool:
        of_a_set = any(isinstance(self._kind(variable), types.Set) for variable in call.args)
        by_order = "key" in dict(call.kws) or (of_a_set and function not in (len, sorted, min, max))
        rounds = self._numpy.short_floats and isinstance(result, types.Float)
        short = (
            self._numpy.short and self._numpy.among([call.func]) and (rounds or type(function) is np.ufunc)
        )
        return function in _BY_EXACT_TYPE | _IN_NUMBAS_OWN_ORDER or by_order or short

    def _lower_call_RecursiveCall(self, *call: Any) -> Any:
        """Machine code would go deeper until it crashed. Each thread counts in the place for its stack."""
        builder = self.builder
        depths = cgutils.add_global_variable(self.module, llvm.ArrayType(_whole, _STACKS), "depths")
        depths.linkage, depths.initializer = "internal", depths.value_type(None)
        megabyte = builder.lshr(builder.ptrtoint(cgutils.alloca_once(builder, _whole), _whole), _whole(20))
        depth = builder.gep(depths, [_whole(0), builder.urem(megabyte, _whole(_STACKS))])
        self._give_up_if(
            builder.icmp_signed(">", builder.load_atomic(depth, "monotonic", 8), _whole(DEEPEST))
        )
        builder.atomic_rmw("add", depth, _whole(1), "monotonic")
        calling = builder.block
        value = super()._lower_call_RecursiveCall(*call)
        with builder.goto_block(calling):  # before the branch that passes an exception on
            builder.atomic_rmw("sub", depth, _whole(1), "monotonic")
        return value
