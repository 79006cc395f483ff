"""Counts the cards that nobody has seen, where cards lie face up and all players know the same."""

from sim.core.moves import FLIP, NO_CARD, PLACE
from sim.engine.dealing import in_stock
from sim.games.golf.scoring import UNKNOWN
from sim.games.golf.state import GolfState, Moment, cards_of, known_ranks, rank_in
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, indices, item, pick


@inlined
def _count_stock(state: GolfState, rank: int, lane: int) -> None:
    state.out_of_sight[rank, lane] = in_stock(state, rank, lane)


@inlined
def _add(rank: int, state: GolfState, hidden: int, shown: int, also_shown: int, lane: int) -> None:
    change = byte(byte(hidden == byte(rank)) - byte(shown == byte(rank)) - byte(also_shown == byte(rank)))
    state.out_of_sight[rank, lane] = byte(state.out_of_sight[rank, lane] + change)


@inlined
def _count_slot(state: GolfState, now: Moment, seat: int, slot: int, lane: int) -> None:
    rank, none = rank_in(state.hand[seat, slot, lane], now), byte(NO_CARD)
    hidden = pick(state.known[seat, slot, lane] == UNKNOWN, rank, none)
    each(_add, indices(state.ranks), state, hidden, none, none, lane)


@inlined
def count_out_of_sight(state: GolfState, now: Moment) -> None:
    """Count afresh, between turns."""
    for rank in range(len(state.ranks)):
        each_lane(_count_stock, state.width, state, rank)
    for seat in range(state.players):
        for slot in range(len(state.slots)):
            each_lane(_count_slot, state.width, state, now, seat, slot)


@inlined
def _turned_up(state: GolfState, now: Moment, moving: bool, lane: int) -> int:
    """The rank in the slot of the move, if that is face down."""
    slot = state.move[lane]
    is_slot = moving & (bits(slot) < len(state.slots))
    face_down = is_slot & (item(known_ranks(state, now.seat, lane), slot) == UNKNOWN)
    return pick(face_down, rank_in(item(cards_of(state, now.seat, lane), slot), now), NO_CARD)


@inlined
def fresh_rank(state: GolfState, now: Moment, lane: int) -> int:
    """That of a card from the stock, which is still counted until it is placed."""
    fresh = (state.phase[lane] == PLACE) & (state.taken[lane] == 0)
    return pick(fresh, rank_in(state.drawn[lane], now), NO_CARD)


@inlined
def see_swap(state: GolfState, now: Moment, lane: int) -> None:
    old = _turned_up(state, now, state.phase[lane] == PLACE, lane)
    each(_add, indices(state.ranks), state, byte(NO_CARD), old, fresh_rank(state, now, lane), lane)


@inlined
def see_flip(state: GolfState, now: Moment, lane: int) -> None:
    shown = _turned_up(state, now, state.phase[lane] == FLIP, lane)
    each(_add, indices(state.ranks), state, byte(NO_CARD), shown, byte(NO_CARD), lane)
