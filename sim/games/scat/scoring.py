"""What a Scat hand is worth, and who loses lives. Scores here are in half points, as a hand can be 30.5."""

from typing import Any

from sim.core.cards import ACE
from sim.core.moves import BY_THIRTY_ONE, NO_CARD
from sim.engine.ranks_and_suits import SUITS, card_of, rank_of, suit_of
from sim.jit.lookup import TABLE_SIZE, looked_up
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, most, pick, position, total

BEST_SCORE = 31
THIRTY_ONE = 2 * BEST_SCORE


def from_halves(halves: int) -> float:
    """A score: an int unless it has a half."""
    return halves / 2 if halves % 2 else halves // 2


@inlined
def card_points(card: int) -> int:
    """Ace 11, court cards 10, the rest their number."""
    rank = rank_of(card)
    return byte(min(byte(rank + 2), byte(10)) + (rank == ACE))


HALVES_BY_RANK = tuple(2 * card_points(card_of(rank, 0)) for rank in range(TABLE_SIZE))


@inlined
def _halves(card: int) -> int:
    return looked_up(HALVES_BY_RANK, rank_of(card))


@inlined
def points_in(card: int, suit: int) -> int:
    return pick((card != NO_CARD) & (suit_of(card) == byte(suit)), card_points(card), 0)


@inlined
def suit_total(suit: int, cards: tuple[int, ...]) -> int:
    return total(each(points_in, cards, suit))


@inlined
def collected_suit(cards: tuple[int, ...]) -> int:
    """The suit in which a rival has picked up most, or NO_CARD."""
    totals = each(suit_total, SUITS, cards)
    return pick(cards[0] == NO_CARD, NO_CARD, position(totals, most(totals)))


@inlined
def hand_halves(first: int, second: int, third: int, three_of_a_kind: int) -> int:
    """Twice the hand's score. `three_of_a_kind` is twice what three of a kind scores, or 0."""
    second_halves, third_halves = _halves(second), _halves(third)
    with_first = byte(
        _halves(first)
        + pick(suit_of(first) == suit_of(second), second_halves, 0)
        + pick(suit_of(first) == suit_of(third), third_halves, 0)
    )
    with_second = byte(second_halves + pick(suit_of(second) == suit_of(third), third_halves, 0))
    best = most((with_first, with_second, third_halves))
    alike = bits((first ^ second) | (first ^ third)) < len(SUITS)  # only their suits differ
    return max(best, pick(alike, three_of_a_kind, 0))


@inlined
def lives_lost(halves: int, lowest: int, shared: bool, knocked: bool, ending: int, rules: Any) -> int:
    """What one player loses. `shared` says that several have the `lowest` score. `rules` are as numbers."""
    if_shared = byte(pick(knocked, rules.tied_knocker_loses, not rules.tied_lowest_safe))
    at_stake = pick(shared, if_shared, pick(knocked, rules.failed_knock_lives, 1))
    return pick(ending == BY_THIRTY_ONE, byte(halves < THIRTY_ONE), pick(halves == lowest, at_stake, 0))
