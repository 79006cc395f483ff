"""What users' code needs of numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba import cloudpickle
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from sim.jit.fingerprints import sources
from sim.jit.marks import CompiledOnly, Function, emitted

Complaint = numba.NumbaWarning
_SOURCES = sources(for_users=True)


def is_switched_off() -> bool:
    return bool(numba.config.DISABLE_JIT)


def settings() -> str:
    """What decides only users' machine code: the sources here, and numba's settings in this process."""
    chosen = [(name, value) for name, value in sorted(vars(numba.config).items()) if name.isupper()]
    return repr((_SOURCES, chosen))


def start_runtime() -> None:
    """Code that makes a list or an array calls numba's allocator."""
    rtsys.initialize(cpu_target.target_context)


def jitable(function: Function) -> Function:
    """Lets any code that numba compiles call `function`, inside a kernel or not."""
    register_jitable(forceinline=True)(function)
    return function


def pickled_by_value(value: object) -> bytes:
    return bytes(cloudpickle.dumps(value))


@emitted
def attempt(function: Callable[..., int], view: Any, arguments: tuple[int, ...], bound: int) -> int:
    """What a user's jitted function returns, as a byte; -1 if it raises or that is not in `range(bound)`.

    It gets its numbers in 64 bits, as Python's own.
    """
    raise CompiledOnly
