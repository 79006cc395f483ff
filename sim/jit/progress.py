"""Lets a command or a page say what it is waiting for while kernels compile."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[int, int, str], object]
"""Is told how many kernels are done, of how many, and in words what is left. At the end those are empty."""

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Tell `watcher`, several times a second, of any compiling that this thread waits for."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(count: int, awaited: list[str]) -> None:
    if watcher := _watcher.get():
        names = ", ".join(dict.fromkeys(awaited))
        watcher(count - len(awaited), count, names and f"Compiling, only this once: {names}")
