"""The rules of Golf, as steps that move every lane of a table on by one decision."""

from sim.dealing import aim_draws, bit_of, draw_card, reshuffle
from sim.engine.cards import rank_of
from sim.engine.lanes import each_lane
from sim.engine.table import Table
from sim.engine.turns import end_turn, find_lowest, finish, note_knock, open_round, pass_turn
from sim.engine.values import bits, byte, each, inlined, item, least, pick, short
from sim.golf.layout import Moment, cards_of, has_knock, known_points, known_ranks, moment, slots
from sim.golf.scoring import UNKNOWN, layout_score
from sim.moves import (
    BY_ALL_UP,
    BY_KNOCK,
    DRAW,
    FLIP,
    KNOCK,
    NO_CARD,
    NOBODY,
    OVER,
    PLACE,
    STOCK,
    TAKE,
    TOSS,
    WAIT,
)

FIRST_NEAR_SLOT = 2


@inlined
def points_of(card: int, now: Moment) -> int:
    return item(now.rank_points, rank_of(card))


@inlined
def can_knock(table: Table, now: Moment, lane: int) -> bool:
    return bool(has_knock(table) & now.knocking_open & (table.knocker[lane] == NOBODY))


@inlined
def can_toss(table: Table, now: Moment, lane: int) -> bool:
    return bool(now.toss_taken | (table.taken[lane] == 0))


@inlined
def is_legal(table: Table, now: Moment, decision: int, move: int, lane: int) -> bool:
    is_slot = bits(move) < len(slots(table))
    at_draw = (move == STOCK) | (move == TAKE) | ((move == KNOCK) & can_knock(table, now, lane))
    at_swap = is_slot | ((move == TOSS) & can_toss(table, now, lane))
    at_flip = is_slot & (item(known_ranks(table, now.seat, lane), move) == UNKNOWN)
    return bool(pick(decision == DRAW, at_draw, pick(decision == PLACE, at_swap, at_flip)))


@inlined
def _is_refused(table: Table, now: Moment, decision: int, lane: int) -> bool:
    legal = is_legal(table, now, decision, table.move[lane], lane)
    return bool((table.phase[lane] == decision) & (not legal))


@inlined
def _lay_out(slot: int, table: Table, now: Moment, seat: int, lane: int) -> None:
    card, looked_at = table.hand[seat, slot, lane], has_knock(table) & (slot >= FIRST_NEAR_SLOT)
    table.known[seat, slot, lane] = pick(looked_at, rank_of(card), UNKNOWN)
    table.worth[seat, slot, lane] = pick(looked_at, points_of(card, now), now.guess)
    if has_knock(table):
        table.given_up[seat, slot, lane] = UNKNOWN


@inlined
def _look_at_layout(table: Table, now: Moment, seat: int, lane: int) -> None:
    each(_lay_out, slots(table), table, now, seat, lane)
    table.picked_up[seat, lane] = 0


@inlined
def _begin(table: Table, now: Moment, phase: int, lane: int) -> None:
    table.top_points[lane] = points_of(table.top[lane], now)
    table.phase[lane] = pick(table.phase[lane] == OVER, OVER, phase)


def deal(table: Table) -> None:
    open_round(table)
    now = moment(table)
    for seat in range(now.players):
        each_lane(_look_at_layout, table.width, table, now, seat)
    if table.opening_flips:
        table.turn, table.decision, table.flips_left = 0, FLIP, table.opening_flips
    each_lane(_begin, table.width, table, now, byte(table.decision))


@inlined
def _estimate(table: Table, now: Moment, lane: int) -> int:
    return layout_score(known_ranks(table, now.seat, lane), known_points(table, now.seat, lane), now)


@inlined
def _draw(table: Table, now: Moment, lane: int) -> None:
    moving, move, top = table.phase[lane] == DRAW, table.move[lane], table.top[lane]
    takes, draws = moving & (move == TAKE), moving & (move == STOCK)
    card = pick(takes, top, draw_card(table, draws, lane))
    table.drawn[lane] = card
    table.drawn_points[lane] = points_of(card, now)
    table.taken[lane] = takes
    table.top[lane] = pick(takes, NO_CARD, top)
    table.turns[lane] = pick(moving, bits(now.turn), table.turns[lane])
    table.phase[lane] = pick(takes | draws, PLACE, pick(moving, WAIT, OVER))
    if has_knock(table):
        note_knock(table, now, moving & (move == KNOCK), _estimate(table, now, lane), lane)


@inlined
def _learn(slot: int, table: Table, seat: int, chosen: int, card: int, points: int, lane: int) -> None:
    """The owner sees that `card` is in the `chosen` slot."""
    here, known = chosen == slot, table.known[seat, slot, lane]
    table.hand[seat, slot, lane] = pick(here, card, table.hand[seat, slot, lane])
    table.known[seat, slot, lane] = pick(here, rank_of(card), known)
    table.worth[seat, slot, lane] = pick(here, points, table.worth[seat, slot, lane])
    if has_knock(table):
        table.given_up[seat, slot, lane] = pick(here, known, table.given_up[seat, slot, lane])


@inlined
def _swap(table: Table, now: Moment, lane: int) -> None:
    seat, moving, drawn = now.seat, table.phase[lane] == PLACE, table.drawn[lane]
    slot = pick(moving, table.move[lane], TOSS)
    thrown = pick(slot == TOSS, drawn, item(cards_of(table, seat, lane), slot))
    each(_learn, slots(table), table, seat, slot, drawn, table.drawn_points[lane], lane)
    table.top[lane] = pick(moving, thrown, table.top[lane])
    table.top_points[lane] = pick(moving, points_of(thrown, now), table.top_points[lane])
    if has_knock(table):
        others = byte(table.picked_up[seat, lane] & ~bit_of(slot))
        table.picked_up[seat, lane] = others | pick(table.taken[lane] != 0, byte(bit_of(slot)), 0)
    must_flip = now.flip_after_toss & (slot == TOSS)
    table.phase[lane] = pick(moving, pick(must_flip, FLIP, WAIT), table.phase[lane])


@inlined
def _flip(table: Table, now: Moment, next_phase: int, lane: int) -> None:
    moving = table.phase[lane] == FLIP
    slot = pick(moving, table.move[lane], TOSS)
    card = item(cards_of(table, now.seat, lane), slot)
    each(_learn, slots(table), table, now.seat, slot, card, points_of(card, now), lane)
    table.phase[lane] = pick(moving, next_phase, table.phase[lane])


@inlined
def _end_turn(table: Table, now: Moment, lane: int) -> bool:
    if has_knock(table):
        return end_turn(table, now, BY_KNOCK, lane)
    all_up = least(known_ranks(table, now.seat, lane)) != UNKNOWN
    goes_out = all_up & (table.phase[lane] == WAIT) & (table.knocker[lane] == NOBODY)
    note_knock(table, now, goes_out, _estimate(table, now, lane), lane)
    finish(table, goes_out & (not now.last_turn), BY_ALL_UP, lane)
    return end_turn(table, now, BY_ALL_UP, lane)


@inlined
def _count_opening_flip(table: Table) -> int:
    """Move on to the next opening flip, or to the first turn. Returns the lanes' next phase."""
    table.flips_left -= 1
    if table.flips_left == 0:
        if table.seat + 1 == table.players:
            pass_turn(table)
        else:
            table.seat, table.flips_left = table.seat + 1, table.opening_flips
    return byte(table.decision)


def advance(table: Table) -> None:
    """Make the move of each lane that has this decision, and go on to the next decision."""
    now, decision = moment(table), table.decision
    table.illegal = each_lane(_is_refused, table.width, table, now, byte(decision))
    if table.illegal:
        return
    if decision == DRAW:
        reshuffle(table)
        aim_draws(table)
        each_lane(_draw, table.width, table, now)
        table.decision = PLACE
        return
    if decision == PLACE:
        each_lane(_swap, table.width, table, now)
        if now.flip_after_toss:
            table.decision = FLIP
            return
    else:
        next_phase = _count_opening_flip(table) if now.turn == 0 else byte(WAIT)
        each_lane(_flip, table.width, table, now, next_phase)
    if now.turn > 0:
        table.live = each_lane(_end_turn, table.width, table, now)
        pass_turn(table)


@inlined
def _turn_over(table: Table, now: Moment, seat: int, lane: int) -> None:
    cards = cards_of(table, seat, lane)
    table.score[seat, lane] = layout_score(each(rank_of, cards), each(points_of, cards, now), now)


@inlined
def _charge(table: Table, now: Moment, seat: int, lane: int) -> None:
    knocked, score = table.knocker[lane] == byte(seat), table.score[seat, lane]
    beaten = table.lowest[lane] < score
    table.held[lane] = pick(knocked, byte(not beaten), table.held[lane])
    score = short(score + pick(knocked & beaten, now.failed_knock_points, 0))
    table.score[seat, lane] = table.cost[seat, lane] = score
    table.standing_after[seat, lane] = short(table.standing[seat, lane] + score)


@inlined
def _close_match(table: Table, now: Moment, seat: int, lane: int) -> None:
    lowest = table.standing_after[seat, lane] == table.lowest[lane]
    table.stays_in[seat, lane] = now.rounds_left > 0
    table.wins_match[seat, lane] = lowest & (now.rounds_left == 0)


def showdown(table: Table) -> None:
    """Score every lane, and in a match add to the totals."""
    now = moment(table)
    for seat in range(now.players):
        each_lane(_turn_over, table.count, table, now, seat)
    find_lowest(table, table.score)
    for seat in range(now.players):
        each_lane(_charge, table.count, table, now, seat)
    if now.in_match:
        find_lowest(table, table.standing_after)
        for seat in range(now.players):
            each_lane(_close_match, table.count, table, now, seat)


def look_again(table: Table) -> None:
    """Bring what the owners know on a one-lane table up to date after its hidden cards were changed."""
    now = moment(table)
    table.drawn_points[0] = points_of(table.drawn[0], now)
    for seat in range(table.players):
        for slot, card in enumerate(cards_of(table, seat, 0)):
            if table.known[seat, slot, 0] != UNKNOWN:
                table.known[seat, slot, 0], table.worth[seat, slot, 0] = rank_of(card), points_of(card, now)
