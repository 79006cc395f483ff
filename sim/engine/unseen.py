"""The cards that a seat cannot place: those in the stock, and those in hands that it has not seen.

They are a set, so this suits only a game with one deck.
"""

from sim.engine.dealing import CARDS_A_ROW, bit_of
from sim.engine.state import DECK_ROWS, State
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, pick, total

ROWS = tuple(range(DECK_ROWS))


@inlined
def _place_of(card: int) -> tuple[int, int]:
    return byte(card & -CARDS_A_ROW), bit_of(card)


@inlined
def _bit_in_row(place: tuple[int, int], row: int) -> int:
    return pick(place[0] == byte(row * CARDS_A_ROW), place[1], 0)


@inlined
def _hand_in_row(row: int, places: tuple[tuple[int, int], ...]) -> int:
    return total(each(_bit_in_row, places, row))


@inlined
def _as_set(cards: tuple[int, ...]) -> tuple[int, ...]:
    return each(_hand_in_row, ROWS, each(_place_of, cards))


@inlined
def _row_of(cards: tuple[int, ...], row: int) -> int:
    return cards[row]


@inlined
def _unseen_row(row: int, state: State, hidden: tuple[tuple[int, ...], ...], lane: int) -> int:
    return bits(state.stock[row, lane] | total(each(_row_of, hidden, row)))


@inlined
def unseen_rows(state: State, hidden: tuple[tuple[int, ...], ...], lane: int) -> tuple[int, ...]:
    """The set of the stock and the `hidden` cards of each hand, where NO_CARD adds nothing."""
    return each(_unseen_row, ROWS, state, each(_as_set, hidden), lane)
