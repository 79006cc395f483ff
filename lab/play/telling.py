"""Moves told in words. Every player may hear them, so they name only cards that everyone saw."""

from collections.abc import Sequence
from itertools import groupby

from lab.play.history import Step
from lab.play.words import card_words, listed


def _deed(step: Step, after_knock: bool) -> str:
    slot = (step.position or 0) + 1
    match step.action:
        case "stock":
            return "drew from the reshuffled stock" if step.reshuffled else "drew from the stock"
        case "take":
            return f"took {card_words(step.card)}"
        case "discard" | "toss":
            return f"discarded {card_words(step.thrown)}"
        case "swap":
            return f"swapped out {card_words(step.thrown)} (card {slot})"
        case "flip":
            return f"turned up {card_words(step.card)}"
        case "knock":
            return "knocked"
    return "kept the hand" if after_knock else "ended the round"


def tell(steps: Sequence[Step], earlier: Sequence[Step]) -> str:
    """What one player did in a row, without their name: "took the 4♠ and discarded the 2♣"."""
    if all(step.action == "flip" for step in steps):
        return f"turned up {listed([card_words(step.card) for step in steps])}"
    after_knock = any(step.action == "knock" for step in earlier)
    return listed([_deed(step, after_knock) for step in steps])


def turns(steps: Sequence[Step]) -> list[tuple[int, str]]:
    """The seat and the telling of each turn so far."""
    runs = groupby(steps, key=lambda step: step.seat)
    return [(seat, tell(list(run), steps)) for seat, run in runs]
