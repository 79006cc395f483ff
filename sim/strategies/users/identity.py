"""A hash of a user's functions and of all the data that they reach, which is the same in every process.

It is taken of a pickle that is never loaded, so that any object can stand in it for its contents.
"""

import hashlib
import io
import logging
import os
import pickle
import threading
from collections.abc import Collection
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from sim.strategies.strategy import Player
from sim.strategies.users.data_files import is_file_name, names_written, places_of
from sim.strategies.users.snapshot import (
    codes_in,
    contents_of,
    dotted_names,
    home_of,
    is_users,
    plain_function,
)

_HOLD_NO_DATA = (io.IOBase, logging.Handler, type(threading.Lock()), type(threading.RLock()))


def _is_special(name: str) -> bool:
    return name.startswith(("__", "_abc_"))


class Identity(pickle.Pickler):
    """Of a list of `functions`. The code in the `known` files goes by its line, as their text is hashed.

    `loaded` are the files that any object which will not show its contents may have come from.
    """

    def __init__(
        self, functions: list[Any], known: Collection[str] = (), loaded: Collection[Path] = ()
    ) -> None:
        found = hashlib.sha256()
        super().__init__(SimpleNamespace(write=found.update), protocol=5)
        self._own, self._known, self._opaque = home_of(functions[0]), known, False
        self._names: set[str] = set()
        self._written: set[str] = set()
        self._folders: set[Path] = set()
        try:
            self.dump(functions)
        except (RecursionError, pickle.PicklingError):  # such as a very deep tree
            self._opaque = True
        self.files = places_of(self._names, self._folders) - places_of(self._written, self._folders)
        """Where the files that they name would be. Plain Python may open one as it plays."""
        for contents in sorted(set(map(_hash_of_file, {*self.files, *(loaded if self._opaque else ())}))):
            found.update(contents)
        self.digest = found.hexdigest()

    def persistent_id(self, value: Any) -> Any:
        """pickle would tell equal texts apart by their addresses, and list a set in any order."""
        if type(value) is str:
            if is_file_name(value):
                self._names.add(value)
            return value.encode(errors="surrogatepass")
        if type(value) in (set, frozenset):
            return sorted(value, key=repr)
        return None

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        contents = self._contents(value)
        if contents is None:
            try:
                contents = value.__reduce_ex__(5)
                return (tuple, (), contents) if isinstance(contents, str) else contents
            except Exception:  # any object may be here, and may fail in any way
                self._opaque = True
                contents = [type(value), getattr(value, "__dict__", None)]
        return tuple, (), contents

    def _contents(self, value: Any) -> Any:
        """What stands for a value that pickle would only name, or would write differently each time."""
        if (plain := plain_function(value)) is not value:
            return [plain]
        if isinstance(value, FunctionType | ModuleType | type):
            return self._of_users(value) if is_users(value, self._own) else self._of_library(value)
        if isinstance(value, Player):
            return [value.identity]
        if isinstance(value, Path):
            self._folders |= {value} if os.path.isdir(value) else set()
            self._names.add(str(value))
            return []
        if isinstance(value, CodeType):
            return self._of_code(value)
        if isinstance(value, _HOLD_NO_DATA):
            return []
        if isinstance(value, MappingProxyType):
            return [dict(value)]
        if isinstance(value, property):
            return [value.fget]
        if hasattr(type(value), "cache_info") or isinstance(value, staticmethod | classmethod):
            return [value.__wrapped__]
        if (
            hasattr(type(value), "__dlpack__")
            and hasattr(value, "tolist")
            and not isinstance(value, np.ndarray)
        ):
            return [value.tolist()]  # a tensor's pickle holds its address
        return None

    def _of_library(self, value: Any) -> Any:
        cells = getattr(value, "__closure__", None) if isinstance(value, FunctionType) else None
        name = f"{home_of(value)} {getattr(value, '__qualname__', '')}"
        return [name.encode(), list(map(contents_of, cells or ()))]

    def _of_users(self, value: Any) -> Any:
        held = {name: one for name, one in vars(value).items() if callable(one) or not _is_special(name)}
        if not isinstance(value, FunctionType):
            return [held, getattr(value, "__bases__", None)]
        code, scope = value.__code__, value.__globals__
        self._folders.add(Path(os.path.abspath(code.co_filename)).parent)
        self._written.update(*(names_written(part, scope) for part in codes_in(code)))
        names = sorted({name for name, *_ in dotted_names(code) if name in scope and not _is_special(name)})
        cells = list(map(contents_of, value.__closure__ or ()))
        return [
            code,
            value.__defaults__,
            value.__kwdefaults__,
            cells,
            held,
            {name: scope[name] for name in names},
        ]

    def _of_code(self, code: CodeType) -> Any:
        if code.co_filename not in self._known:
            return [code.co_code, code.co_consts, code.co_names, code.co_varnames, code.co_argcount]
        # Its instructions would differ from one version of Python to the next.
        self._names.update(filter(is_file_name, (one for part in codes_in(code) for one in part.co_consts)))
        return [code.co_name, code.co_firstlineno]


def _hash_of_file(path: Path) -> bytes:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return b""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
