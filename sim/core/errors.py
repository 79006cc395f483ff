"""The errors that a person, rather than a programmer, has to mend."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 60
_LONGEST_LIST = 30


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the mend."""


class IllegalMove(InputError):
    """A move that the rules do not allow in this position."""


def quoted(value: object) -> str:
    """Somebody's value as it appears in a message: short, on one line, with no control characters."""
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "null"
    try:
        text = repr(value)
    except ValueError:  # Python will not write out thousands of digits.
        return "a huge number"
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def unknown(kind: str, name: object, valid: Iterable[str], meant: str | None = None) -> InputError:
    """The error for a name that is not among `valid`, suggesting the one `meant`, or else the nearest."""
    names = {each.lower(): each for each in valid}
    message = f"Unknown {kind} {quoted(name)}."
    if nearest := get_close_matches((meant or quoted(name).strip("'")).lower(), names, n=1):
        message += f" Did you mean {names[nearest[0]]!r}?"
    if 0 < len(names) <= _LONGEST_LIST:
        message += f" Choose from: {', '.join(names.values())}."
    return InputError(message)
