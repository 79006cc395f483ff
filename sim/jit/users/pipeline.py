"""numba's compiler, with the steps that hold a user's code to what it does in Python."""

import dis
import operator
from dataclasses import dataclass, replace
from typing import Any

import numba
import numpy as np
from numba.core import ir
from numba.core.analysis import compute_use_defs
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions, get_definition, guard
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing, MakeFunctionToJitFunction
from numba.extending import register_jitable

from sim.jit.users.checks import CheckedLower


@register_jitable(forceinline=True)  # type: ignore[untyped-decorator]
def _require_set(is_set: bool) -> None:
    if not is_set:
        raise UnboundLocalError


@dataclass(frozen=True)
class Way:
    """One way to compile a strategy."""

    numpy_kinds: frozenset[np.dtype[Any]] = frozenset()
    """Those of numpy's types that any of its functions uses."""
    reads_lists: bool = False
    """Whether any reads a list that is defined outside it, which numba gets as a tuple."""
    fractions: bool = True
    """Whether `2 ** n` is a float, so that `n` can be negative. Such a power cannot serve as an index."""
    allocates: bool = False
    """Lists and arrays need numba's allocator, whose counting would keep any loop from being a vector."""

    def next(self, has_powers: bool) -> "Way | None":
        """The one to try if this fails."""
        if self.fractions and has_powers:
            return replace(self, fractions=False)
        return None if self.allocates else replace(self, fractions=True, allocates=True)

    def jitted(self, function: Any) -> Any:
        """The result raises wherever Python would, and wherever Python might give another value."""
        pipeline = type("Pipeline", (_Pipeline,), {"way": self})
        checked = {"boundscheck": True, "error_model": "python", "_nrt": self.allocates}
        return numba.njit(**checked, forceinline=True, no_cpython_wrapper=True, pipeline_class=pipeline)(
            function
        )


class _Pass(FunctionPass):  # type: ignore[misc]
    def __init__(self) -> None:  # numba leaves it abstract
        super().__init__()


def _assigned(block: Any, value: Any, place: Any) -> Any:
    return ir.Assign(value, block.scope.make_temp(place), place)


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseMemory(_Pass):
    """numba would take a `nonlocal` variable of a function that has returned for a local one."""

    _name = "refuse_memory"

    def run_pass(self, state: Any) -> bool:
        code = state.func_id.code
        for step in dis.get_instructions(code):
            if step.opname == "STORE_DEREF" and step.argval in code.co_freevars and step.positions:
                place = ir.Loc(code.co_filename, step.positions.lineno)
                raise numba.UnsupportedError(f"{step.argval} cannot be kept from one call to the next", place)
        return False


def _maybe_unset(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path from the start reads before it sets them."""
    uses = compute_use_defs(blocks)
    needed, before = uses.usemap, None
    while needed != before:
        before, needed = needed, dict(needed)
        for label, block in reversed(blocks.items()):
            later = set().union(*(needed[target] for target in block.terminator.get_targets()))
            needed[label] = needed[label] | (later - uses.defmap[label])
    return {name for name in needed[min(blocks)] if not name.startswith("$")}


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckUnsetVariables(_Pass):
    """numba gives 0 for a variable that has no value. Here each one that may have none gets a flag."""

    _name = "check_unset_variables"

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        first, unset = blocks[min(blocks)], _maybe_unset(blocks)
        flags = {name: first.scope.redefine(f"{name}_is_set", first.loc) for name in sorted(unset)}
        for block in blocks.values():
            block.body = [new for step in block.body for new in self._flagged(block, step, flags)]
        first.body[:0] = [ir.Assign(ir.Const(False, first.loc), flag, first.loc) for flag in flags.values()]
        state.func_ir._definitions = build_definitions(blocks)
        return True

    def _flagged(self, block: Any, step: Any, flags: dict[str, Any]) -> list[Any]:
        read, place = [variable.name for variable in step.list_vars()], step.loc
        steps = [step]
        if isinstance(step, ir.Assign):
            read.remove(step.target.name)
            if step.target.name in flags:
                steps.append(ir.Assign(ir.Const(True, place), flags[step.target.name], place))
        for name in filter(flags.__contains__, read):
            check = _assigned(block, ir.Global("require_set", _require_set, place), place)
            steps[:0] = check, _assigned(block, ir.Expr.call(check.target, [flags[name]], (), place), place)
        return steps


@register_pass(mutates_CFG=False, analysis_only=False)
class _AllowFractions(_Pass):
    _name = "allow_fractions"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for power in [one for one in block.find_exprs("binop") if one.fn is operator.pow]:
                found = guard(get_definition, state.func_ir, power.rhs)
                exponent = found.value if isinstance(found, ir.Const | ir.Global | ir.FreeVar) else None
                if not (type(exponent) is int and exponent >= 0):
                    power.fn = np.float_power
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _CheckInnerFunctions(_Pass):
    """numba has just compiled in its own way those that it could not splice in."""

    _name = "check_inner_functions"

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for value in (step.value for step in block.find_insts(ir.Assign)):
                inner = getattr(value.value, "py_func", None) if isinstance(value, ir.Global) else None
                if inner and inner.__code__ in state.func_id.code.co_consts:
                    value.value = state.metadata["way"].jitted(inner)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):  # type: ignore[misc]
    _name = "checked_lowering"
    lowering_class = CheckedLower


class _Pipeline(CompilerBase):  # type: ignore[misc]
    way: Way

    def define_pipelines(self) -> list[Any]:
        self.state.metadata["way"] = self.way
        steps = DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps.add_pass_after(_RefuseMemory, IRProcessing)
        steps.add_pass_after(_CheckUnsetVariables, InlineClosureLikes)
        if self.way.fractions:
            steps.add_pass_after(_AllowFractions, InlineClosureLikes)
        steps.add_pass_after(_CheckInnerFunctions, MakeFunctionToJitFunction)
        steps.passes = [
            (_CheckedLowering if one is NativeLowering else one, why) for one, why in steps.passes
        ]
        steps.finalize()
        return [steps]
