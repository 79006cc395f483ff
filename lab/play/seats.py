"""Who sits at a table: people, known by their secret tokens, and computers."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from sim.core.errors import InputError

LONGEST_NAME = 20
_TOKEN = re.compile(r"[0-9a-f]{32}")
_JOINER = "\u200d"  # Emoji and several scripts need it.
# Spaces, and the letters and symbols that are drawn as one: fillers, the empty Braille cell and their like.
_BLANKS = re.compile(r"[\s\u115f\u1160\u3164\uffa0\u2800\u303f\ufffc\U00013441\U00013442\U0001d159]")
# Unseen themselves, these at most change how a neighbour is drawn.
_MODIFIERS = re.compile(
    r"[\u034f\u17b4\u17b5\u180b-\u180f\u200d\u2065\ufe00-\ufe0f\ufff0-\ufff8\U00016fe4\U000e0000-\U000e0fff]"
)


@dataclass
class Sitter:
    """A place at a match: a person's if it has a `holder`, else the computer's. No name means empty."""

    name: str = ""
    holder: str | None = None
    took_over: bool = False
    """Whether a person began this match in the computer's place."""


def holder_of(token: object) -> str:
    """What is stored of a token, so that the saved games cannot be used to take a seat."""
    if not isinstance(token, str) or not _TOKEN.fullmatch(token):
        raise InputError("This browser's token is not valid. Reload the page.")
    return hashlib.sha256(token.encode()).hexdigest()


def _look(name: str) -> str:
    """What two names share if a reader cannot tell them apart by case, width or spacing."""
    return "".join(unicodedata.normalize("NFKC", _MODIFIERS.sub("", name)).casefold().split())


def _has_ink(character: str) -> bool:
    # An emoji may be newer than Python's tables.
    return unicodedata.category(character)[0] in "LNPS" or "\U0001f300" <= character <= "\U0001faff"


def checked_name(name: object, others: Iterable[str] = ()) -> str:
    """A name on one line, which can be seen, and which looks like nobody else's at the table."""
    typed = _BLANKS.sub(" ", name[: 10 * LONGEST_NAME]) if isinstance(name, str) else ""
    kept = [each for each in typed if each == _JOINER or unicodedata.category(each) not in ("Cc", "Cf", "Cs")]
    text = unicodedata.normalize("NFC", " ".join("".join(kept).split())).strip(" " + _JOINER)
    if len(text) > LONGEST_NAME or not any(map(_has_ink, text)):
        raise InputError(f"Please give a name of 1 to {LONGEST_NAME} visible characters.")
    if _look(text) in map(_look, others):
        raise InputError(f"Somebody at this table is already called {text}. Choose another name.")
    return text


def seat_computers(sitters: list[Sitter]) -> None:
    """Give every empty place to the computer, under a name of its own."""
    empty = [sitter for sitter in sitters if not sitter.name]
    numbered = [f"Bot {number}" for number in range(1, len(sitters) + 1)]
    used = {_look(sitter.name) for sitter in sitters}
    names = [name for name in ["Computer"] * (len(empty) == 1) + numbered if _look(name) not in used]
    for sitter, name in zip(empty, names, strict=False):
        sitter.name = name
