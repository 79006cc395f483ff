"""Plays Scat and Golf: cards, rules, records and the engine.

Names are imported on first use, so that a command which needs no engine starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sim.errors import IllegalMove as IllegalMove
    from sim.errors import InputError as InputError
    from sim.rules import load_rules as load_rules

_HOMES = {
    "IllegalMove": "sim.errors",
    "InputError": "sim.errors",
    "load_rules": "sim.rules",
}

__all__ = sorted(_HOMES)

if not TYPE_CHECKING:  # Hidden from type checkers, which would otherwise accept any name.

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
