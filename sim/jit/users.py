"""What users' code needs of numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba import cloudpickle
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from sim.jit.division import VectorDivision
from sim.jit.marks import Function

Complaint = numba.NumbaWarning


def is_switched_off() -> bool:
    return bool(numba.config.DISABLE_JIT)


def settings() -> str:
    """numba's settings in this process, any of which may change the code that it makes."""
    return repr([(name, value) for name, value in sorted(vars(numba.config).items()) if name.isupper()])


def start_runtime() -> None:
    """Code that makes a list or an array calls numba's allocator."""
    rtsys.initialize(cpu_target.target_context)


def jitted(function: Callable[..., Any], allocates: bool) -> Any:
    """A bad index or a division by zero fails as it does in Python, and never reads stray memory."""
    checked = {"boundscheck": True, "error_model": "python", "_nrt": allocates}
    options = {"forceinline": True, "no_cpython_wrapper": True, "pipeline_class": VectorDivision}
    return numba.njit(**checked, **options)(function)


def jitable(function: Function) -> Function:
    """Lets any code that numba compiles call `function`, inside a kernel or not."""
    register_jitable(forceinline=True)(function)
    return function


def pickled_by_value(value: object) -> bytes:
    return bytes(cloudpickle.dumps(value))
