"""Who sits at a table: people, known by their secret tokens, and computers."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from sim.errors import InputError

LONGEST_NAME = 20
_TOKEN = re.compile(r"[0-9a-f]{32}")
_JOINER = "\u200d"  # Emoji and several scripts need it.


@dataclass
class Sitter:
    """A place at a match: a person's if it has a `holder`, else the computer's. No name means empty."""

    name: str = ""
    holder: str | None = None


def holder_of(token: object) -> str:
    """What is stored of a token, so that the saved games cannot be used to take a seat."""
    if not isinstance(token, str) or not _TOKEN.fullmatch(token):
        raise InputError("This browser's token is not valid. Reload the page.")
    return hashlib.sha256(token.encode()).hexdigest()


def checked_name(name: object, others: Iterable[str] = ()) -> str:
    """A name on one line, without control characters, that nobody else at the table has."""
    spaced = " ".join(name[: 10 * LONGEST_NAME].split()) if isinstance(name, str) else ""
    visible = [
        each for each in spaced if each == _JOINER or unicodedata.category(each) not in ("Cc", "Cf", "Cs")
    ]
    text = unicodedata.normalize("NFC", "".join(visible)).strip(" " + _JOINER)
    if not 1 <= len(text) <= LONGEST_NAME:
        raise InputError(f"Please give a name of 1 to {LONGEST_NAME} characters.")
    if text.casefold() in (other.casefold() for other in others):
        raise InputError(f"Somebody at this table is already called {text}. Choose another name.")
    return text


def seat_computers(sitters: list[Sitter]) -> None:
    """Give every empty place to the computer, under a name of its own."""
    empty = [sitter for sitter in sitters if not sitter.name]
    numbered = [f"Bot {number}" for number in range(1, len(sitters) + 1)]
    used = {sitter.name.casefold() for sitter in sitters}
    names = [name for name in ["Computer"] * (len(empty) == 1) + numbered if name.casefold() not in used]
    for sitter, name in zip(empty, names, strict=False):
        sitter.name = name
