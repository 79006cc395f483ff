"""The parts of a round that all games share: its start, knocking, the end of a turn, the totals."""

from typing import Any

from sim.core.moves import BY_TURN_LIMIT, DRAW, NO_CARD, NOBODY, OVER, TURN_LIMIT, WAIT
from sim.engine.dealing import deal_cards, fill_stocks, set_keys
from sim.engine.state import State
from sim.jit.lanes import WIDEST_VECTOR, each_lane
from sim.jit.marks import compiled, inlined
from sim.jit.values import bits, byte, pick, short


@inlined
def _clear(state: State, count: int, deck_size: int, lane: int) -> None:
    state.stock_size[lane] = deck_size
    state.origin[lane] = lane
    state.phase[lane] = pick(short(lane) < count, DRAW, OVER)
    state.knocker[lane] = NOBODY
    state.drawn[lane] = NO_CARD
    state.draws[lane] = state.turns[lane] = state.taken[lane] = state.ending[lane] = 0
    state.knock_turn[lane] = 0


@inlined
def open_round(state: State) -> None:
    """Deal the first `count` lanes and give seat 0 the first turn."""
    state.width = state.live = state.count
    state.seat = state.flips_left = state.illegal = state.members_drawn = state.cards_dealt = 0
    state.turn = 1
    state.decision = DRAW
    set_keys(state)
    lanes = state.count + -state.count % WIDEST_VECTOR  # as many as compaction looks at
    each_lane(_clear, lanes, state, short(state.count), state.deck_size)
    fill_stocks(state, lanes)
    deal_cards(state)


@inlined
def seat_after(seat: int, steps: int, players: int) -> int:
    """The seat `steps` to the left, for fewer steps than a full circle."""
    return pick(seat + steps < players, seat + steps, seat + steps - players)


@inlined
def rival_seat(rival: int, now: Any) -> int:
    """The seat of a rival, counted in order of play from 0. Rivals who do not exist get seat 0."""
    return pick(rival + 1 < now.players, seat_after(now.seat, rival + 1, now.players), 0)


@inlined
def rival_in_seat(seat: int, now: Any) -> int:
    """Which rival sits in `seat`, or NOBODY for that."""
    rival = byte(seat - byte(now.seat) - 1)
    return pick(seat == NOBODY, NOBODY, pick(rival < 0, byte(rival + now.players), rival))


@inlined
def _is_refused(is_legal: Any, state: State, now: Any, decision: int, lane: int) -> bool:
    legal = is_legal(state, now, decision, state.move[lane], lane)
    return bool((state.phase[lane] == decision) & (not legal))


@inlined
def refuses_moves(is_legal: Any, state: State, now: Any) -> bool:
    """Whether any lane's move is not legal, in which case none may be made."""
    if not state.bare:
        state.illegal = each_lane(_is_refused, state.width, is_legal, state, now, byte(state.decision))
    return state.illegal > 0


@inlined
def note_knock(state: State, now: Any, knocks: bool, lane: int) -> None:
    """Remember who knocked or went out, and when."""
    state.knocker[lane] = pick(knocks, byte(now.seat), state.knocker[lane])
    state.knock_turn[lane] = pick(knocks, bits(now.turn), state.knock_turn[lane])


@inlined
def note_knock_score(state: State, knocks: bool, score: int, lane: int) -> None:
    state.knock_score[lane] = pick(knocks, short(score), state.knock_score[lane])


@inlined
def finish(state: State, ends: bool, ending: int, lane: int) -> None:
    state.phase[lane] = pick(ends, OVER, state.phase[lane])
    state.ending[lane] = pick(ends, byte(ending), state.ending[lane])


@inlined
def end_turn(state: State, now: Any, after_last_turns: int, lane: int) -> bool:
    """End the round if play is back at the knocker or at the turn limit. Returns whether it goes on."""
    waiting, knocker = state.phase[lane] == WAIT, state.knocker[lane]
    back_at_knocker = knocker == byte(seat_after(now.seat, 1, now.players))
    ends = waiting & (back_at_knocker | ((knocker == NOBODY) & (now.turn >= TURN_LIMIT)))
    goes_on = waiting & (not ends)
    state.phase[lane] = pick(goes_on, DRAW, OVER)
    state.ending[lane] = pick(
        ends, pick(back_at_knocker, byte(after_last_turns), BY_TURN_LIMIT), state.ending[lane]
    )
    state.drawn[lane] = NO_CARD
    state.taken[lane] = 0
    return bool(goes_on)


@inlined
def pass_turn(state: State) -> None:
    state.seat = seat_after(state.seat, 1, state.players)
    state.turn += 1
    state.decision = DRAW


@inlined
def _compare(state: State, rows: Any, seat: int, lane: int) -> None:
    value, lowest = rows[seat, lane], state.lowest[lane]
    lower = (seat == 0) | (value < lowest)
    state.lowest[lane] = pick(lower, value, lowest)
    state.at_lowest[lane] = pick(lower, 1, byte(state.at_lowest[lane] + (value == lowest)))


@compiled
def find_lowest(state: State, rows: Any) -> None:
    """Set `lowest` to the least of the seats' `rows`, and `at_lowest` to how many have it."""
    for seat in range(state.players):
        each_lane(_compare, state.count, state, rows, seat)


@inlined
def _raise_highest(state: State, rows: Any, seat: int, lane: int) -> None:
    value = rows[seat, lane]
    state.highest[lane] = pick(seat == 0, value, max(value, state.highest[lane]))


@compiled
def find_highest(state: State, rows: Any) -> None:
    """Set `highest` to the greatest of the seats' `rows`."""
    for seat in range(state.players):
        each_lane(_raise_highest, state.count, state, rows, seat)


@inlined
def _add_cost(state: State, seat: int, lane: int) -> None:
    state.standing_after[seat, lane] = short(state.standing[seat, lane] + state.cost[seat, lane])


@inlined
def _close_match(state: State, target: int, seat: int, lane: int) -> None:
    goes_on = (state.rounds_left[lane] > 0) & ((target == 0) | (state.highest[lane] < target))
    state.stays_in[seat, lane] = goes_on
    state.wins_match[seat, lane] = (state.standing_after[seat, lane] == state.lowest[lane]) & (not goes_on)


@compiled
def add_to_totals(state: State) -> None:
    """Count a round in a match that the lowest total wins, after its last round or at its target."""
    if state.in_match:
        for seat in range(state.players):
            each_lane(_add_cost, state.count, state, seat)
        find_lowest(state, state.standing_after)
        if state.target:
            find_highest(state, state.standing_after)
        for seat in range(state.players):
            each_lane(_close_match, state.count, state, short(state.target), seat)


@inlined
def next_leader(staying: int, players: int) -> int:
    """The seat that leads the next round, given a bit for each seat still in.

    The deal passes to the first of them, so the second leads.
    """
    passed = 0
    for seat in range(players):
        passed += staying >> seat & 1
        if passed == 2:
            return seat
    return 0
