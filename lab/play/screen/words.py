"""Cards, numbers and moves as they are said at the table."""

import re
from collections.abc import Sequence

from lab.advice.words import span_words
from sim.core.cards import with_symbol
from sim.rules import Rules

_CARD = re.compile(r"(?:\bthe )?\b((?:10|[2-9JQKA])[CDHS]|JK)\b")
_MOVES = {
    "stock": "draw from the stock",
    "take": "take the discard",
    "knock": "knock",
    "end": "end the round",
    "toss": "discard the drawn card",
    "swap": "swap it for card {}",
    "pass": "turn up nothing",
    "flip": "turn up card {}",
}


def card_words(card: str | None) -> str:
    if card is None:
        return "a card"
    return "a joker" if card == "JK" else f"the {with_symbol(card)}"


def with_symbols(text: str) -> str:
    """Cards in a sentence as the table writes them: 10C becomes 10♣."""
    return _CARD.sub(lambda found: card_words(found[1]), text)


def move_words(move: str) -> str:
    """A move as an instruction: `discard 10C` is "discard the 10♣"."""
    action, _, detail = move.partition(" ")
    return f"discard {card_words(detail)}" if action == "discard" else _MOVES[action].format(detail)


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:] + "."


def percent(chance: float, sign: str = "") -> str:
    return f"{100 * chance:{sign}z.1f}%".replace("-", "−")


def percent_within(chance: float, low: float, high: float) -> str:
    """A chance and its interval: "3.1% (2.5 to 3.7)"."""
    return f"{percent(chance)} ({span_words(100 * low, 100 * high, 1)})".replace("-", "−")


def figure(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def counted(number: float, one: str, many: str | None = None) -> str:
    return f"{figure(number)} {one if number == 1 else many or one + 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]] if len(names) > 1 else names)


def table_terms(rules: Rules, players: int) -> str:
    return f"{players} players" + (" · house rules" if rules.changes() else "")
