"""The engine's numbers in the words of a record."""

from collections.abc import Sequence
from typing import Any

from sim.cards import card_name
from sim.moves import DRAW, FLIP, STOCK, TOSS
from sim.rules import Rules, ScatRules


def from_halves(halves: int) -> float:
    """A Scat score: an int unless it has a half."""
    return halves / 2 if halves % 2 else halves // 2


def move_words(rules: Rules, decision: int, move: int, cards: Sequence[int], stock_size: int) -> str:
    """A legal move's words. `cards` are the mover's hand and then the drawn card."""
    is_scat = isinstance(rules, ScatRules)
    if decision == DRAW:
        ends = isinstance(rules, ScatRules) and rules.empty_stock == "showdown" and stock_size == 0
        return "end" if ends and move == STOCK else ("stock", "take", "knock")[move]
    if is_scat:
        return f"discard {card_name(cards[move])}"
    if decision == FLIP:
        return f"flip {move + 1}"
    return "toss" if move == TOSS else f"swap {move + 1}"


def result_of(rules: Rules, scores: list[int], costs: list[int], ending: str, turns: int) -> dict[str, Any]:
    """A record's `result`, from the table's rows."""
    if isinstance(rules, ScatRules):
        return {
            "scores": list(map(from_halves, scores)),
            "lives_lost": costs,
            "ending": ending,
            "turns": turns,
        }
    return {"scores": scores, "ending": ending, "turns": turns}
