"""A round in the form of a record."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sim.core.amounts import listed
from sim.core.cards import card_name
from sim.core.errors import InputError
from sim.core.moves import EMPTY
from sim.formats.parsing import word
from sim.games.registry import game_of
from sim.games.rules import Rules
from sim.play.log import HIDDEN, Log

RECORD_FORMAT = 1
UNSEEN = "?"
NO_CARD_LEFT = "x"
"""Names a slot whose column has left."""


def names_of(cards: Iterable[int]) -> list[str]:
    return [
        UNSEEN if card == HIDDEN else NO_CARD_LEFT if card == EMPTY else card_name(card) for card in cards
    ]


def cards_in(rules: Rules, text: str | Iterable[str], signs: Mapping[str, int]) -> list[int]:
    """Cards in a row, or a list of their names, among which these signs may stand."""
    plain = word(text if isinstance(text, str) else " ".join(map(str, text))).upper()
    # Neither the minus of a number nor the end of "six" is a sign.
    parts = re.split(rf"(\?|-{'(?![0-9])' * rules.deck.numbered}|(?<!SI)X)", plain)
    found = ([signs[part.lower()]] if part.lower() in signs else rules.deck.read(part) for part in parts)
    return [card for cards in found for card in cards]


def check_columns(rules: Rules, layout: Sequence[int]) -> None:
    """Refuse empty slots that are not whole columns, or that these rules never leave empty."""
    empty = [slot for slot, card in enumerate(layout) if card == EMPTY]
    as_if_alike = [rules.deck.last_face if card == EMPTY else HIDDEN for card in layout]
    if empty and not rules.slots_leaving([rules.deck.last_face] * len(layout), 0):
        raise InputError(f"No column leaves under these rules, so no slot can be {NO_CARD_LEFT}.")
    if odd := [str(slot + 1) for slot in empty if not rules.slots_leaving(as_if_alike, slot)]:
        raise InputError(
            f"A column leaves whole, but the {NO_CARD_LEFT} in slot{'s' * (len(odd) > 1)} {listed(odd)} "
            "shares its column with a card. Give the layout row by row."
        )


def result_of(
    rules: Rules, scores: Sequence[float], costs: Sequence[int], ending: str | None, turns: int
) -> dict[str, Any]:
    """A score is written as an int unless it has a half."""
    name = game_of(rules).cost_name
    written = [int(score) if score == int(score) else score for score in scores]
    return {"scores": written, **({name: list(costs)} if name else {}), "ending": ending, "turns": turns}


def record_of(log: Log, result: dict[str, Any]) -> dict[str, Any]:
    head = {"format": RECORD_FORMAT, "rules": log.rules.to_json(), "players": log.players}
    return head | {"cards": names_of(log.cards), "moves": list(map(str, log.moves)), "result": result}
