"""Makes a user's machine code give up wherever it might differ from their Python, which then decides.

Whole numbers are kept below 2**53. There they cannot overflow, and it does not matter that numba makes floats
of some. LLVM drops a check wherever it can see that the values came from the view, and the others are
comparisons that stay in a vector loop.
"""

import math
import operator
from functools import cached_property, reduce
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower

from sim.jit.users.numpy_values import NumpyValues

EXACT = 2**53 - 1
DEEPEST = 100  # calls of a helper from within itself
_STACKS = 1024

_BITWISE = {operator.and_, operator.or_, operator.xor}
_POWERS = {operator.pow, pow, np.float_power}
_ARITHMETIC = _POWERS | {
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod),
    *(operator.lshift, operator.rshift, operator.neg, operator.pos, operator.invert, abs, sum, divmod),
}
_COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge, min, max}
_TAKE_INFINITY = {float, bool, print, math.isinf, math.isfinite, math.isnan}
# These depend on a value's exact type, or on an order that numba has its own way of choosing.
_NEVER_SURE = {isinstance, type, hash, str, repr, np.argsort, np.argpartition, np.partition}
_METHODS_NEVER_SURE = {"array.argsort", "set.pop"}
_IDENTITIES = {operator.is_, operator.is_not}

_YES, _NO = cgutils.true_bit, cgutils.false_bit
_whole, _real = llvm.IntType(64), llvm.DoubleType()


def require_set(is_set: bool) -> None:
    """Stands in a function's code before each use of a variable that may have no value."""
    if not is_set:
        raise UnboundLocalError


def _near_a_tie(value: float, digits: int) -> bool:
    """numba rounds the product, where Python rounds the exact value."""
    scaled = abs(value) * 10.0**digits
    return not (0 <= digits <= 9 and scaled < 1e9 and abs(scaled % 1 - 0.5) > 1e-6)


def _is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float)


def _is_truth(kind: Any) -> bool:
    return isinstance(kind, types.Boolean)


def _has_power(tree: Any) -> bool:
    """Whether an expression over arrays, which numba keeps as nested pairs, has one that may be negative."""
    if not isinstance(tree, tuple):
        return False
    function, parts = tree
    is_power = function in (operator.pow, np.power) and not isinstance(parts[1], ir.Const)
    return is_power or any(map(_has_power, parts))


class CheckedLower(Lower):  # type: ignore[misc]
    """numba's translation of a typed function to LLVM's code, with the checks."""

    @cached_property
    def _numpy(self) -> NumpyValues:
        return NumpyValues(self.func_ir, self.fndesc.typemap, self.metadata["numpy_kinds"])

    def _give_up_if(self, *conditions: Any) -> None:
        with self.builder.if_then(reduce(self.builder.or_, conditions, _NO)):
            self.call_conv.return_user_exc(self.builder, ArithmeticError)

    def _as(self, kind: Any, variable: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def _beyond(self, value: Any, low: int, high: int) -> Any:
        return self.builder.icmp_unsigned(">", self.builder.sub(value, _whole(low)), _whole(high - low))

    def _size(self, value: Any) -> Any:
        return self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_real]), [value])

    def _check(self, kind: Any, value: Any, *, of_numpy: bool = False, finite: bool = False) -> None:
        """Give up unless a number means the same in both. Infinity does, as it never was a whole number."""
        builder = self.builder
        if isinstance(kind, types.Integer):
            low, high = (self._numpy.low, self._numpy.high) if of_numpy else (-EXACT, EXACT)
            value = self.context.cast(builder, value, kind, types.int64)
            self._give_up_if(self._beyond(value, max(low, -EXACT * kind.signed), min(high, EXACT)))
        elif isinstance(kind, types.Float):
            size = self._size(self.context.cast(builder, value, kind, types.float64))
            allowed = _NO if finite else builder.fcmp_ordered("==", size, _real(math.inf))
            self._give_up_if(
                builder.and_(builder.fcmp_unordered(">", size, _real(EXACT)), builder.not_(allowed))
            )

    def _check_each(self, variables: list[Any], **how: bool) -> None:
        for variable in variables:
            self._check(self.typeof(variable.name), self.loadvar(variable.name), **how)

    def _keep_truths_apart(self, variables: list[Any], result: Any) -> None:
        """numba makes 1 of True where it meets a number. That would pass for a move."""
        if _is_number(result) and any(_is_truth(self.typeof(variable.name)) for variable in variables):
            self._give_up_if(_YES)

    @cached_property
    def _handlers(self) -> set[Any]:
        return set()

    def pre_block(self, block: Any) -> None:
        """An `except` would catch the checks too, so Python runs it."""
        if self.builder.block in self._handlers:
            self._give_up_if(_YES)
        super().pre_block(block)
        if trying := getattr(self.builder, "_in_try_block", None):
            self._handlers.add(trying["target"])

    def lower_assign(self, result: Any, step: Any) -> Any:
        if isinstance(step.value, ir.Var):
            self._keep_truths_apart([step.value], result)
        return super().lower_assign(result, step)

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
        elif expression.op == "getiter" and isinstance(self.typeof(expression.value.name), types.Set):
            self._give_up_if(_YES)
        elif expression.op == "arrayexpr":
            whole = isinstance(result.dtype, types.Integer)
            self._give_up_if(_YES if self._numpy.short or (whole and _has_power(expression.expr)) else _NO)
        return super().lower_expr(result, expression)

    def _called(self, result: Any, call: Any) -> Any:
        called, named = self.typeof(call.func.name), dict(call.kws)
        if not isinstance(called, types.Function | types.BoundFunction | types.NumberClass):
            return super().lower_expr(result, call)
        function = called.instance_type if isinstance(called, types.NumberClass) else called.typing_key
        given = [*call.args, *named.values()]
        kinds = [self.typeof(variable.name) for variable in given]
        in_no_order = function not in (len, sorted, min, max) and any(
            isinstance(one, types.Set) for one in kinds
        )
        if function in _NEVER_SURE or function in _METHODS_NEVER_SURE or "key" in named or in_no_order:
            self._give_up_if(_YES)
        elif function is round and len(given) == 2:
            shape = types.boolean(types.float64, types.int64)
            values = list(map(self._as, shape.args, given))
            self._give_up_if(self.context.compile_internal(self.builder, _near_a_tie, shape, values))
        elif function in (min, max):
            self._keep_truths_apart(given, result)
        if function in _ARITHMETIC | _COMPARISONS and not call.vararg:
            return self._applied(function, given, result, call)
        if function in _TAKE_INFINITY:
            return super().lower_expr(result, call)
        of_numpy = self._numpy.among([call.func])
        if of_numpy and self._numpy.short and not isinstance(called, types.NumberClass):
            rounds = self._numpy.short_floats and isinstance(result, types.Float)
            self._give_up_if(_YES if rounds or isinstance(function, np.ufunc) else _NO)
        self._check_each(given, of_numpy=isinstance(called, types.NumberClass), finite=True)
        value = super().lower_expr(result, call)
        self._check(result, value, finite=True)
        return value

    def _applied(self, function: Any, given: list[Any], result: Any, expression: Any) -> Any:
        """An operator, or a built-in function that acts like one."""
        kinds, of_numpy = [self.typeof(variable.name) for variable in given], self._numpy.among(given)
        numbers = all(_is_number(kind) or _is_truth(kind) for kind in kinds)
        if function in _IDENTITIES and numbers and (of_numpy or not all(map(_is_truth, kinds))):
            self._give_up_if(_YES)
        if function in _COMPARISONS and numbers and len(given) == 2:
            self._check_comparison(given, kinds, of_numpy)
        if function in _BITWISE and of_numpy:
            self._check_each(given, of_numpy=True)
        if function not in _ARITHMETIC:
            return super().lower_expr(result, expression)
        truths = all(map(_is_truth, kinds)) and (of_numpy or function is operator.invert)
        rounds = self._numpy.short_floats and not isinstance(result, types.Integer)
        whole = not any(isinstance(getattr(kind, "dtype", kind), types.Float) for kind in kinds)
        arrays = isinstance(result, types.Array) and (self._numpy.short or (whole and function in _POWERS))
        if truths or arrays or (of_numpy and rounds):
            self._give_up_if(_YES)
        self._check_each(given, of_numpy=of_numpy)
        value = self._of_two(function, given, result, of_numpy) if numbers and len(given) == 2 else None
        if value is None:
            value = super().lower_expr(result, expression)
        self._check(result, value, of_numpy=of_numpy, finite=function in _POWERS)
        return value

    def _check_comparison(self, given: list[Any], kinds: list[Any], of_numpy: bool) -> None:
        """Both are rounded first if only one is a float, or in numpy if either is a float of 32 bits."""
        if not any(isinstance(kind, types.Float) for kind in kinds):
            return
        self._check_each(
            [one for one, kind in zip(given, kinds, strict=True) if isinstance(kind, types.Integer)]
        )
        if of_numpy and self._numpy.short_floats:
            short, long = ([self._as(kind, one) for one in given] for kind in (types.float32, types.float64))
            self._give_up_if(
                self.builder.xor(*(self.builder.fcmp_ordered("==", *pair) for pair in (short, long)))
            )

    def _of_two(self, function: Any, given: list[Any], result: Any, of_numpy: bool) -> Any:
        """Check the operands. Returns the value, unless numba's own way to it serves."""
        builder = self.builder
        reals = [self._as(types.float64, variable) for variable in given]
        if function in _POWERS:
            return self._power(given, reals, result, of_numpy)
        if not isinstance(result, types.Integer):
            return None
        left, right = (self._as(types.int64, variable) for variable in given)
        if function is operator.mul:
            large = builder.or_(*(self._beyond(value, -(2**31), 2**31) for value in (left, right)))
            self._give_up_if(
                builder.and_(large, builder.fcmp_ordered(">", self._size(builder.fmul(*reals)), _real(EXACT)))
            )
        elif function in (operator.lshift, operator.rshift):
            self._give_up_if(self._beyond(right, 0, 63))
            if function is operator.lshift:
                self._give_up_if(
                    builder.icmp_signed("!=", builder.ashr(builder.shl(left, right), right), left)
                )
                return builder.shl(left, right)
        elif function in (operator.floordiv, operator.mod) and not self._is_constant(given[1]):
            # Processors divide vectors of floats but not of integers, and at this size floats are exact.
            self._give_up_if(builder.icmp_signed("==", right, _whole(0)))
            ratio = builder.call(self.module.declare_intrinsic("llvm.floor", [_real]), [builder.fdiv(*reals)])
            times = builder.fptosi(ratio, _whole)
            return times if function is operator.floordiv else builder.sub(left, builder.mul(times, right))
        return None

    def _is_constant(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.IntegerLiteral)

    def _power(self, given: list[Any], reals: list[Any], result: Any, of_numpy: bool) -> Any:
        """numba would multiply floats step by step, which rounds otherwise."""
        builder, (base, exponent) = self.builder, given
        whole = not any(isinstance(self.typeof(variable.name), types.Float) for variable in given)
        if whole and (of_numpy or isinstance(result, types.Integer)):
            self._give_up_if(builder.fcmp_ordered("<", reals[1], _real(0)))
        if isinstance(result, types.Integer) and self._is_constant(exponent):
            root = int(EXACT ** (1 / max(self.typeof(exponent.name).literal_value, 1)))
            self._give_up_if(self._beyond(self._as(types.int64, base), -root, root))
            return None
        value = builder.call(self.module.declare_intrinsic("llvm.pow", [_real]), reals)
        self._check(types.float64, value, finite=True)
        if whole and of_numpy:
            self._check(types.int64, builder.fptosi(value, _whole), of_numpy=True)
        return self.context.cast(builder, value, types.float64, result)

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
