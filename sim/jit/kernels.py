"""A kernel is machine code for a function of pointers. It is compiled once, and kept for later runs."""

import ctypes
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from functools import cached_property, partial
from typing import Any

from sim.jit import cache, progress, workers
from sim.jit.fingerprints import Contents
from sim.jit.marks import compiled
from sim.jit.memory import address_of
from sim.jit.structs import Struct

_addresses: dict[str, int] = {}  # by fingerprint, like the next
_compiling: dict[str, Future[bytes | None]] = {}
_lock = threading.RLock()


class Code:
    """A function of pointers that compiled code can call. Calling it from Python releases the GIL."""

    address: int

    def __call__(self, *arrays: Any) -> None:
        ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(arrays))(self.address)(*map(address_of, arrays))


class Kernel(Code):
    """The function that `make(*given)` returns. A worker calls that again, so both must pickle.

    Its `arguments` are structs, or numpy types that it takes a pointer to.
    """

    def __init__(self, name: str, arguments: Sequence[type], make: Callable[..., Any], *given: Any) -> None:
        self.name, self._arguments, self._make, self._given = name, arguments, make, given

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self.name, self._arguments, self._make, *self._given)

    def wrapped(self, wrap: Callable[[Any], Any]) -> "Kernel":
        """The kernel of what `wrap` makes of this one's function."""
        return Kernel(self.name, self._arguments, _wrapped, wrap, self._make, *self._given)

    @cached_property
    def _function(self) -> Any:
        return compiled(self._make(*self._given))

    @cached_property
    def _contents(self) -> Contents:
        return Contents(
            self._function, *(kind.dtype() if issubclass(kind, Struct) else kind for kind in self._arguments)
        )

    @property
    def ready(self) -> bool:
        """Whether it can run without compiling."""
        fingerprint = self._contents.fingerprint
        with _lock:
            if fingerprint not in _addresses and (code := cache.read(fingerprint)):
                _addresses[fingerprint] = cache.load(code)
        return fingerprint in _addresses

    @property
    def address(self) -> int:  # type: ignore[override]
        if self._contents.fingerprint not in _addresses:
            prepare([self])
        return _addresses[self._contents.fingerprint]

    def compile(self) -> Any:
        """Compile afresh, in this process. Returns a `sim.jit.compiler.Library`."""
        from sim.jit.compiler import compile_kernel  # here, as only compiling needs numba

        return compile_kernel(self._function, self._arguments, self._contents.functions)

    def _begin(self) -> Future[bytes | None] | None:
        """Have a worker start on it, unless one has. One that failed does not count."""
        fingerprint = self._contents.fingerprint
        with _lock:
            begun = _compiling.get(fingerprint)
            if not begun or (begun.done() and not begun.result()):
                begun = _compiling[fingerprint] = Future()
                work = workers.submit(partial(_machine_code, self, fingerprint))
                work.add_done_callback(partial(_keep, fingerprint, begun))
            return begun

    def _compiled_here(self) -> Any:
        """It is not stored, as numba's settings in this process may have changed the code."""
        return self.compile()

    def _finish(self, code: bytes | None) -> None:
        if not self.ready:
            address = cache.load(code) if code else self._compiled_here().address
            _addresses.setdefault(self._contents.fingerprint, address)


def _wrapped(wrap: Callable[[Any], Any], make: Callable[..., Any], *given: Any) -> Any:
    return wrap(make(*given))


def _machine_code(kernel: Kernel, fingerprint: str) -> bytes | None:
    """Runs in a worker, whose sources are others if they were edited since its parent imported them."""
    if kernel._contents.fingerprint != fingerprint:
        return None
    code: bytes = cache.read(fingerprint) or kernel.compile().machine_code
    return code


def _keep(fingerprint: str, kept: Future[bytes | None], work: Future[bytes | None]) -> None:
    """Store a worker's code at once, even if whoever asked for it was interrupted.

    If the worker failed there is none. It is then compiled in this process, where an error has its traceback.
    """
    code = None if work.exception() else work.result()
    try:
        if code:  # stored here, so that a worker whose parent was killed writes nothing
            cache.write(fingerprint, code)
    finally:
        kept.set_result(code)


def prepare(kernels: Iterable[Kernel]) -> None:
    """Load these kernels, and compile side by side those that need it."""
    missing = {kernel._contents.fingerprint: kernel for kernel in kernels if not kernel.ready}
    # The largest go first, so that the cores finish together.
    ordered = sorted(missing.values(), key=lambda kernel: -len(kernel._contents.functions))
    awaited = {kernel: kernel._begin() for kernel in ordered}
    while awaited:
        progress.report(len(missing), [kernel.name for kernel in awaited])
        kernel = next((one for one, future in awaited.items() if not future or future.done()), None)
        if kernel is None:
            wait(filter(None, awaited.values()), timeout=0.2, return_when="FIRST_COMPLETED")
        else:
            future = awaited.pop(kernel)
            kernel._finish(future.result() if future else None)
    if missing:
        progress.report(len(missing), [])
