"""Where a user's function may hold numpy's numbers. They wrap, round and add truths unlike Python's own."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.core.ir_utils import get_definition, guard

_GIVE_PYTHONS_OWN = (int, float, bool, len, range)


class NumpyValues:
    """The variables of one function that may hold them, in a strategy that uses numbers of these `kinds`."""

    def __init__(self, code: Any, type_of: dict[str, Any], kinds: Collection[np.dtype[Any]]) -> None:
        self._code, self._type_of = code, type_of
        self._names: set[str] = set()
        whole = [np.iinfo(kind) for kind in (np.dtype(np.int64), *kinds) if kind.kind in "iu"]
        self.low, self.high = max(kind.min for kind in whole), min(kind.max for kind in whole)
        self.short_floats = any(kind.kind == "f" and kind != np.float64 for kind in kinds)
        self.short = any(kind not in (np.int64, np.float64, np.bool_) for kind in kinds)
        steps = [step for block in code.blocks.values() for step in block.find_insts(ir.Assign) if kinds]
        while found := {step.target.name for step in steps if self._may_be_one(step)} - self._names:
            self._names |= found

    def among(self, variables: Collection[Any]) -> bool:
        return any(variable.name in self._names for variable in variables)

    def _may_be_one(self, step: Any) -> bool:
        value, kind = step.value, self._type_of.get(step.target.name)
        if isinstance(value, ir.Global | ir.FreeVar):
            return _may_give_one(value.value)
        if isinstance(value, ir.Arg):
            return not (isinstance(kind, types.BaseNamedTuple) and "can_knock" in kind.fields)
        if isinstance(value, ir.Var):
            return self.among([value])
        if not isinstance(value, ir.Expr):
            return False
        if value.op == "call":
            called = guard(get_definition, self._code, value.func)
            if isinstance(called, ir.Global) and called.value in _GIVE_PYTHONS_OWN:
                return False
        return isinstance(kind, types.Container) or self.among(value.list_vars())


def _may_give_one(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_may_give_one, value))
    if type(value) in (bool, int, float) or value is math:
        return False
    return getattr(value, "__module__", None) not in ("builtins", "math")
