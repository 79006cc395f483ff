"""A round in the form of a record."""

from collections.abc import Iterable, Sequence
from typing import Any

from sim.core.cards import card_name
from sim.core.moves import EMPTY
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
