"""Golf's part of a block's state: its rows, its rules as numbers, and reading a layout from them."""

from typing import NamedTuple

from sim.core.cards import RANK_NAMES
from sim.engine.dealing import coin_counter
from sim.engine.state import DECK_ROWS, SLOTS, State, by_lane, by_slot, constant
from sim.games.golf.scoring import FOUR_ALIKE_OFF, SMALL_LAYOUT
from sim.jit.lookup import looked_up
from sim.jit.marks import inlined
from sim.jit.structs import NestedRows, Row, Rows, array
from sim.jit.values import byte, each, indices, pick

RANKS = tuple(range(len(RANK_NAMES)))


class GolfState(State):
    known: NestedRows = by_slot()  # the rank, as far as the owner knows it
    picked_up: Rows = by_lane(by_seat=True, history=True)  # a bit for each slot filled from the pile
    given_up: NestedRows = by_slot(history=True)

    rank_points: Row = array("i1", len(RANKS))
    guess: int
    column_pairs: int
    row_pairs: int
    negative_pairs_kept: int
    four_alike: int
    failed_knock_points: int
    toss_taken: int
    opening_flips: int
    flip_after_toss: int
    last_turn: int
    # Only a full state heeds these.
    decks: int
    diagonal_pairs: int
    pair_once: int
    failed_knock_doubles: int
    failed_knock_worst: int
    flip_optional: int
    flip_as_turn: int


class FourCardState(GolfState):
    slots = constant(SMALL_LAYOUT)


class SixCardState(GolfState):
    slots = constant(SLOTS)
    # With cards face up, an owner knows no more than the rivals do.
    picked_up = by_lane(by_seat=True, carried=False)
    given_up = by_slot(carried=False)


class FullFourCardState(FourCardState):
    stock_rows = constant(2 * DECK_ROWS)


class FullSixCardState(SixCardState):
    stock_rows = constant(2 * DECK_ROWS)


class Moment(NamedTuple):
    """What all lanes share at a decision, read once before the loop."""

    players: int
    seat: int
    turn: int
    coin: int
    knocking_open: bool
    in_match: bool
    rounds_left: int
    rank_points: tuple[int, ...]
    guess: int
    column_pairs: bool
    row_pairs: bool
    negative_pairs_kept: bool
    four_alike: int
    failed_knock_points: int
    toss_taken: bool
    flip_after_toss: bool
    last_turn: bool
    decks: int
    diagonal_pairs: bool
    pair_once: bool
    failed_knock_doubles: bool
    failed_knock_worst: bool
    flip_optional: bool
    flip_as_turn: bool


@inlined
def _points_of_rank(rank: int, state: GolfState) -> int:
    return byte(state.rank_points[rank])


@inlined
def has_knock(state: GolfState) -> bool:
    """Whether this is Four-card Golf, where cards stay face down and a knock ends the round."""
    return len(state.slots) == SMALL_LAYOUT


@inlined
def is_full(state: GolfState) -> bool:
    """Known when a kernel is compiled, so a plain state's kernels drop the options that need a full one."""
    return len(state.stock_rows) > DECK_ROWS


@inlined
def moment(state: GolfState) -> Moment:
    full, small = is_full(state), has_knock(state)
    return Moment(
        state.players,
        state.seat,
        state.turn,
        coin_counter(state),
        state.knocks_barred == 0,
        state.in_match != 0,
        byte(state.rounds_left),
        each(_points_of_rank, RANKS, state),
        byte(state.guess),
        state.column_pairs != 0,
        state.row_pairs != 0,
        state.negative_pairs_kept != 0,
        pick(full | small, byte(state.four_alike), FOUR_ALIKE_OFF),
        byte(state.failed_knock_points),
        state.toss_taken != 0,
        state.flip_after_toss != 0,
        state.last_turn != 0,
        pick(full, byte(state.decks), 1),
        full & small & (state.diagonal_pairs != 0),
        full & small & (state.pair_once != 0),
        full & (state.failed_knock_doubles != 0),
        full & (state.failed_knock_worst != 0),
        full & (not small) & (state.flip_optional != 0),
        full & (not small) & (state.flip_as_turn != 0),
    )


@inlined
def _card(slot: int, state: GolfState, seat: int, lane: int) -> int:
    return byte(state.hand[seat, slot, lane])


@inlined
def _rank(slot: int, state: GolfState, seat: int, lane: int) -> int:
    return byte(state.known[seat, slot, lane])


@inlined
def cards_of(state: GolfState, seat: int, lane: int) -> tuple[int, ...]:
    return each(_card, indices(state.slots), state, seat, lane)


@inlined
def known_ranks(state: GolfState, seat: int, lane: int) -> tuple[int, ...]:
    return each(_rank, indices(state.slots), state, seat, lane)


@inlined
def points_of(rank: int, now: Moment) -> int:
    """SECRET and UNKNOWN count from the table's end, and get the guess."""
    return looked_up((*now.rank_points, now.guess, now.guess), rank)
