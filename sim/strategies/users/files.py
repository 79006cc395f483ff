"""Runs a Python file, and finds the strategies in it. Nothing here is ever read from Python's caches."""

import builtins
import hashlib
import inspect
import itertools
import linecache
import os
import re
import sys
import threading
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from sim.core.errors import InputError, unknown
from sim.formats.text import MEGABYTE, located, read_text
from sim.strategies.strategy import Strategy
from sim.strategies.users.data_files import is_file_name, noting, places_of, stamp
from sim.strategies.users.identity import Identity
from sim.strategies.users.messages import place, raised
from sim.strategies.users.snapshot import Snapshot, plain_function
from sim.strategies.users.strategies import UsersStrategy

LARGEST_FILE = 10 * MEGABYTE
_NEVER_NEIGHBOURS = sys.stdlib_module_names | {"sim", "lab", "numpy", "numba"}
_numbers = itertools.count(1)
_loaded: dict[Path, "StrategyFile"] = {}
_loading = threading.RLock()


class StrategyFile:
    """A file that has been run, with the files beside it that it imported, and the data that it read."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.abspath(os.path.expanduser(path)))
        self._shown = os.fspath(path)
        self._texts: dict[str, str] = {}
        self._modules: dict[Path, ModuleType] = {}
        text = read_text(path, LARGEST_FILE)
        self._data: set[Path] = set()
        self._strategies: dict[str, UsersStrategy] = {}
        try:
            with noting(self._data):
                self._names = vars(self._run(self.path, text))
        except SyntaxError as error:
            where = place(error.filename or self._shown, error.lineno or 1)
            raise InputError(f"This is not valid Python, at {where}{error.msg}.") from None
        except (Exception, SystemExit) as error:
            raise InputError(f"Running {self._shown} {raised(error, self._texts)}") from error
        self.source_hash = hashlib.sha256("\0".join(self._texts.values()).encode()).hexdigest()
        self._stamps = {path: stamp(path) for path in self._data}

    def _run(self, path: Path, text: str) -> ModuleType:
        module = self._modules[path] = ModuleType(f"strategy_file_{next(_numbers)}")
        module.__file__, self._texts[str(path)] = str(path), text
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        linecache.cache[str(path)] = len(text), None, text.splitlines(keepends=True), str(path)
        # Dataclasses look their module up while they are made. Unlisted afterwards, it is pickled by value.
        sys.modules[module.__name__] = module
        try:
            code = compile(text, path, "exec", dont_inherit=True)
            # A library that is not written in Python opens its files unseen.
            self._data |= places_of(filter(is_file_name, code.co_consts), [path.parent])
            exec(code, vars(module))
        finally:
            del sys.modules[module.__name__]
        return module

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        path = self.path.parent / f"{name}.py"
        if level or name in _NEVER_NEIGHBOURS or not path.is_file():
            with noting(None):
                return __import__(name, globals, locals, fromlist, level)
        return self._modules.get(path) or self._run(path, read_text(path, LARGEST_FILE))

    def is_current(self) -> bool:
        if any(stamp(path) != before for path, before in self._stamps.items()):
            return False
        try:
            return all(read_text(path, LARGEST_FILE) == text for path, text in self._texts.items())
        except InputError:
            return False

    def names(self) -> list[str]:
        """Those of its strategies, and of its public functions of a `view` that no other one uses."""
        public = {name: value for name, value in self._names.items() if not name.startswith("_")}
        declared = {name: value for name, value in public.items() if isinstance(value, UsersStrategy)}
        bare = {name: plain_function(value) for name, value in public.items() if self._takes_a_view(value)}
        used: list[Any] = []
        for functions in [[*one.functions.values()] for one in declared.values()] + [
            [one] for one in bare.values()
        ]:
            used += Snapshot.of(functions).functions[1:]
        return [name for name in public if name in declared or (name in bare and bare[name] not in used)]

    def _takes_a_view(self, value: Any) -> bool:
        function = plain_function(value)
        return (
            not isinstance(value, Strategy)
            and isinstance(function, FunctionType)
            and function.__globals__ is self._names
            and list(inspect.signature(function).parameters)[:1] == ["view"]
        )

    def strategy(self, name: str) -> UsersStrategy:
        if name not in self._strategies:
            own = self._strategies[name] = self._found(name)
            read = Identity(own.in_order, self._texts, self._data)
            own.source_hash, own.as_loaded = self.source_hash, read.digest
            self._stamps = {path: stamp(path) for path in read.files} | self._stamps
        return self._strategies[name]

    def _found(self, name: str) -> UsersStrategy:
        found: Any = self._names.get(name)
        if not isinstance(found, UsersStrategy):
            if not isinstance(plain_function(found), FunctionType) or isinstance(found, Strategy):
                raise unknown(f"strategy in {self._shown}", name, self.some_names())
            with located(self._shown):
                found = UsersStrategy(found, name=name)
        own: UsersStrategy = found
        return own

    def only_name(self) -> str:
        first, *others = self.some_names()
        if others:
            listed = ", ".join([first, *others])
            raise InputError(
                f"Name one of the strategies in {self._shown} ({listed}), as in {self._shown}:{first}."
            )
        return first

    def some_names(self) -> list[str]:
        if names := self.names():
            return names
        raise InputError(
            f"{self._shown} has no strategy. Write one as a function whose first argument is `view`."
        )


def path_of(written: str, folder: str | os.PathLike[str] | None) -> str:
    """Where a file is that may have been named on Windows, or relative to a folder."""
    paths = [
        os.path.join(folder or "", os.path.expanduser(one)) for one in (written, re.sub(r"\\", "/", written))
    ]
    return next(filter(os.path.isfile, paths), paths[0])


def load(path: str | os.PathLike[str], compiled: bool = True) -> dict[str, UsersStrategy]:
    """Every strategy in a file, by name. The file is run again only after a change to it or to its data."""
    key = Path(os.path.abspath(path))
    with _loading:
        if key not in _loaded or not _loaded[key].is_current():
            _loaded[key] = StrategyFile(path)
        file = _loaded[key]
    found = {name: file.strategy(name) for name in file.some_names()}
    for name, one in found.items():
        if one.required:
            raise InputError(
                f"{path}: Give {name} a default for {one.required[0]}, as in {one.required[0]}=20."
            )
    return {name: one if compiled else one.uncompiled() for name, one in found.items()}
