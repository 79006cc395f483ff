"""Cards and numbers as the table writes them."""

import re

from lab.advice.words import span_words
from sim.play import words
from sim.rules import Rules

_CARD = re.compile(r"(?:\bthe )?\b((?:10|[2-9JQKA])[CDHS]|JK)\b")


def named_card(name: str | None) -> str:
    """Such as "the 10♣" for 10C."""
    return words.name_in_words(str(name))


def with_symbols(text: str) -> str:
    """Cards in a sentence as the table writes them: 10C becomes 10♣."""
    return _CARD.sub(lambda found: named_card(found[1]), text)


def sentence(text: str) -> str:
    return words.capital(text) + "."


def percent(chance: float, sign: str = "") -> str:
    return f"{100 * chance:{sign}z.1f}%".replace("-", "−")


def percent_within(chance: float, low: float, high: float) -> str:
    """A chance and its interval: "3.1% (2.5 to 3.7)"."""
    return f"{percent(chance)} ({span_words(100 * low, 100 * high, 1)})".replace("-", "−")


def figure(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def table_terms(rules: Rules, players: int) -> str:
    return f"{players} players" + (" · house rules" if rules.changes() else "")
