"""The rules of Scat, as steps that move every lane of a table on by one decision."""

from typing import NamedTuple

from sim.dealing import aim_draws, coin_counter, draw_card, reshuffle
from sim.engine.cards import SUITS, suit_of
from sim.engine.lanes import each_lane
from sim.engine.table import Layout, Rows, Table
from sim.engine.turns import end_turn, find_lowest, finish, note_knock, open_round, pass_turn
from sim.engine.values import bits, byte, each, inlined, item, pick, short
from sim.moves import (
    BY_KNOCK,
    BY_STOCK,
    BY_THIRTY_ONE,
    DRAW,
    DRAWN,
    KNOCK,
    NO_CARD,
    NOBODY,
    OVER,
    PLACE,
    STOCK,
    TAKE,
    WAIT,
)
from sim.rules import ScatRules
from sim.scat.scoring import THIRTY_ONE, card_points, hand_halves, lives_lost

SLOTS = (0, 1, 2)


def rule_numbers(rules: ScatRules) -> dict[str, int]:
    """The rules in the form that the steps read."""
    return {
        "lives": rules.lives,
        "fewest_lives": 0 if rules.county else 1,
        "three_of_a_kind": int(2 * rules.three_of_a_kind),
        "failed_knock_lives": rules.failed_knock_lives,
        "tied_knock_lives": int(rules.tied_knocker == "loses"),
        "min_knock": rules.min_knock,
        "first_turn_knock": rules.first_turn_knock,
        "reshuffles": rules.empty_stock == "reshuffle",
    }


LAYOUT = Layout(
    hand_size=len(SLOTS),
    scored_from="halves",
    numbers=tuple(rule_numbers(ScatRules())),
    rows=(
        Rows("halves", by_seat=True),
        Rows("picked_up", by_seat=True),  # a bit for each slot whose card came from the pile
        Rows("takes", by_seat=True),
        Rows("spurned", by_seat=True, each=len(SUITS)),
    ),
)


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


@inlined
def moment(table: Table) -> Moment:
    return Moment(
        table.players,
        table.seat,
        table.turn,
        coin_counter(table),
        table.in_match != 0,
        byte(table.lives),
        byte(table.fewest_lives),
        byte(table.three_of_a_kind),
        byte(table.failed_knock_lives),
        byte(table.tied_knock_lives),
        byte(table.min_knock),
        ((table.first_turn_knock != 0) | (table.turn > table.players)) & (table.knocks_barred == 0),
        table.reshuffles != 0,
    )


@inlined
def hand_of(table: Table, seat: int, lane: int) -> tuple[int, int, int]:
    return table.hand[seat, 0, lane], table.hand[seat, 1, lane], table.hand[seat, 2, lane]


@inlined
def can_knock(table: Table, now: Moment, lane: int) -> bool:
    enough = table.halves[now.seat, lane] >= byte(2 * now.min_knock)
    return bool(now.knocking_open & enough & (table.knocker[lane] == NOBODY))


@inlined
def is_legal(table: Table, now: Moment, decision: int, move: int, lane: int) -> bool:
    at_draw = (move == STOCK) | (move == TAKE) | ((move == KNOCK) & can_knock(table, now, lane))
    at_discard = (bits(move) < DRAWN) | ((move == DRAWN) & (table.taken[lane] == 0))
    return bool(pick(decision == DRAW, at_draw, at_discard))


@inlined
def _is_refused(table: Table, now: Moment, decision: int, lane: int) -> bool:
    legal = is_legal(table, now, decision, table.move[lane], lane)
    return bool((table.phase[lane] == decision) & (not legal))


@inlined
def _clear_spurned(suit: int, table: Table, seat: int, lane: int) -> None:
    table.spurned[seat, suit, lane] = 0


@inlined
def _look_at_hand(table: Table, now: Moment, seat: int, lane: int) -> None:
    first, second, third = hand_of(table, seat, lane)
    halves = hand_halves(first, second, third, now.three_of_a_kind)
    table.halves[seat, lane] = halves
    table.picked_up[seat, lane] = table.takes[seat, lane] = 0
    each(_clear_spurned, SUITS, table, seat, lane)
    finish(table, halves == THIRTY_ONE, BY_THIRTY_ONE, lane)


def deal(table: Table) -> None:
    open_round(table)
    now = moment(table)
    for seat in range(now.players):
        each_lane(_look_at_hand, table.width, table, now, seat)


@inlined
def _spurn_suit(suit: int, table: Table, seat: int, card: int, points: int, lane: int) -> None:
    in_suit = pick(suit_of(card) == suit, points, 0)
    table.spurned[seat, suit, lane] = max(table.spurned[seat, suit, lane], in_suit)


@inlined
def _spurn(table: Table, seat: int, spurns: bool, card: int, lane: int) -> None:
    """Everyone sees which cards a player leaves on the pile or throws there."""
    each(_spurn_suit, SUITS, table, seat, card, pick(spurns, card_points(card), 0), lane)


@inlined
def _draw(table: Table, now: Moment, lane: int) -> None:
    moving, move, top = table.phase[lane] == DRAW, table.move[lane], table.top[lane]
    takes, wants_stock = moving & (move == TAKE), moving & (move == STOCK)
    draws = wants_stock & (table.stock_size[lane] > 0)
    table.drawn[lane] = pick(takes, top, draw_card(table, draws, lane))
    table.taken[lane] = takes
    table.top[lane] = pick(takes, NO_CARD, top)
    table.takes[now.seat, lane] = byte(table.takes[now.seat, lane] + takes)
    _spurn(table, now.seat, wants_stock, top, lane)
    table.turns[lane] = pick(moving, bits(now.turn), table.turns[lane])
    table.phase[lane] = pick(takes | draws, PLACE, pick(moving, WAIT, OVER))
    note_knock(table, now, moving & (move == KNOCK), byte(table.halves[now.seat, lane] >> 1), lane)
    finish(table, wants_stock & (not draws) & (table.knocker[lane] == NOBODY), BY_STOCK, lane)


@inlined
def _keep_drawn(slot: int, table: Table, seat: int, replaced: int, lane: int) -> None:
    table.hand[seat, slot, lane] = pick(replaced == slot, table.drawn[lane], table.hand[seat, slot, lane])


@inlined
def _discard(table: Table, now: Moment, lane: int) -> bool:
    seat, moving = now.seat, table.phase[lane] == PLACE
    slot = pick(moving, table.move[lane], DRAWN)
    thrown = item((*hand_of(table, seat, lane), table.drawn[lane]), slot)
    each(_keep_drawn, SLOTS, table, seat, slot, lane)
    table.top[lane] = pick(moving, thrown, table.top[lane])
    _spurn(table, seat, moving, thrown, lane)

    slot_bit = item((byte(1), byte(2), byte(4), byte(0)), slot)
    others = byte(table.picked_up[seat, lane] & ~slot_bit)
    table.picked_up[seat, lane] = others | pick(table.taken[lane] != 0, slot_bit, 0)

    first, second, third = hand_of(table, seat, lane)
    halves = hand_halves(first, second, third, now.three_of_a_kind)
    table.halves[seat, lane] = pick(moving, halves, table.halves[seat, lane])
    table.phase[lane] = pick(moving, WAIT, table.phase[lane])
    finish(table, moving & (halves == THIRTY_ONE), BY_THIRTY_ONE, lane)
    return end_turn(table, now, BY_KNOCK, lane)


def advance(table: Table) -> None:
    """Make the move of each lane that has this decision, and go on to the next decision."""
    now = moment(table)
    table.illegal = each_lane(_is_refused, table.width, table, now, byte(table.decision))
    if table.illegal:
        return
    if table.decision == DRAW:
        if now.reshuffles:
            reshuffle(table)
        aim_draws(table)
        each_lane(_draw, table.width, table, now)
        table.decision = PLACE
    else:
        table.live = each_lane(_discard, table.width, table, now)
        pass_turn(table)


@inlined
def _show(table: Table, seat: int, lane: int) -> None:
    table.score[seat, lane] = table.halves[seat, lane]


@inlined
def _lose_lives(table: Table, now: Moment, seat: int, lane: int) -> None:
    knocked = table.knocker[lane] == byte(seat)
    lost = lives_lost(
        table.halves[seat, lane],
        byte(table.lowest[lane]),
        table.at_lowest[lane] > 1,
        knocked,
        table.ending[lane],
        now.failed_knock_lives,
        now.tied_knock_lives,
    )
    table.cost[seat, lane] = lost
    table.held[lane] = pick(knocked, byte(lost == 0), table.held[lane])


@inlined
def _count_survivor(table: Table, now: Moment, seat: int, lane: int) -> None:
    lives = short(table.standing[seat, lane] - table.cost[seat, lane])
    table.standing_after[seat, lane] = lives
    table.survivors[lane] = byte(pick(seat == 0, 0, table.survivors[lane]) + (lives >= now.fewest_lives))


@inlined
def _put_out(table: Table, now: Moment, seat: int, lane: int) -> None:
    reprieved = table.survivors[lane] == 0
    lives = pick(reprieved, now.fewest_lives, table.standing_after[seat, lane])
    table.standing_after[seat, lane] = lives
    table.stays_in[seat, lane] = lives >= now.fewest_lives
    table.wins_match[seat, lane] = (lives >= now.fewest_lives) & (table.survivors[lane] == 1)


def showdown(table: Table) -> None:
    """Score every lane, and in a match work out who is left."""
    now = moment(table)
    for seat in range(now.players):
        each_lane(_show, table.count, table, seat)
    find_lowest(table, table.score)
    for seat in range(now.players):
        each_lane(_lose_lives, table.count, table, now, seat)
    if now.in_match:
        for seat in range(now.players):
            each_lane(_count_survivor, table.count, table, now, seat)
        for seat in range(now.players):
            each_lane(_put_out, table.count, table, now, seat)


def look_again(table: Table) -> None:
    """Bring a one-lane table's scores up to date after its hidden cards were changed."""
    for seat in range(table.players):
        table.halves[seat, 0] = hand_halves(*hand_of(table, seat, 0), table.three_of_a_kind)
