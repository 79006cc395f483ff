"""A card's rank and suit in a lane loop. `sim.cards` says how cards are numbered."""

from sim.jit.marks import inlined
from sim.jit.values import byte

SUITS = (0, 1, 2, 3)


@inlined
def rank_of(card: int) -> int:
    return byte(card >> 2)


@inlined
def suit_of(card: int) -> int:
    return byte(card & 3)


@inlined
def card_of(rank: int, suit: int) -> int:
    return len(SUITS) * rank + suit
