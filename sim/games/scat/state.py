"""Scat's part of a block's state: its rows, and its rules as numbers."""

from typing import NamedTuple

from sim.engine.dealing import coin_counter
from sim.engine.ranks_and_suits import SUITS
from sim.engine.state import State, by_lane, constant
from sim.jit.marks import inlined
from sim.jit.structs import NestedRows, Rows
from sim.jit.values import byte

SLOTS = (0, 1, 2)


class ScatState(State):
    slots, scored_from = constant(len(SLOTS)), "halves"

    halves: Rows = by_lane(by_seat=True)  # twice the hand's score
    knock_score = by_lane("i2", carried=False)  # the showdown can tell, as a knocker keeps the hand
    picked_up: Rows = by_lane(by_seat=True, history=True)  # a bit for each slot whose card came from the pile
    takes: Rows = by_lane(by_seat=True, history=True)
    spurned: NestedRows = by_lane(by_seat=True, each=len(SUITS), history=True)

    lives: int
    fewest_lives: int
    three_of_a_kind: int
    failed_knock_lives: int
    tied_knock_lives: int
    min_knock: int
    first_turn_knock: int
    reshuffles: int
    knocker_needs_highest: int
    discard_taken: int


class Moment(NamedTuple):
    """What all lanes share at a decision, read once before the loop."""

    players: int
    seat: int
    turn: int
    coin: int
    in_match: bool
    lives: int
    fewest_lives: int
    three_of_a_kind: int
    failed_knock_lives: int
    tied_knock_lives: int
    min_knock: int
    knocking_open: bool
    reshuffles: bool
    knocker_needs_highest: bool
    discard_taken: bool


@inlined
def moment(state: ScatState) -> Moment:
    return Moment(
        state.players,
        state.seat,
        state.turn,
        coin_counter(state),
        state.in_match != 0,
        byte(state.lives),
        byte(state.fewest_lives),
        byte(state.three_of_a_kind),
        byte(state.failed_knock_lives),
        byte(state.tied_knock_lives),
        byte(state.min_knock),
        ((state.first_turn_knock != 0) | (state.turn > state.players)) & (state.knocks_barred == 0),
        state.reshuffles != 0,
        state.knocker_needs_highest != 0,
        state.discard_taken != 0,
    )


@inlined
def hand_of(state: ScatState, seat: int, lane: int) -> tuple[int, int, int]:
    return state.hand[seat, 0, lane], state.hand[seat, 1, lane], state.hand[seat, 2, lane]
