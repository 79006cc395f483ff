"""Everything that a user's function reads: its helpers, and their constants and tables.

numba bakes all of that into the machine code. So it is copied when a player is made, and its hash names the
compiled loop: a changed helper, constant or table is a new loop, in a file and in a notebook alike.
"""

import builtins
import dis
import hashlib
import pickle
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from sim.core.moves import DRAW
from sim.strategies.strategy import Strategy

_LIBRARIES = sys.stdlib_module_names - {"__main__"} | {"sim", "numpy", "numba"}
_PLAIN = (bool, int, float, complex, str, bytes, type(None), np.generic, range)
_LARGEST_BAKED_ARRAY = 10**6  # bytes; numba refers to a larger one by its address in this process
_INSTALLED = re.compile(r"[/\\](site|dist)-packages[/\\]")
_ABSENT = object()
# A stored run holds the digest, in which these modules keep the names that they had in the first release.
_AS_RELEASED = {
    "sim.strategies.users.card_helpers": "sim.own.cards",
    "sim.strategies.users.views": "sim.own.views",
}


def plain_function(value: Any) -> Any:
    """The Python function inside a strategy or a jitted function; any other value as it is."""
    if isinstance(value, Strategy):
        return value.functions[DRAW]
    return value.py_func if type(value).__name__ == "CPUDispatcher" else value


def parts_of(decide: Any) -> Any:
    """A function as it is; any other callable as a list of its code and what it holds."""
    if isinstance(decide, FunctionType):
        return decide
    if isinstance(decide, partial):
        return [parts_of(decide.func), decide.args, sorted(decide.keywords.items())]
    bound = isinstance(decide, MethodType)
    code, owner = (decide.__func__, decide.__self__) if bound else (type(decide).__call__, decide)
    installed = not isinstance(code, FunctionType) or _INSTALLED.search(code.__code__.co_filename)
    return [None if installed else code, getattr(owner, "__dict__", owner)]


def home_of(value: Any) -> str:
    return value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None) or ""


def is_users(value: FunctionType | ModuleType | type, own: str) -> bool:
    """Installed packages are not, but for that of the module `own`, which the strategy itself comes from."""
    package = home_of(value).partition(".")[0]
    if package in _LIBRARIES or package == own.partition(".")[0]:
        return package not in _LIBRARIES
    if isinstance(value, FunctionType):
        return not _INSTALLED.search(value.__code__.co_filename)
    module = value if isinstance(value, ModuleType) else sys.modules.get(package)
    return not _INSTALLED.search(getattr(module, "__file__", None) or "")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def dotted_names(code: CodeType) -> list[list[str]]:
    """Each global that the code loads, with the attributes that follow it, as in `np.random.rand`."""
    found: list[list[str]] = []
    follows = False
    for step in (step for part in codes_in(code) for step in dis.get_instructions(part)):
        if step.opname == "LOAD_GLOBAL":
            found.append([step.argval])
        elif follows and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            found[-1].append(step.argval)
        elif step.opname != "EXTENDED_ARG":
            follows = False
        follows |= step.opname == "LOAD_GLOBAL"
    return found


def contents_of(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return None


class Snapshot:
    """Calling it copies a value along with all that it reads. `wrap` is applied to each function."""

    def __init__(self, wrap: Callable[[Any], Any] | None = None) -> None:
        self._wrap = wrap
        self._copies: dict[int, Any] = {}
        self._hash = hashlib.sha256()
        self.functions: list[FunctionType] = []
        self.names: set[str] = set()
        """Every global and attribute that the functions name."""
        self.modules: set[str] = set()
        """The modules of the library functions that they use."""
        self.library_functions: list[Any] = []
        self.portable = True
        """Whether their machine code would hold in another process."""
        self.reads_lists = False
        self._numpy_kinds: set[np.dtype[Any]] = set()

    @classmethod
    def of(cls, value: Any) -> "Snapshot":
        snapshot = cls()
        snapshot(value)
        return snapshot

    @property
    def numpy_kinds(self) -> frozenset[np.dtype[Any]]:
        """The types of the numbers that they may get from numpy."""
        usual = [np.dtype(np.int64)] * any(module.startswith("numpy") for module in self.modules)
        return frozenset([*self._numpy_kinds, *usual])

    @property
    def has_powers(self) -> bool:
        codes = (code for function in self.functions for code in codes_in(function.__code__))
        return any(step.argrepr == "**" for code in codes for step in dis.get_instructions(code))

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    @property
    def rolls_own_dice(self) -> bool:
        return any("random" in module.strip("_").split(".") for module in self.modules)

    def _is_users(self, value: FunctionType | ModuleType) -> bool:
        return is_users(value, home_of(self.functions[0] if self.functions else value))

    def _note(self, *facts: object) -> None:
        self._hash.update(repr(facts).encode())

    def __call__(self, value: Any) -> Any:
        plain = plain_function(value)
        if isinstance(plain, FunctionType) and self._is_users(plain):
            return self._function(plain)
        if isinstance(value, np.ndarray | np.generic):
            self._numpy_kinds.add(value.dtype)
        elif isinstance(value, type) and value in np.sctypeDict.values():
            self._numpy_kinds.add(np.dtype(value))
        if type(value) in (tuple, list):
            self._note(len(value))
            self.reads_lists |= type(value) is list
            # numba reads no global list, but a tuple serves as well.
            return (tuple if self._wrap else type(value))([self(item) for item in value])
        if type(value) is np.ndarray and not value.dtype.hasobject:
            self._note(value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest())
            self.portable &= value.nbytes <= _LARGEST_BAKED_ARRAY
            return value.copy()
        self._describe(value)
        return value

    def _describe(self, value: Any) -> None:
        if isinstance(value, _PLAIN):
            self._note(type(value).__name__, value)
            return
        home = home_of(value) or home_of(type(getattr(value, "__self__", value)))
        self.modules.add(home)
        self.library_functions += [value] * callable(value)
        self._note(_AS_RELEASED.get(home, home), getattr(value, "__name__", type(value).__name__))
        from_library = callable(value) and home.partition(".")[0] in _LIBRARIES
        self.portable &= from_library and value is not print
        if not from_library:
            with suppress(Exception):  # any object may be here, and may fail to pickle in any way
                self._note(pickle.dumps(value))

    def _function(self, function: FunctionType) -> Any:
        if id(function) in self._copies:
            self._note("again", list(self._copies).index(id(function)))
            return self._copies[id(function)]
        for code in codes_in(function.__code__):
            constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
            in_order = [
                sorted(map(repr, each)) if isinstance(each, frozenset) else each for each in constants
            ]
            self._note(code.co_code, in_order, code.co_names, code.co_varnames, code.co_argcount)
            self.names.update(code.co_names)
        scope = {"__name__": function.__module__, "__builtins__": builtins}
        cells = tuple(CellType() for _ in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, function.__name__, None, cells)
        twin.__defaults__, twin.__doc__ = self(function.__defaults__), function.__doc__
        twin.__kwdefaults__ = {name: self(value) for name, value in (function.__kwdefaults__ or {}).items()}
        self.functions.append(function)
        self._copies[id(function)] = made = self._wrap(twin) if self._wrap else twin
        for cell, source in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self(contents_of(source))
        for names in dotted_names(function.__code__):
            self._follow(names, function.__globals__.get(names[0], _ABSENT), scope)
        return made

    def _follow(self, names: list[str], value: Any, scope: dict[str, Any]) -> None:
        """Put a copy of `value` in `scope`. Of a user's module, only what `names` go on to read is copied."""
        name, *rest = names
        if value is _ABSENT:
            self._describe(getattr(builtins, name, None))
        elif not (isinstance(value, ModuleType) and rest):
            scope[name] = self(value)
        else:
            scope.setdefault(name, ModuleType(value.__name__) if self._is_users(value) else value)
            self.modules.add(value.__name__)
            inner = {} if scope[name] is value else vars(scope[name])
            self._follow(rest, getattr(value, rest[0], _ABSENT), inner)
