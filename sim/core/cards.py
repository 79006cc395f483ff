"""Cards as small integers, and their names as people type them.

A card is `4 * rank + suit`. Ranks 0 to 12 are 2 to 10, J, Q, K, A; suits 0 to 3 are clubs, diamonds, hearts
and spades. Jokers are 52 to 55, which makes their rank 13. A numbered card is 56 plus its rank, which is
its place among NUMBERS.
"""

import re
import unicodedata
from collections.abc import Iterable
from numbers import Integral

from sim.core.errors import InputError, quoted

DECK = JOKER = 52  # the cards without jokers, and so the first joker
ACE, JOKER_RANK = 12, 13
RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "JK")
NUMBERED = 56  # the first numbered card
NUMBERS = (-5, -2, -1, *range(13))
SUIT_NAMES = ("C", "D", "H", "S")
SUIT_SYMBOLS = ("♣", "♦", "♥", "♠")

_SUITED = [rank + suit for rank in RANK_NAMES[:JOKER_RANK] for suit in SUIT_NAMES]
_NAMES = (*_SUITED, *["JK"] * 4, *map(str, NUMBERS))
_BY_NAME = {name: card for card, name in enumerate(_NAMES[: JOKER + 1])}
_RANK_WORDS = "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE JOKER"
_RANKS = {
    "T": RANK_NAMES.index("10"),
    **{name: rank for rank, name in enumerate(RANK_NAMES)},
    **{word: rank for rank, word in enumerate(_RANK_WORDS.split())},
}
# Phones add a variation selector to a suit, and copied text carries zero-width marks.
_INVISIBLE = "\ufe0e\ufe0f\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤❤", "CDHSCDHSH", _INVISIBLE)
_CARD_PICTURE = re.compile("[\U0001f0a1-\U0001f0df]")
_RANK = f"({'|'.join(_RANK_WORDS.split()[:JOKER_RANK])}|10|[2-9TJQKA])"
_SUIT = "(CLUBS?|DIAMONDS?|HEARTS?|SPADES?|[CDHS])"
_CARD = re.compile(rf"JOKER|JK|{_RANK}\s*(?:OF\s*)?{_SUIT}|{_SUIT}\s*{_RANK}")
_GAP = re.compile(r"[\s,;/|]*")
_WORD = re.compile(r"[^\s,;/|]*")
_HOW = "Write a rank (2-10, J, Q, K, A) and a suit (C, D, H, S), such as AH or 10C, or JK for a joker."


def card_name(card: int) -> str:
    """The name that records use, such as `AH`, `10C`, `JK` or `-2`."""
    if not (isinstance(card, int | Integral) and 0 <= card < len(_NAMES)):
        shown = card if isinstance(card, Integral) else quoted(card)
        raise InputError(f"No card has the number {shown}: cards are 0 to {len(_NAMES) - 1}.")
    return _NAMES[card]


def card_number(name: str) -> int:
    """The number of a card such as `AH`, `tc` or `10♣`, as a Scat view has it. A joker is 52."""
    return _NAMES.index(name) if name in _NAMES[NUMBERED:] else parse_card(name)


def with_symbol(name: str) -> str:
    """`10C` as `10♣`, and `-2` as `−2`."""
    if name in _NAMES[NUMBERED:]:
        return name.replace("-", "−")
    return name[:-1] + SUIT_SYMBOLS[SUIT_NAMES.index(name[-1])]


def parse_cards(text: str | Iterable[str]) -> list[int]:
    """Read cards such as `AH KH 10C`, `ah,kh,tc`, `A♥ K♥`, `♥A ♥K` or `ace of hearts`, or a list of names."""
    if not isinstance(text, str):
        return [parse_card(name) for name in text]
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN).upper()
    plain = _CARD_PICTURE.sub(_name_of_picture, plain)
    cards = []
    position = _end_of(_GAP, plain, 0)
    word_start = position
    while position < len(plain):
        found = _CARD.match(plain, position)
        if not found:
            word = plain[word_start : _end_of(_WORD, plain, position)]
            raise InputError(f"{quoted(word)} is not a card. {_HOW}")
        rank, suit = found[1] or found[4], found[2] or found[3]
        cards.append(4 * _RANKS[rank] + SUIT_NAMES.index(suit[0]) if rank else JOKER)
        position = _end_of(_GAP, plain, found.end())
        if position > found.end():
            word_start = position
    return cards


def parse_card(text: str) -> int:
    """Read exactly one card. Every joker is read as `JOKER`."""
    if not isinstance(text, str):
        raise InputError(f"{quoted(text)} is not a card. {_HOW}")
    if text in _BY_NAME:
        return _BY_NAME[text]
    cards = parse_cards(text)
    if len(cards) != 1:
        raise InputError(f"Expected one card, but {quoted(text)} has {len(cards)}. {_HOW}")
    return cards[0]


def parse_rank(text: object) -> int:
    """Read a rank such as `7`, `T`, `q`, `king` or `joker`."""
    name = str(text).strip().upper()
    if name not in _RANKS:
        raise InputError(f"{quoted(text)} is not a rank. Choose from: {', '.join(RANK_NAMES)}.")
    return _RANKS[name]


def _name_of_picture(found: re.Match[str]) -> str:
    """Unicode calls 🂱 the PLAYING CARD ACE OF HEARTS, and has jokers of three colours."""
    name = unicodedata.name(found[0], "?").removeprefix("PLAYING CARD ")
    return "JK " if name.endswith("JOKER") else f"{name} "


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
