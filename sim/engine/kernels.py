"""Compiles a function to machine code once, keeps that on disk, and gives its address.

numba's own cache misses changes to callees in other files. It also loads all code into one namespace, where
functions compiled by different processes can have the same name. So each kernel is stored under a hash of
its sources and loaded alone.
"""

import ctypes
import hashlib
import os
import re
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from sim.engine.lanes import processor_features
from sim.paths import cache_folder

Maker = TypeVar("Maker", bound=Callable[..., "Kernel"])

_PACKAGES = Path(__file__).resolve().parents[2]
_IMPORT = re.compile(r"^from (sim[\w.]*) import ([\w, ]*)", re.MULTILINE)
_IMPORTED = time.time()
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def _path_of(module: str) -> Path:
    return _PACKAGES.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _source(module: str) -> str:
    path = _path_of(module)
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def _edited_since_import(modules: Iterable[str]) -> bool:
    """If so, the code in memory may not be what the hash describes."""
    return any(
        _IMPORTED < _path_of(module).stat().st_mtime <= time.time() for module in _with_imports(modules)
    )


def _with_imports(modules: Iterable[str]) -> list[str]:
    found, waiting = set(), list(modules)
    while waiting:
        module = waiting.pop()
        if module not in found and _source(module):
            found.add(module)
            for parent, names in _IMPORT.findall(_source(module)):
                waiting += [
                    parent,
                    *(f"{parent}.{name.split()[0]}" for name in names.split(",") if name.strip()),
                ]
    return sorted(found)


def _fingerprint(modules: Iterable[str]) -> str:
    machine = [llvm.get_process_triple(), numba.config.CPU_NAME or llvm.get_host_cpu_name()]
    tools = [numba.__version__, llvmlite.__version__, str(sys.version_info[:2]), str(numba.config.OPT)]
    parts = [*machine, *sorted(processor_features()), *tools, *map(_source, _with_imports(modules))]
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]


def pointer_to(kind: Any) -> Any:
    return types.CPointer(numba.from_dtype(np.dtype(kind)))


def address_of(array: Any) -> int:
    return int(array.ctypes.data)


def made_once(make: Maker) -> Maker:
    """`cache` for a function that makes a kernel. Two threads in `cache` would each make one, and the spare's
    code would be freed while it ran.
    """
    cached, lock = cache(make), threading.Lock()

    @wraps(make)
    def find(*arguments: Any) -> Any:
        with lock:
            return cached(*arguments)

    return cast(Maker, find)


class Kernel:
    """Machine code for a function of pointers. Calling it releases the GIL.

    `make` returns the function, and `arguments` are its record dtypes and pointer types. It is kept on disk
    only if `modules` lists where its source starts, which must be within `sim`.
    """

    def __init__(
        self,
        name: str,
        make: Callable[[], Callable[..., None]],
        arguments: list[Any],
        modules: list[str] | None,
    ) -> None:
        self.name, self._make, self._arguments = name, make, arguments
        self._modules = [__name__, *(modules or [])]
        self._file = None if modules is None else f"{name}-{_fingerprint(self._modules)}.bin"
        self._address = 0
        self._lock = threading.Lock()
        self._keep_alive: Any = None

    @property
    def ready(self) -> bool:
        """Whether it can run without compiling."""
        return bool(self._address) or (self._file is not None and self._path.is_file())

    @property
    def _path(self) -> Path:
        return cache_folder() / "kernels" / str(self._file)

    @property
    def address(self) -> int:
        if not self._address:
            with self._lock:
                self._address = self._address or self._load() or self._build()
        return self._address

    def __call__(self, *arrays: Any) -> None:
        ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(self.address)(*map(address_of, arrays))

    def compile(self) -> Any:
        """Compile afresh. The result has `inspect_llvm`."""
        kinds = [numba.from_dtype(kind) if isinstance(kind, np.dtype) else kind for kind in self._arguments]
        return numba.cfunc(types.void(*kinds), error_model="numpy", _nrt=False)(self._make())

    def _build(self) -> int:
        built = self._keep_alive = self.compile()
        if self._file is not None:
            with global_compiler_lock:
                self._store(built.native_name.encode() + b"\0" + built._library._get_compiled_object())
        return int(built.address)

    def _store(self, content: bytes) -> None:
        with suppress(OSError):  # with no room or no permission, the next run compiles again
            if _edited_since_import(self._modules):
                return
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self._path.parent) as folder:
                draft = Path(folder, "draft")
                draft.write_bytes(hashlib.sha256(content).digest() + content)
                os.replace(draft, self._path)

    def _load(self) -> int:
        try:
            stored = self._path.read_bytes() if self._file else b""
        except OSError:
            return 0
        content = stored[_CHECKSUM_BYTES:]
        if hashlib.sha256(content).digest() != stored[:_CHECKSUM_BYTES]:
            return 0
        symbol, _, code = content.partition(b"\0")
        with global_compiler_lock:
            rtsys.initialize(cpu_target.target_context)  # the code refers to numba's runtime
            machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
            engine = self._keep_alive = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            return int(engine.get_function_address(symbol.decode()))
