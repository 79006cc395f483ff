"""Reading a card inside a strategy. Each also takes an array of cards."""

from sim.core.cards import ACE
from sim.jit.users import jitable


@jitable
def rank_of(card: int) -> int:
    """0 to 12 for 2 to 10, J, Q, K, A; -1 for NO_CARD."""
    return card >> 2


@jitable
def suit_of(card: int) -> int:
    """0 to 3 for clubs, diamonds, hearts, spades; -1 for NO_CARD."""
    return card & 3 | card >> 7


@jitable
def card_points(card: int) -> int:
    """Ace 11, court cards 10, the rest their number; 0 for NO_CARD."""
    number = (card >> 2) + 2
    return (number - (number > 10) * (number - 10) + (card >> 2 == ACE)) * (card >= 0)
