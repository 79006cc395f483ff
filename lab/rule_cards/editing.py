"""Cards to start from, and changes to a card that need no knowledge of its file."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from lab.rule_cards.knock_table import Column, KnockTable
from lab.rule_cards.words import CardWords
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.rules import Rules
from sim.strategies.cards.card import Card, language_of


class Condition(NamedTuple):
    name: str
    meaning: str
    low: float
    high: float
    is_truth: bool


class ListOfCases(NamedTuple):
    meaning: str
    conditions: list[Condition]
    preferences: dict[str, str]
    """The values that a case's `prefer` may have, with their meanings."""


def vocabulary(rules: Rules) -> dict[str, ListOfCases]:
    """What each of a card's lists can say."""
    return {
        name: ListOfCases(
            kind.meaning,
            [
                Condition(word, fact.meaning, fact.low, fact.high, fact.is_truth)
                for word, (fact, *_) in kind.sources.items()
            ],
            dict(kind.preferences or {}),
        )
        for name, kind in language_of(rules.game).lists.items()
    }


def blank_card(rules: Rules) -> Card:
    """It never knocks, and draws and places as `threshold` does."""
    return Card(rules.game).with_cases("knock", []).filled(rules)


def threshold_card(rules: Rules, limit: int) -> Card:
    """It knocks on this score or a better one, whatever the turn."""
    scores = f"{limit}+" if game_of(rules).high_scores_win else f"{limit} or less"
    return blank_card(rules).with_cases("knock", [{language_of(rules.game).score_name: scores}])


class Square(NamedTuple):
    """One of a card's map, and whether the card is to knock in it."""

    column: Column
    turn: int
    score: float
    knocks: bool


def painted(words: CardWords, squares: Iterable[Square]) -> Card:
    """The card with these squares changed. A map's first and last turns stand for those beyond them too."""
    table, name = KnockTable.of(words.card), words.language.score_name
    # The squares at the ends take along those beyond them, which no hand can reach.
    scores = np.clip(table.values[name], *words.possible("knock", name))
    for column, turn, score, knocks in squares:
        if score not in scores or not 1 <= turn <= words.last_turn:
            raise InputError(f"The map has no square for a {name} of {score:g} on turn {turn}.")
        turns = slice(0 if turn == words.first_turn else turn - 1, None if turn == words.last_turn else turn)
        table.squares[table.place_of(column)][..., turns, scores == score] = knocks
    return table.put_in(words.card)
