"""Golf's part of a block's state: its rows, what all lanes share at a decision, and reading a layout."""

from typing import Any, NamedTuple

from sim.core.cards import RANK_NAMES
from sim.engine.dealing import coin_counter
from sim.engine.state import DECK_ROWS, SLOTS, State, by_lane, by_slot, constant
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import FOUR_ALIKE_OFF, SMALL_LAYOUT, PairRules
from sim.games.rule_numbers import numbers_reader
from sim.jit.lookup import looked_up
from sim.jit.marks import inlined
from sim.jit.structs import NestedRows, Rows
from sim.jit.values import byte, each, indices, pick

RANKS = tuple(range(len(RANK_NAMES)))
_read_rules = numbers_reader(GolfRules)


class GolfState(State):
    known: NestedRows = by_slot()  # the rank, as far as the owner knows it
    picked_up: Rows = by_lane(by_seat=True, history=True)  # a bit for each slot filled from the pile
    given_up: NestedRows = by_slot(history=True)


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
    rules: Any
    """`GolfRules.numbers`, by name."""
    pairing: PairRules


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
    rules = _read_rules(state, full)
    # What a state never meets is a constant here, so that its kernels leave it out.
    pairing = PairRules(
        rules.column_pairs,
        rules.row_pairs,
        rules.negative_pairs_kept,
        pick(full | small, rules.four_alike, FOUR_ALIKE_OFF),
        full & small & rules.diagonal_pairs,
        small & rules.pair_once,
    )
    return Moment(
        state.players,
        state.seat,
        state.turn,
        coin_counter(state),
        state.knocks_barred == 0,
        state.in_match != 0,
        byte(state.rounds_left),
        rules,
        pairing,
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
    return looked_up((*now.rules.points, now.rules.guess, now.rules.guess), rank)
