"""Why a hand scores what it does. The scores themselves come from the engine."""

from collections.abc import Sequence
from typing import Any

from sim.core.cards import parse_card
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import slot_points
from sim.games.scat.rules import ScatRules
from sim.play.round import score
from sim.rules import Rules

_COURT_POINTS = {"J": 10, "Q": 10, "K": 10, "A": 11}
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def best_suit(rules: ScatRules, cards: Sequence[str]) -> tuple[float, str | None]:
    """A Scat hand's score and the suit that makes it; no suit if three of a kind does."""
    total = score(rules, list(cards))
    for suit in SUIT_WORDS:
        if sum(_COURT_POINTS.get(card[:-1]) or int(card[:-1]) for card in cards if card[-1] == suit) == total:
            return total, suit
    return total, None


def _ranks(cards: Sequence[str]) -> tuple[int, ...]:
    return tuple(parse_card(card) // 4 for card in cards)


def paired_slots(rules: GolfRules, cards: Sequence[str]) -> set[int]:
    # Were every card worth 1, the paired ones would be those that score nothing.
    ranks, ones, pairing = _ranks(cards), (1,) * len(cards), rules.pairing
    return {slot for slot in range(len(cards)) if not slot_points(slot, ranks, ones, pairing)}


def is_four_alike(rules: GolfRules, cards: Sequence[str]) -> bool:
    return rules.four_alike is not None and len(set(_ranks(cards))) == 1


def card_marks(rules: Rules, cards: Sequence[str]) -> list[dict[str, Any]]:
    """For each card of a hand that is turned up: whether it counts (Scat), or its points (Golf)."""
    if isinstance(rules, ScatRules):
        _, suit = best_suit(rules, cards)
        return [{"counts": suit in (None, card[-1])} for card in cards]
    if is_four_alike(rules, cards):
        return [{"paired": True} for _ in cards]
    ranks, paired = _ranks(cards), paired_slots(rules, cards)
    alone = tuple(rules.points[rank] for rank in ranks)
    return [
        {"points": int(slot_points(slot, ranks, alone, rules.pairing)), "paired": slot in paired}
        for slot in range(len(cards))
    ]
