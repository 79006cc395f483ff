"""Single values from files and flags, read the way they were meant: `"3"` is 3 and `"Yes"` is true."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from sim.core.amounts import DASH
from sim.core.errors import InputError, quoted, unknown

# Phones and word processors turn a hyphen into one of these.
_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(\.[0-9]{1,30})?")
# 1.000 is a thousand in half the world.
AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{3}")
_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def word(value: object) -> str:
    """Text in lower case with plain dashes and no stray spaces, for comparing with a known name."""
    text = value if isinstance(value, str) else quoted(value)
    return " ".join(DASH.sub("-", unicodedata.normalize("NFKC", text)).lower().split())


def key_name(key: object) -> str:
    """A key as the manual spells it: `Min-Knock` and `min knock` are `min_knock`."""
    return word(key).replace("-", "_").replace(" ", "_")


def number(value: object) -> int | float | None:
    """The number that `value` is or spells, as an int when it is whole; None if it is not one."""
    if isinstance(value, bool) or not (isinstance(value, str) or hasattr(value, "__float__")):
        return None
    text = word(value if isinstance(value, str | int) else str(value))
    if not _NUMBER.fullmatch(text) or (isinstance(value, str) and AMBIGUOUS.fullmatch(text)):
        return None
    whole, _, fraction = text.partition(".")
    return float(text) if fraction.strip("0") else int(whole)


def check_unambiguous(value: object, name: str) -> None:
    if isinstance(value, str) and AMBIGUOUS.fullmatch(text := word(value)):
        raise InputError(
            f"{name} must be a whole number, and {quoted(value)} is ambiguous: its point could mark "
            f"thousands or a fraction. Write it without one, such as {text.replace('.', '')}."
        )


def whole_number(value: object, name: str, low: int, high: int) -> int:
    """An integer from `low` to `high`; `name` is what the message calls it."""
    check_unambiguous(value, name)
    found = number(value)
    if not isinstance(found, int) or not low <= found <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high}, not {quoted(value)}.")
    return found


def true_or_false(value: object, name: str) -> bool:
    """A truth value, also written yes or no, on or off, 1 or 0."""
    if word(value) not in _TRUTH:
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return _TRUTH[word(value)]


def mapping(value: object, name: str, valid: Iterable[str] | None = None) -> dict[str, Any]:
    """A mapping with its keys respelled by `key_name`. A repeated key, or one not in `valid`, is refused."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a table of keys and values, not {quoted(value)}.")
    allowed = None if valid is None else list(valid)
    found: dict[str, Any] = {}
    for key, item in value.items():
        spelled = key_name(key)
        if spelled in found:
            raise InputError(f"The key {quoted(spelled)} is given twice. Remove one of them.")
        if allowed is not None and spelled not in allowed:
            raise unknown("key", key, allowed)
        found[spelled] = item
    return found


def check_format(value: object, newest: int, what: str) -> int:
    """The format version of a stored `what`, which must not be newer than this release reads."""
    found = number(value)
    if not isinstance(found, int) or found < 1:
        raise InputError(f"format must be a version number such as {newest}, not {quoted(value)}.")
    if found > newest:
        raise InputError(
            f"This {what} has format {found}, but this release reads formats up to {newest}. "
            "Upgrade Knock Lab to open it."
        )
    return found
