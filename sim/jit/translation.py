"""Translates one marked function to LLVM's code, with only those of numba's steps that it needs.

A kernel has up to a hundred small functions, so what numba spends on each decides how long it takes to
compile. Here a call passes its values as they are, with no status to check and no references to count.
"""

import itertools
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import analysis, bytecode, compiler, funcdesc, interpreter, ir_utils, targetconfig
from numba.core.codegen import JITCodeLibrary
from numba.core.ir import Assign, Return
from numba.core.lowering import Lower
from numba.core.rewrites.static_getitem import RewriteConstGetitems
from numba.core.ssa import reconstruct_ssa
from numba.core.typed_passes import PreLowerStripPhis, type_inference_stage

from sim.jit.contexts import target
from sim.jit.marks import mark_of
from sim.jit.values import greater, lesser

STAND_INS = {min: lesser, max: greater}
# Sums are narrowed here, in each function by itself. LLVM no longer does so once they are shared.
_TIDYING = ("sroa", "simplify_cfg", "instruction_combine")
_numbers = itertools.count()


class Translation(NamedTuple):
    symbol: str
    shape: Any
    """Its type for LLVM."""
    result: Any
    """What it returns, as numba's type."""
    libraries: list[Any]
    """Its own, and those of all that it calls."""

    def call(self, builder: Any, values: Iterable[Any]) -> Any:
        target().add_linking_libs(self.libraries)
        declared = builder.module.globals.get(self.symbol)
        return builder.call(declared or ir.Function(builder.module, self.shape, self.symbol), list(values))


def run_passes(module: Any, names: Iterable[str]) -> None:
    passes = llvm.create_new_module_pass_manager()
    for name in names:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, target().codegen()._pass_builder())


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Holds one function. Those that it calls are only listed, and join it in the kernel."""

    def add_ir_module(self, module: Any) -> None:
        self._final_module = self._shared_module = llvm.parse_assembly(str(module))
        self._final_module.verify()
        run_passes(self._final_module, _TIDYING)
        self._finalized = True


class _Reader(interpreter.Interpreter):  # type: ignore[misc]
    def post_process(self, repairs: list[Any], body: Any) -> Any:
        repairs.remove(interpreter.peep_hole_delete_with_exit)  # the slowest, and no kernel has a `with`
        return super().post_process(repairs, body)

    def get_global_value(self, name: str) -> Any:
        found = super().get_global_value(name)
        return STAND_INS.get(found, found) if callable(found) else found


class _Lowering(Lower):  # type: ignore[misc]
    def _find_singly_assigned_variable(self) -> None:
        """These need no place in memory."""
        definitions = ir_utils.build_definitions(self.func_ir.blocks)
        self._singly_assigned_vars = {name for name, values in definitions.items() if len(values) == 1}
        self._blk_local_varmap: dict[str, Any] = {}

    def lower(self) -> None:
        result, *given = map(self.context.get_value_type, (self.fndesc.restype, *self.fndesc.argtypes))
        self.function = ir.Function(self.module, ir.FunctionType(result, given), self.fndesc.mangled_name)
        self.function.linkage, self.fnargs = "weak_odr", self.function.args
        if self.fndesc.inline:
            self.function.attributes.add("alwaysinline")
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        entry, order = self.builder.block, ir_utils.find_topo_order(self.func_ir.blocks)
        self.blkmap = {label: self.function.append_basic_block() for label in order}
        for label in order:
            self.builder.position_at_end(self.blkmap[label])
            for step in self.blocks[label].body:
                self._lower_step(step)
        ir.IRBuilder(entry).branch(self.blkmap[self.firstblk])
        self.library.add_ir_module(self.module)

    def _lower_step(self, step: Any) -> None:
        self.loc = step.loc
        if isinstance(step, Return):
            self.builder.ret(self.loadvar(step.value.name))
        elif isinstance(step, Assign):
            self.storevar(self.lower_assign(self.typeof(step.target.name), step), step.target.name)
        else:
            self.lower_inst(step)

    def lower_binop(self, result: Any, step: Any, operation: Any) -> Any:
        """numba would first try three ways for constants, which matter only to a power."""
        typing, called = self.context.typing_context, self.fndesc.calltypes[step]
        function = typing.resolve_value_type(operation)
        code = self.context.get_function(function, typing.resolve_function_type(function, called.args, {}))
        value = code(self.builder, list(map(self._cast_var, (step.lhs, step.rhs), called.args)))
        return self.context.cast(self.builder, value, called.return_type, result)


def _read(function: FunctionType, kinds: tuple[Any, ...]) -> Any:
    """In numba's own form, with constant indices noted and without the branches that are never taken."""
    identity = bytecode.FunctionIdentity.from_function(function)
    body = _Reader(identity).interpret(bytecode.ByteCode(identity))
    analysis.rewrite_semantic_constants(body, kinds)
    if len(body.blocks) > 1:
        analysis.dead_branch_prune(body, kinds)
    indices = RewriteConstGetitems()
    for label, block in body.blocks.items():
        if indices.match(body, block, None, None):
            body.blocks[label] = indices.apply()
    return reconstruct_ssa(body)


@cache
def translated(function: FunctionType, kinds: tuple[Any, ...]) -> Translation:
    context, flags, symbol = target(), compiler.Flags(), f"{function.__name__}.{next(_numbers)}"
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", True  # for what numba compiles itself
    library = _Library(context.codegen(), symbol)
    with targetconfig.ConfigStack().enter(flags), context.push_code_library(library):
        body = _read(function, kinds)
        variables, result, calls, _ = type_inference_stage(context.typing_context, context, body, kinds, None)
        body = PreLowerStripPhis()._strip_phi_nodes(body)
        described = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            body,
            variables,
            result,
            calls,
            lambda *_, **__: symbol,
            mark_of(function) == "inlined",
            False,
            (),
        )
        lowering = _Lowering(context, library, described, body)
        lowering.lower()
    libraries = [library, *dict.fromkeys(library._linking_libraries)]
    return Translation(symbol, lowering.function.ftype, result, libraries)
