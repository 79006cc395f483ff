"""Plays Scat and Golf: cards, rules, records and the engine."""

import lazy_loader as _lazy

# `__init__.pyi` lists the public names. Each is imported on first use, so that a command starts at once.
__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
