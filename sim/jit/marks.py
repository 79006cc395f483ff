"""Marks the functions that compiled code may call. They stay plain functions, and numba is not imported."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
Mark = Literal["inlined", "compiled", "emitted"]


class CompiledOnly(TypeError):
    """Plain Python called a function of pointers, which only compiled code has."""


def mark_of(function: object) -> Mark | None:
    return getattr(function, "jit_mark", None)


def _marked(function: Function, mark: Mark) -> Function:
    vars(function)["jit_mark"] = mark
    return function


def inlined(function: Function) -> Function:
    """Compiled code calls `function` as part of the caller's loop."""
    return _marked(function, "inlined")


def compiled(function: Function) -> Function:
    """`function` has loops of its own, so it is compiled once and not copied into each caller."""
    return _marked(function, "compiled")


def emitted(function: Function) -> Function:
    """Compiled code uses the namesake of `function` in `sim.jit.emit`, and not its body."""
    return _marked(function, "emitted")
