"""Names a kernel's machine code by all that goes into it.

That is read from the functions in memory, by following the names in their code. So it does not matter how
anything was imported, and neither comments nor functions that the kernel never calls have any effect.
"""

import hashlib
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.jit.marks import mark_of
from sim.jit.processor import processor

_MAKE_NO_CODE = ("cache", "kernels", "marks", "progress", "workers")
_PLAIN = (bool, int, float, str, bytes, type(None), np.generic, np.dtype, frozenset)


def sources(*, for_users: bool) -> list[bytes]:
    """The files here that make code: those that only users' code goes through, or the others."""
    here = Path(__file__).parent
    return [
        path.read_bytes()
        for path in sorted(here.rglob("*.py"))
        if path.stem not in _MAKE_NO_CODE and ("users" in (path.stem, path.parent.name)) == for_users
    ]


@cache
def _compiler() -> bytes:
    """A hash of the sources here that make code, the processor and the versions of the tools."""
    # Importing numba to ask for its version would take longer than all the rest of a small run.
    homes = [PathFinder.find_spec(name) for name in ("numba", "llvmlite")]
    versions = [
        Path(home.origin).with_name("_version.py").read_bytes() for home in homes if home and home.origin
    ]
    facts = sources(for_users=False), versions, processor(), sys.version_info[:2]
    return hashlib.sha256(repr(facts).encode()).digest()


class Contents:
    """The marked `functions` that some values lead to, and a `fingerprint` of those and their constants."""

    def __init__(self, *values: object) -> None:
        self.functions: dict[FunctionType, int] = {}
        self._hash = hashlib.sha256(_compiler())
        self._add(values, ())
        self.fingerprint = self._hash.hexdigest()[:24]

    @property
    def names(self) -> set[str]:
        """Those of all the attributes and globals that the functions use."""
        return {name for function in self.functions for name in _names_in(function.__code__)}

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def _add(self, value: Any, names: tuple[str, ...]) -> None:
        """`names` are all those in the code that refers to `value`, to tell what it reads of a module."""
        if isinstance(value, _PLAIN):
            self._note(type(value).__name__, sorted(map(repr, value)) if type(value) is frozenset else value)
        elif isinstance(value, tuple):
            self._note(len(value), getattr(value, "_fields", None))
            for item in value:
                self._add(item, names)
        elif isinstance(value, np.ndarray):
            self._note(value.dtype, value.shape, value.tobytes())
        elif isinstance(value, ModuleType) and value is not np:
            self._add_named(vars(value), names)
        elif isinstance(value, CodeType):
            self._note(value.co_code, value.co_names, value.co_varnames, value.co_argcount)
            self._add(value.co_consts, ())
        elif isinstance(value, FunctionType) and mark_of(value):
            self._add_function(value)
        else:  # A class, a library's function, or something that compiled code cannot use.
            fields = getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
            self._note(getattr(value, "__qualname__", type(value).__qualname__), fields)

    def _add_named(self, scope: dict[str, Any], names: tuple[str, ...]) -> None:
        for name in names:
            if name in scope:
                self._note(name)
                self._add(scope[name], tuple(other for other in names if other != name))

    def _add_function(self, function: FunctionType) -> None:
        is_new = function not in self.functions
        self._note(mark_of(function), self.functions.setdefault(function, len(self.functions)))
        if is_new and mark_of(function) == "emitted":
            self._note(function.__module__, function.__name__)
        elif is_new:
            code, names = function.__code__, _names_in(function.__code__)
            constants = tuple("" if each is function.__doc__ is not None else each for each in code.co_consts)
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            self._add((code.replace(co_consts=constants), cells, function.__defaults__), names)
            self._add_named(function.__globals__, names)


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = [_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return sum(inner, code.co_names)
