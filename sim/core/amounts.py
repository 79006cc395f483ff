"""Whole numbers and lists as a player reads them."""

import re
from collections.abc import Sequence

DASH = re.compile("[\u2010-\u2015\u2212]")
"""What people type or paste for a minus sign."""


def signed(number: int) -> str:
    return str(number).replace("-", "−")


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 life" or "−2 points"."""
    return f"{signed(number)} {one if abs(number) == 1 else many or one + 's'}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join([", ".join(parts[:-1]), parts[-1]] if len(parts) > 1 else parts)
