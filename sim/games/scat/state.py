"""Scat's part of a block's state: its rows, and what all lanes share at a decision."""

from typing import Any, NamedTuple

from sim.engine.dealing import coin_counter
from sim.engine.ranks_and_suits import SUITS
from sim.engine.state import DECK_ROWS, SEATS, State, by_lane, by_slot, constant
from sim.games.rule_numbers import numbers_reader
from sim.games.scat.rules import ScatRules
from sim.jit.marks import inlined
from sim.jit.structs import NestedRows, Rows

SLOTS = (0, 1, 2)
_read_rules = numbers_reader(ScatRules)


class ScatState(State):
    slots, scored_from = constant(len(SLOTS)), "halves"
    hand = by_slot(SEATS, len(SLOTS))
    stock_rows, stock = constant(DECK_ROWS), by_lane("u1", each=DECK_ROWS)
    rounds_left = by_lane(carried=False)  # a match lasts until one player is left

    halves: Rows = by_lane(by_seat=True)  # twice the hand's score
    picked_up: Rows = by_lane(by_seat=True, history=True)  # a bit for each slot whose card came from the pile
    takes: Rows = by_lane(by_seat=True, history=True)
    spurned: NestedRows = by_lane(by_seat=True, each=len(SUITS), history=True)


class Moment(NamedTuple):
    """What all lanes share at a decision, read once before the loop."""

    players: int
    seat: int
    turn: int
    coin: int
    in_match: bool
    knocking_open: bool
    rules: Any
    """`ScatRules.numbers`, by name."""


@inlined
def moment(state: ScatState) -> Moment:
    rules = _read_rules(state, False)
    return Moment(
        state.players,
        state.seat,
        state.turn,
        coin_counter(state),
        state.in_match != 0,
        (rules.first_turn_knock | (state.turn > state.players)) & (state.knocks_barred == 0),
        rules,
    )


@inlined
def hand_of(state: ScatState, seat: int, lane: int) -> tuple[int, int, int]:
    return state.hand[seat, 0, lane], state.hand[seat, 1, lane], state.hand[seat, 2, lane]
