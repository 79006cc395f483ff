"""A round in the form of a record."""

from collections.abc import Sequence
from typing import Any

from sim.games.registry import game_of
from sim.games.rules import Rules

RECORD_FORMAT = 1


def result_of(
    rules: Rules, scores: Sequence[float], costs: Sequence[int], ending: str | None, turns: int
) -> dict[str, Any]:
    """A score is written as an int unless it has a half."""
    name = game_of(rules).cost_name
    written = [int(score) if score == int(score) else score for score in scores]
    return {"scores": written, **({name: list(costs)} if name else {}), "ending": ending, "turns": turns}


def record_of(
    rules: Rules, players: int, cards: list[str], moves: list[str], result: dict[str, Any]
) -> dict[str, Any]:
    head = {"format": RECORD_FORMAT, "rules": rules.to_json(), "players": players}
    return head | {"cards": cards, "moves": moves, "result": result}
