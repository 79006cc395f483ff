"""What a counter-strategy sees of a Scat view beyond the expert's features."""

from typing import Any

from sim.core.cards import ACE
from sim.engine.ranks_and_suits import SUITS
from sim.games.network_inputs import flag, is_value, own_turn_of, sorted_indices
from sim.games.scat.features import is_unseen
from sim.games.scat.scoring import points_in, suit_total
from sim.games.scat.view import ScatView
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, short

RANKS = tuple(range(ACE + 1))
SCORES = tuple(range(8, 31))
ROUNDS_OF_TURNS = tuple(range(3, 12))


@inlined
def _unseen_in(rank: int, suit: int, unseen: tuple[bool, ...]) -> int:
    return flag(not item(each(_unseen_by_suit, SUITS, rank, unseen), suit))


@inlined
def _unseen_by_suit(suit: int, rank: int, unseen: tuple[bool, ...]) -> bool:
    return is_unseen(rank, suit, unseen)


@inlined
def _suit_in_full(suit: int, view: ScatView) -> Any:
    return (
        each(_unseen_in, RANKS, suit, view.unseen),
        each(points_in, view.rival_cards[0], suit),
        byte(2 * item(view.rival_spurned[0], suit)),
        suit_total(suit, view.hand),
        byte(2 * points_in(view.top, suit)),
    )


@inlined
def _suit_key(suit: int, view: ScatView) -> int:
    return short(-64 * suit_total(suit, view.hand) - suit_total(suit, view.rival_cards[0]))


@inlined
def finer_features(view: ScatView) -> Any:
    """What the expert's features blur: every card seen, each of the rival's cards, the score and the turn."""
    suits = each(_suit_in_full, sorted_indices(each(_suit_key, SUITS, view)), view)
    return suits, each(is_value, SCORES, view.score), each(is_value, ROUNDS_OF_TURNS, own_turn_of(view))
