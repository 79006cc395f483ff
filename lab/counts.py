"""Large counts as people write them: `10M`, `1e7`, `10_000_000`."""

import re
from decimal import Decimal

from sim.core.errors import InputError, quoted
from sim.formats.parsing import check_unambiguous, word

MAX_COUNT = 10**15

_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9, "t": 10**12}
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[, ][0-9]{3})+")
_COUNT = re.compile(r"([+-]?[0-9]{1,20}(?:\.[0-9]{1,6})?(?:e\+?[0-9]{1,2})?) ?([kmbgt]?)")


def parse_count(count: object, name: str = "rounds") -> int:
    """A whole number of at least one. `name` is what the message calls it."""
    check_unambiguous(count, name)
    text = word(count if isinstance(count, str | int) else str(count)).replace("_", "")
    if _GROUPED.fullmatch(text):
        text = re.sub("[, ]", "", text)
    found = _COUNT.fullmatch(text)
    amount = Decimal(found[1]) * _SUFFIXES[found[2]] if found else None
    if amount is None or amount != amount.to_integral_value():
        raise InputError(f"{name} must be a whole number such as 5000, 10M or 1e7, not {quoted(count)}.")
    if amount < 1:
        raise InputError(f"{name} must be at least 1, not {quoted(count)}.")
    if amount > MAX_COUNT:
        raise InputError(f"{name} must be at most 1e15, not {quoted(count)}.")
    return int(amount)
