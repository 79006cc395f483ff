"""Compiles a marked function, and those that it calls, to one piece of machine code.

numba would optimise every function that it meets and make machine code of it, only to do so again inside each
caller. Here a function is only translated and tidied, and the rest is done once, for the whole kernel.
"""

import itertools
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

from sim.jit.contexts import target
from sim.jit.emit import lookup
from sim.jit.marks import mark_of
from sim.jit.structs import Struct
from sim.jit.translation import STAND_INS, run_passes, translated

# Most of a view is never read, so what is dead goes before the costly passes see it.
_JOINING = ("always_inliner", "aggressive_dce", "sroa", "sccp", "simplify_cfg", "instruction_combine")
# A use of what numba fills in later: a function that is called in a circle, a large array, or Python objects.
_FILLED_IN = re.compile(r'^ .*@"?(\.numba\.unresolved|numba\.dynamic\.globals|_ZN08NumbaEnv)', re.MULTILINE)
_REMARK = re.compile(rb"^(remark|warning): .*loop not ")
_STANDARD_ERROR = 2
_numbers = itertools.count()


def _pass_on(source: int, target: int) -> None:
    with open(source, "rb") as lines, open(target, "wb", buffering=0) as terminal:
        terminal.writelines(itertools.filterfalse(_REMARK.match, lines))


@contextmanager
def _without_remarks() -> Iterator[None]:
    """LLVM prints why a loop stayed scalar, and has no switch for that. Whatever else is printed goes on."""
    terminal, (outlet, inlet) = os.dup(_STANDARD_ERROR), os.pipe()
    threading.Thread(target=_pass_on, args=[outlet, os.dup(terminal)], daemon=True).start()
    os.dup2(inlet, _STANDARD_ERROR)
    try:
        yield
    finally:
        os.dup2(terminal, _STANDARD_ERROR)
        os.close(terminal)
        os.close(inlet)


class Library(JITCodeLibrary):  # type: ignore[misc]
    """A kernel with all that it calls."""

    symbol: str

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.name != self.symbol:
                function.linkage = "internal"
        self._link(lookup.DECLARATIONS)
        run_passes(self._final_module, _JOINING)
        passes, builder = self._codegen._module_pass_manager()
        with _without_remarks():
            passes.run(self._final_module, builder)
        self._link(lookup.BODIES)
        run_passes(self._final_module, ["always_inliner"])

    def _link(self, source: str) -> None:
        module = llvm.parse_assembly(source)
        module.triple, module.data_layout = self._final_module.triple, self._final_module.data_layout
        self._final_module.link_in(module)

    def add_entry(self, built: Any) -> None:
        """Give a compiled function a symbol that C can call."""
        context, self.symbol = target(), f"kernel_{next(_numbers)}"
        module = context.create_module(self.symbol)
        entry = ir.Function(module, ir.FunctionType(ir.VoidType(), built.shape.args), self.symbol)
        builder = ir.IRBuilder(entry.append_basic_block())
        with context.push_code_library(self):
            built.call(builder, entry.args)
        builder.ret_void()
        self.add_ir_module(module)

    @property
    def stands_alone(self) -> bool:
        """Whether its code holds no address from this process, and so would run in another."""
        return not _FILLED_IN.search(self.get_llvm_str())

    @property
    def address(self) -> int:
        return int(self.get_pointer_to_function(self.symbol))

    @property
    def machine_code(self) -> bytes:
        return self.symbol.encode() + b"\0" + bytes(self._get_compiled_object())


def _call_of(function: FunctionType) -> Any:
    """The emitter of a call, in the form that `sim.jit.emit` describes."""

    def emitter(typing: Any, *kinds: Any) -> Any:
        wanted = tuple(map(types.unliteral, kinds))
        built = translated(function, wanted)

        def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
            return built.call(builder, map(context.cast, [builder] * len(kinds), values, kinds, wanted))

        return built.result, emit

    return emitter


@cache
def _register(function: FunctionType) -> None:
    emitter = _call_of(function)
    if mark_of(function) == "emitted":
        emitter = getattr(import_module(function.__module__.replace("jit", "jit.emit")), function.__name__)

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = mark_of(function) == "emitted"

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return signature(emitter(self.context, *kinds)[0], *kinds)

    def lower(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return emitter(context.typing_context, *called.args)[1](context, builder, called.args, values)

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _type_of(argument: type) -> Any:
    if issubclass(argument, Struct):
        return numba.from_dtype(argument.dtype())
    return types.CPointer(numba.from_dtype(argument))


@global_compiler_lock  # type: ignore[untyped-decorator]
def compile_kernel(function: Any, arguments: Sequence[type], callees: Iterable[FunctionType]) -> Library:
    """Each argument is a struct, or a pointer to numbers of a numpy type."""
    for callee in (*callees, *STAND_INS.values()):
        _register(callee)
    target().refresh()
    library = Library(target().codegen(), function.__name__)
    library.enable_object_caching()
    library.add_entry(translated(function, tuple(map(_type_of, arguments))))
    library.finalize()
    return library
