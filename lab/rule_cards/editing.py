"""Cards to start from, and changes to a card that need no knowledge of its file."""

from typing import NamedTuple

import numpy as np

from lab.rule_cards.knock_table import KnockTable
from lab.rule_cards.words import card_words
from sim.core.errors import InputError
from sim.formats.parsing import whole_number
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


def toggled(card: Card, rules: Rules, players: int, column: int, turn: int, score: float) -> Card:
    """With one square of its map on the other side. A map's last turn stands for all later ones too."""
    words = card_words(card, rules, players)
    column = whole_number(column, "The column", 0, len(words.columns) - 1)
    turn = whole_number(turn, "The turn", 1, words.last_turn)
    table, name = KnockTable.of(words.card), words.language.score_name
    scores, possible = table.values[name], words.possible("knock", name)
    if score not in scores or not possible.holds(score):
        raise InputError(f"The map has no square for a {name} of {score}.")
    # The squares at the ends take along those beyond them, which no hand can reach.
    chosen = np.flatnonzero(np.clip(scores, *possible) == score)
    squares = table.squares[table.place_of(words.columns[column])]
    knocks = list(words.table.columns().values())[column][
        turn - 1, np.searchsorted(words.table.values[name], score)
    ]
    squares[..., turn - 1 : None if turn == words.last_turn else turn, chosen] = not knocks
    return table.put_in(words.card)
