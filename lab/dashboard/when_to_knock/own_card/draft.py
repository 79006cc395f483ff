"""A card as the editor holds it: the card that it began from, and all the changes made since.

Every event from the browser has the whole draft, so one that is lost or repeated does no harm.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat

from lab.rule_cards.editing import Square, painted, vocabulary
from lab.rule_cards.knock_table import Column, Squares, in_table
from lab.rule_cards.maps import CardMap
from lab.rule_cards.words import CardWords, card_words
from sim.core.errors import InputError
from sim.games.card_sheet import MOST_CASES
from sim.strategies.cards.card import PREFER, Card, Case, Span
from sim.strategies.cards.names import card_named
from sim.strategies.roster import find_strategy

# Rows of the map that are shown at first, beyond those where a table changes from knocking to playing on.
_MARGIN = 4


class DraftCase(BaseModel):
    conditions: list[tuple[str, FiniteFloat, FiniteFloat]]
    prefer: str | None = None


class Draft(BaseModel):
    base: str
    """A card's name."""
    squares: list[tuple[int, int, float, bool]] = Field(default=[], max_length=10_000)
    """The column, turn and score of each that was clicked, and whether it now knocks."""
    lists: dict[str, list[DraftCase]] = Field(default={}, max_length=MOST_CASES)
    """Those that were edited. Of `knock` it has only the cases that the squares cannot hold."""


def usual_limit(words: CardWords) -> int:
    return find_strategy(words.rule_set, "threshold").arguments[0]


def _squares(words: CardWords, column: Column) -> Squares:
    """By turn and score, for a column that lies within one of the card's own."""
    squares = words.table.squares[words.table.place_of(column)]
    return squares.reshape(-1, *squares.shape[-2:])[0, : words.last_turn]


@lru_cache(maxsize=32)
def _verdicts(found: CardMap, column: int) -> dict[str, tuple[str, float]]:
    """By turn and score, what the map favours and the matches in 100 that knocking gains."""
    cells = found.cells(column=column)[["turn", "score", "verdict", "value"]].to_numpy()
    return {f"{turn} {score:g}": (verdict, round(100 * value, 1)) for turn, score, verdict, value in cells}


class Sheet:
    """The squares and the cases of the card called `base`, laid over the map of the `lab`'s card."""

    def __init__(self, base: str, lab: CardWords) -> None:
        self.lab, self.words = lab, card_words(card_named(base), lab.rule_set, lab.players)

    @cached_property
    def columns(self) -> list[Column]:
        """Fine enough for both cards' tables. They stay as they are while squares are clicked."""
        both = self.words.table.squares + 2 * self.lab.table.squares
        return list(replace(self.words.table, squares=both).columns())

    def card_with(self, draft: Draft) -> Card:
        if not all(0 <= column < len(self.columns) for column, *_ in draft.squares):
            raise InputError("The map has no such column.")
        squares = [Square(self.columns[at], turn, score, knocks) for at, turn, score, knocks in draft.squares]
        card = painted(self.words, squares) if squares else self.words.card
        lists: dict[str, list[Any]] = {
            name: [
                {fact: Span(low, high) for fact, low, high in case.conditions}
                | ({PREFER: case.prefer} if case.prefer else {})
                for case in cases
            ]
            for name, cases in draft.lists.items()
        }
        if "knock" in lists:
            lists["knock"][:0] = [case for case in card["knock"] if in_table(case, card.language)]
        return card.with_lists(lists)

    def screen(self, found: CardMap | None) -> dict[str, Any]:
        words, name = self.words, self.words.language.score_name
        scores, (clue, steps) = words.table.values[name], words.column_words(self.columns)
        return {
            "verb": words.verb,
            "measure": name,
            "turns": list(range(words.first_turn, words.last_turn + 1)),
            "scores": scores.tolist(),
            "clue": clue,
            "has_columns": len(words.columns) > 1,
            "columns": [
                {
                    "title": step,
                    "knocks": ["".join(map(str, row)) for row in _squares(words, column).astype(int)],
                    "shown": self._shown(column),
                    "verdicts": _verdicts(found, self._labs_column(column)) if found else {},
                }
                for column, step in zip(self.columns, steps, strict=True)
            ],
            "note": found.note if found else "",
            "lists": self._lists(),
        }

    def _shown(self, column: Column) -> tuple[float, float]:
        """The lowest and highest rows to show at first."""
        scores = self.words.table.values[self.words.language.score_name]
        both = np.concatenate([_squares(words, column) for words in (self.words, self.lab)])
        edges = scores[1:][np.diff(both).any(axis=0)].tolist() or [usual_limit(self.words)]
        return min(edges) - _MARGIN, max(edges) + _MARGIN

    def _labs_column(self, column: Column) -> int:
        facts = {fact: self.lab.possible("knock", fact).low for fact in self.lab.language.column_names}
        facts |= {fact: max(span.low, facts[fact]) for fact, span in column}
        return next(at for at, each in enumerate(self.lab.columns) if Case(each).fits(facts))

    def _lists(self) -> list[dict[str, Any]]:
        words, found = self.words, []
        for name, kind in vocabulary(words.rule_set).items():
            cases = [
                case for case in words.card[name] if name != "knock" or not in_table(case, words.language)
            ]
            facts = {
                fact.name: {
                    "meaning": fact.meaning,
                    "truth": fact.is_truth,
                    "range": words.possible(name, fact.name),
                    "in_table": name == "knock"
                    and in_table(Case(((fact.name, Span(0, 0)),)), words.language),
                }
                for fact in kind.conditions
            }
            found.append(
                {
                    "name": name,
                    "meaning": f"Also {words.verb} if any of these fits."
                    if name == "knock"
                    else kind.meaning,
                    "facts": facts,
                    "preferences": kind.preferences,
                    "cases": [
                        {
                            "conditions": [(fact, *span) for fact, span in case.conditions],
                            "prefer": case.prefer,
                        }
                        for case in cases
                    ],
                }
            )
        return found
