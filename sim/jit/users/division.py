"""Lets `//` and `%` by a variable, as in `view.turn // view.players`, stay in a vector loop.

Processors have no vector instruction to divide integers, so one such line would make a whole strategy three
times slower. Floats give the same answer for all but huge values, and LLVM drops the test for those wherever
it can see that a value came from the view.
"""

import operator
from typing import Any

from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import IRProcessing
from numba.extending import overload

EXACT = 2**50


def _floor_divided(top: Any, bottom: Any) -> Any:
    return top // bottom


def _remainder(top: Any, bottom: Any) -> Any:
    return top % bottom


def _suits(top: Any, bottom: Any) -> bool:
    signed = all(isinstance(kind, types.Integer) and kind.signed for kind in (top, bottom))
    return signed and not isinstance(bottom, types.Literal)


def _by_floats(top: Any, bottom: Any) -> Any:
    if -EXACT < top < EXACT and -EXACT < bottom < EXACT:
        ratio = top / bottom
        return int(ratio) - (int(ratio) > ratio)
    return top // bottom


def _left_by_floats(top: Any, bottom: Any) -> Any:
    return top - _floor_divided(top, bottom) * bottom


_OPTIONS = {
    "jit_options": {"forceinline": True, "error_model": "python"},
    "prefer_literal": True,
    "strict": False,
}
overload(_floor_divided, **_OPTIONS)(
    lambda top, bottom: _by_floats if _suits(top, bottom) else _floor_divided
)
overload(_remainder, **_OPTIONS)(lambda top, bottom: _left_by_floats if _suits(top, bottom) else _remainder)
_REPLACEMENTS = {operator.floordiv: _floor_divided, operator.mod: _remainder}


@register_pass(mutates_CFG=False, analysis_only=False)
class _ReplaceDivisions(FunctionPass):  # type: ignore[misc]
    _name = "replace_divisions"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for operation in block.find_exprs("binop"):
                operation.fn = _REPLACEMENTS.get(operation.fn, operation.fn)
        return True


class VectorDivision(CompilerBase):  # type: ignore[misc]
    """numba's compiler with that one change."""

    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_ReplaceDivisions, IRProcessing)
        passes.finalize()
        return [passes]
