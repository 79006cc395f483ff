"""Python's operators in machine code, which gives up wherever the value might not be Python's.

Whole numbers are kept below 2**53. There they cannot overflow, and it does not matter that numba makes floats
of some. LLVM drops a check wherever it can see that the values came from the view, and the others are
comparisons that stay in a vector loop.
"""

import math
import operator
from functools import cached_property
from typing import Any

import numpy as np
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils
from numba.core.lowering import Lower

from sim.jit.users.numpy_values import NumpyValues

EXACT = 2**53 - 1

_BITWISE = {operator.and_, operator.or_, operator.xor}
_POWERS = {operator.pow, pow, np.power, np.float_power}
_ARITHMETIC = _POWERS | {
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod),
    *(operator.lshift, operator.rshift, operator.neg, operator.pos, operator.invert, abs, sum, divmod),
}
_COMPARISONS = {operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge, min, max}
_IDENTITIES = {operator.is_, operator.is_not}
_EQUALITIES = {operator.eq, operator.ne, operator.contains}
OPERATORS = _ARITHMETIC | _COMPARISONS

_whole, _real = llvm.IntType(64), llvm.DoubleType()


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float)


def is_truth(kind: Any) -> bool:
    return isinstance(kind, types.Boolean)


class CheckedOperators(Lower):  # type: ignore[misc]
    """numba's translation of a typed function to LLVM's code, with checks for `_applied` to call."""

    @cached_property
    def _numpy(self) -> NumpyValues:
        return NumpyValues(self.func_ir, self.fndesc.typemap, self.metadata["way"].numpy_kinds)

    def _give_up_if(self, condition: Any) -> None:
        """`condition` is known now, or is a value of the machine code."""
        if condition is not False:
            with self.builder.if_then(cgutils.true_bit if condition is True else condition):
                self.call_conv.return_user_exc(self.builder, ArithmeticError)

    def _kind(self, variable: Any) -> Any:
        """Its type, or that which it has when it is not None."""
        kind = self.typeof(variable.name)
        return kind.type if isinstance(kind, types.Optional) else kind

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
            allowed = cgutils.false_bit if finite else builder.fcmp_ordered("==", size, _real(math.inf))
            self._give_up_if(
                builder.and_(builder.fcmp_unordered(">", size, _real(EXACT)), builder.not_(allowed))
            )

    def _check_each(self, variables: list[Any], **how: bool) -> None:
        for variable in variables:
            if is_number(kind := self._kind(variable)):
                self._check(kind, self._as(kind, variable), **how)

    def _applied(self, function: Any, given: list[Any], result: Any, expression: Any) -> Any:
        """An operator, or a built-in function that acts like one."""
        kinds, of_numpy = list(map(self._kind, given)), self._numpy.among(expression.list_vars())
        numbers = all(is_number(kind) or is_truth(kind) for kind in kinds)
        if function in _IDENTITIES and numbers:
            self._give_up_if(of_numpy or not all(map(is_truth, kinds)))
        if function in _EQUALITIES and self.metadata["way"].reads_lists:  # a list never equals a tuple
            self._give_up_if(all(isinstance(kind, types.BaseTuple) for kind in kinds))
        if function in _COMPARISONS and numbers and len(given) == 2:
            self._check_comparison(given, kinds, of_numpy)
        if function in _BITWISE and of_numpy:
            self._check_each(given, of_numpy=True)
        if function not in _ARITHMETIC:
            return super().lower_expr(result, expression)
        truths = all(map(is_truth, kinds)) and (of_numpy or function is operator.invert)
        rounds = self._numpy.short_floats and not isinstance(result, types.Integer)
        whole = not any(isinstance(getattr(kind, "dtype", kind), types.Float) for kind in kinds)
        arrays = isinstance(result, types.Array) and (self._numpy.short or (whole and function in _POWERS))
        self._give_up_if(truths or arrays or (of_numpy and rounds))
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
        whole = not any(isinstance(self._kind(variable), types.Float) for variable in given)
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
