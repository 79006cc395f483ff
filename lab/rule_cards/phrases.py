"""Turns of phrase that the cards of all games share."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from sim.core.amounts import signed
from sim.core.cards import card_number
from sim.play.words import card_words
from sim.strategies.cards.card import Span


class Clause(NamedTuple):
    subject: str
    rest: str


def joined(phrases: Sequence[str], word: str) -> str:
    """Such as "a or b", and "a, b, or c"."""
    return (
        f" {word} ".join(phrases) if len(phrases) < 3 else f"{', '.join(phrases[:-1])}, {word} {phrases[-1]}"
    )


def _in_a_row(clauses: Sequence[Clause], word: str) -> str:
    """A subject that neighbours share is said once."""
    runs = groupby(clauses, lambda clause: clause.subject)
    parts = [f"{subject} {joined([clause.rest for clause in run], word)}" for subject, run in runs]
    return f", {word} ".join(parts) if len(clauses) > len(parts) == 2 else joined(parts, word)


def all_of(clauses: Sequence[Clause]) -> str:
    return _in_a_row(clauses, "and")


def if_any(cases: Sequence[Sequence[Clause]]) -> str:
    """Such as " if a or b, or if c and d". Where a case has no conditions, there is nothing to say."""
    if not cases or not all(cases):
        return ""
    alone: dict[str, list[Clause]] = {}
    for (clause,) in (case for case in cases if len(case) == 1):
        alone.setdefault(clause.subject, []).append(clause)
    parts = [_in_a_row(clauses, "or") for clauses in alone.values()]
    return " if " + ", or if ".join([*parts, *(all_of(case) for case in cases if len(case) > 1)])


def the_card(name: str | None) -> str:
    return card_words(card_number(str(name)))


def figure(number: float) -> str:
    whole, half = divmod(number, 1)
    return f"{int(whole) or ''}½" if half else signed(int(whole))


def amount(span: Span, possible: Span, between: str = " to ", less: str = "less") -> str:
    """Such as "23 to 28". A span that reaches an end of what is `possible` is open there."""
    low, high = max(span.low, possible.low), min(span.high, possible.high)
    if low == high:
        return figure(low)
    if high == possible.high:
        return f"{figure(low)} or more"
    if low == possible.low:
        return f"{figure(high)} or {less}"
    return f"{figure(low)}{between if low >= 0 else ' to '}{figure(high)}"


def cards(words: str) -> str:
    """An amount with its noun: "1 card", "2 or more cards"."""
    return {"0": "no cards", "1": "1 card", "1 or fewer": "at most 1 card"}.get(words, f"{words} cards")
