"""The parts of a round that Scat and Golf share: its start, knocking, the end of a turn, who is lowest."""

from typing import Any

from sim.dealing import deal_cards, fill_stock, set_keys
from sim.engine.lanes import each_lane
from sim.engine.table import Table
from sim.engine.values import bits, byte, compiled, inlined, pick, short, spliced
from sim.moves import BY_TURN_LIMIT, DRAW, NO_CARD, NOBODY, OVER, WAIT
from sim.rules import TURN_LIMIT


@inlined
def _clear(table: Table, count: int, deck_size: int, lane: int) -> None:
    fill_stock(table, deck_size, lane)
    table.origin[lane] = lane
    table.phase[lane] = pick(short(lane) < count, DRAW, OVER)
    table.knocker[lane] = NOBODY
    table.drawn[lane] = NO_CARD
    table.dealt[lane] = table.turns[lane] = table.taken[lane] = table.ending[lane] = 0
    table.knock_turn[lane] = table.knock_score[lane] = 0


@inlined
def open_round(table: Table) -> None:
    """Deal the first `count` lanes and give seat 0 the first turn."""
    table.width = table.live = table.count
    table.seat = table.flips_left = table.illegal = 0
    table.turn = 1
    table.decision = DRAW
    set_keys(table)
    each_lane(_clear, table.count, table, short(table.count), table.deck_size)
    deal_cards(table)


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


@spliced
def note_knock(table: Table, now: Any, knocks: bool, score: int, lane: int) -> None:
    """Remember who knocked or went out, when and on what."""
    table.knocker[lane] = pick(knocks, byte(now.seat), table.knocker[lane])
    table.knock_turn[lane] = pick(knocks, bits(now.turn), table.knock_turn[lane])
    table.knock_score[lane] = pick(knocks, short(score), table.knock_score[lane])


@spliced
def finish(table: Table, ends: bool, ending: int, lane: int) -> None:
    table.phase[lane] = pick(ends, OVER, table.phase[lane])
    table.ending[lane] = pick(ends, byte(ending), table.ending[lane])


@inlined
def end_turn(table: Table, now: Any, after_last_turns: int, lane: int) -> bool:
    """End the round if play is back at the knocker or at the turn limit. Returns whether it goes on."""
    waiting, knocker = table.phase[lane] == WAIT, table.knocker[lane]
    back_at_knocker = knocker == byte(seat_after(now.seat, 1, now.players))
    ends = waiting & (back_at_knocker | ((knocker == NOBODY) & (now.turn >= TURN_LIMIT)))
    goes_on = waiting & (not ends)
    table.phase[lane] = pick(goes_on, DRAW, OVER)
    table.ending[lane] = pick(
        ends, pick(back_at_knocker, byte(after_last_turns), BY_TURN_LIMIT), table.ending[lane]
    )
    table.drawn[lane] = NO_CARD
    table.taken[lane] = 0
    return bool(goes_on)


@inlined
def pass_turn(table: Table) -> None:
    table.seat = seat_after(table.seat, 1, table.players)
    table.turn += 1
    table.decision = DRAW


@inlined
def _compare(table: Table, rows: Any, seat: int, lane: int) -> None:
    value, lowest = rows[seat, lane], table.lowest[lane]
    lower = (seat == 0) | (value < lowest)
    table.lowest[lane] = pick(lower, value, lowest)
    table.at_lowest[lane] = pick(lower, 1, byte(table.at_lowest[lane] + (value == lowest)))


@compiled
def find_lowest(table: Table, rows: Any) -> None:
    """Set `lowest` to the least of the seats' `rows`, and `at_lowest` to how many have it."""
    for seat in range(table.players):
        each_lane(_compare, table.count, table, rows, seat)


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
