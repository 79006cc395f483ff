"""Loads the dashboard's code once, in one thread, before any visitor's page runs.

Every visitor and every job has a thread, and two that import one package at once can deadlock.
"""

import gc
from functools import cache
from importlib import import_module
from threading import Lock

_loading = Lock()


def load() -> None:
    """A server calls this as it starts, so that it loads its code while the browser loads its own."""
    with _loading:
        _import_everything()


@cache
def _import_everything() -> None:
    # What is imported stays for good, so the collector would only hold up each visitor by walking it.
    gc.disable()
    try:
        import_module("lab.dashboard.page")
        import_module("sim.jit.compiler")
        import_module("sim.jit.users")
        import_module("lab.dashboard.tournament").rehearse()
    finally:
        gc.freeze()
        gc.enable()


def page() -> None:
    load()
    import_module("lab.dashboard.page").main()
