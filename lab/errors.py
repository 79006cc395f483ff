"""What `lab` raises for bad input."""

from sim.core.errors import InputError

__all__ = ["InputError"]
