"""Golf's part of a block's state: its rows, what all lanes share at a decision, and reading a layout."""

from collections.abc import Sized
from typing import Any, NamedTuple

from sim.core.cards import NUMBERED, NUMBERS, RANK_NAMES
from sim.core.moves import EMPTY
from sim.engine.dealing import coin_counter, is_numbered
from sim.engine.ranks_and_suits import rank_of
from sim.engine.state import DECK_ROWS, State, by_lane, by_slot, constant
from sim.games.golf.layouts import LAYOUTS, MIDDLE_LAYOUT, SMALL_LAYOUT, Layout, Shape, shape_of
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import FOUR_ALIKE_OFF, PairRules
from sim.games.rule_numbers import numbers_reader
from sim.jit.lookup import looked_up
from sim.jit.marks import inlined
from sim.jit.structs import NestedRows, Rows
from sim.jit.values import byte, each, indices, pick, short

RANKS = tuple(range(len(RANK_NAMES)))
_read_rules = numbers_reader(GolfRules)


class GolfState(State):
    """`_state_for` gives these their sizes."""

    variants: Sized
    """A `constant` of 2 in a full state, and of 1 in a plain one."""
    known: NestedRows
    """The rank, as far as the owner knows it."""
    picked_up: Rows
    """With cards face down, a bit for each slot filled from the pile."""
    given_up: NestedRows
    out_of_sight: Rows
    """With cards face up, how many of each rank are in the stock or face down."""


def _state_for(layout: Layout, full: bool) -> type[GolfState]:
    seats, slots, face_up = GolfRules.max_players, layout.slots, layout.face_up
    stock_rows = len(NUMBERS) if layout.numbered else DECK_ROWS * (2 if full else layout.packs)
    ranks = len(NUMBERS if layout.numbered else RANK_NAMES)
    fields = {
        "variants": constant(1 + full),
        "slots": constant(slots),
        "ranks": constant(ranks),
        "stock_rows": constant(stock_rows),
        "stock": by_lane("u1", each=stock_rows),
        "stock_size": by_lane("u1" if layout.numbered else "i1"),
        "hand": by_slot(seats, slots),
        "known": by_slot(seats, slots, counted=not face_up),
        "picked_up": by_lane(by_seat=True, carried=not face_up, history=True),
        "given_up": by_slot(seats, slots, carried=not face_up, history=True),
        "out_of_sight": by_lane(each=ranks, carried=face_up, history=True),
    }
    name = f"{'Full' if full else 'Plain'}StateOf{slots}"
    globals()[name] = made = type(name, (GolfState,), fields)  # where pickle will look for it
    return made


STATES = {
    (game, full): _state_for(layout, full) for game, layout in LAYOUTS.items() for full in (False, True)
}


class Moment(NamedTuple):
    """What all lanes share at a decision, read once before the loop."""

    players: int
    seat: int
    turn: int
    coin: int
    knocking_open: bool
    in_match: bool
    target: int
    rules: Any
    """`GolfRules.numbers`, by name."""
    pairing: PairRules
    shape: Shape
    numbered: bool
    sets_leave: bool
    toss: int


@inlined
def has_knock(state: GolfState) -> bool:
    """Whether cards stay face down and a knock ends the round."""
    return not shape_of(state.slots).face_up


@inlined
def is_full(state: GolfState) -> bool:
    """Known when a kernel is compiled, so a plain state's kernels drop the options that need a full one."""
    return len(state.variants) > 1


@inlined
def moment(state: GolfState) -> Moment:
    full, small, shape = is_full(state), len(state.slots) == SMALL_LAYOUT, shape_of(state.slots)
    rules = _read_rules(state, full)
    # What a state never meets is a constant here, so that its kernels leave it out.
    pairing = PairRules(
        rules.column_pairs,
        (full | small) & shape.row_pairs & rules.row_pairs,
        rules.negative_pairs_kept,
        pick(small | (full & (len(state.slots) == MIDDLE_LAYOUT)), rules.four_alike, FOUR_ALIKE_OFF),
        full & small & rules.diagonal_pairs,
        small & rules.pair_once,
        shape.column_bonus & rules.column_bonus,
    )
    return Moment(
        state.players,
        state.seat,
        state.turn,
        coin_counter(state),
        state.knocks_barred == 0,
        state.in_match != 0,
        short(state.target),
        rules,
        pairing,
        shape,
        is_numbered(state),
        shape.sets_leave & rules.sets_leave,
        byte(shape.toss),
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
def rank_in(card: int, now: Moment) -> int:
    """`Deck.rank_of` for lane code."""
    rank = pick(now.numbered, byte(card - NUMBERED), rank_of(card))
    return pick((now.numbered | now.sets_leave) & (card < 0), byte(card), rank)


@inlined
def points_of(rank: int, now: Moment) -> int:
    """SECRET and UNKNOWN get the guess. Numbered cards leave no room for it in the table."""
    points = pick(now.numbered & (rank < 0), now.rules.guess, looked_up(now.rules.points, rank))
    return pick(now.shape.sets_leave & (rank == EMPTY), 0, points)
