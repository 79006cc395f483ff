"""The rules of Scat, as steps that move every lane of a block on by one decision."""

from sim.core.moves import (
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
from sim.engine.dealing import aim_draws, draw_card, reshuffle
from sim.engine.ranks_and_suits import SUITS, suit_of
from sim.engine.turns import (
    end_turn,
    find_highest,
    find_lowest,
    finish,
    note_knock,
    note_knock_score,
    open_round,
    pass_turn,
    refuses_moves,
)
from sim.games.scat.scoring import THIRTY_ONE, card_points, hand_halves, lives_lost
from sim.games.scat.state import SLOTS, Moment, ScatState, hand_of, moment
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, item, pick, short


@inlined
def can_knock(state: ScatState, now: Moment, lane: int) -> bool:
    enough = state.halves[now.seat, lane] >= byte(2 * now.rules.min_knock)
    return bool(now.knocking_open & enough & (state.knocker[lane] == NOBODY))


@inlined
def is_legal(state: ScatState, now: Moment, decision: int, move: int, lane: int) -> bool:
    at_draw = (move == STOCK) | (move == TAKE) | ((move == KNOCK) & can_knock(state, now, lane))
    at_discard = (bits(move) < DRAWN) | (
        (move == DRAWN) & (now.rules.discard_taken | (state.taken[lane] == 0))
    )
    return bool(pick(decision == DRAW, at_draw, at_discard))


@inlined
def _clear_spurned(suit: int, state: ScatState, seat: int, lane: int) -> None:
    state.spurned[seat, suit, lane] = 0


@inlined
def _look_at_hand(state: ScatState, now: Moment, seat: int, lane: int) -> None:
    first, second, third = hand_of(state, seat, lane)
    halves = hand_halves(first, second, third, now.rules.three_of_a_kind)
    state.halves[seat, lane] = halves
    state.picked_up[seat, lane] = state.takes[seat, lane] = 0
    each(_clear_spurned, SUITS, state, seat, lane)
    finish(state, halves == THIRTY_ONE, BY_THIRTY_ONE, lane)


def deal(state: ScatState) -> None:
    open_round(state)
    now = moment(state)
    for seat in range(now.players):
        each_lane(_look_at_hand, state.width, state, now, seat)


@inlined
def _spurn_suit(suit: int, state: ScatState, seat: int, card: int, points: int, lane: int) -> None:
    in_suit = pick(suit_of(card) == suit, points, 0)
    state.spurned[seat, suit, lane] = max(state.spurned[seat, suit, lane], in_suit)


@inlined
def _spurn(state: ScatState, seat: int, spurns: bool, card: int, lane: int) -> None:
    """Everyone sees which cards a player leaves on the pile or throws there."""
    each(_spurn_suit, SUITS, state, seat, card, pick(spurns, card_points(card), 0), lane)


@inlined
def _watch_draw(state: ScatState, now: Moment, lane: int) -> None:
    moving, move = state.phase[lane] == DRAW, state.move[lane]
    state.takes[now.seat, lane] = byte(state.takes[now.seat, lane] + (moving & (move == TAKE)))
    _spurn(state, now.seat, moving & (move == STOCK), state.top[lane], lane)


@inlined
def _draw(state: ScatState, now: Moment, lane: int) -> None:
    moving, move, top = state.phase[lane] == DRAW, state.move[lane], state.top[lane]
    takes, wants_stock = moving & (move == TAKE), moving & (move == STOCK)
    draws = wants_stock & (state.stock_size[lane] > 0)
    state.drawn[lane] = pick(takes, top, draw_card(state, draws, lane))
    state.taken[lane] = takes
    state.top[lane] = pick(takes, NO_CARD, top)
    state.turns[lane] = pick(moving, bits(now.turn), state.turns[lane])
    state.phase[lane] = pick(takes | draws, PLACE, pick(moving, WAIT, OVER))
    note_knock(state, now, moving & (move == KNOCK), lane)
    finish(state, wants_stock & (not draws) & (state.knocker[lane] == NOBODY), BY_STOCK, lane)


@inlined
def _keep_drawn(slot: int, state: ScatState, seat: int, replaced: int, lane: int) -> None:
    state.hand[seat, slot, lane] = pick(replaced == slot, state.drawn[lane], state.hand[seat, slot, lane])


@inlined
def _thrown(state: ScatState, seat: int, lane: int) -> tuple[bool, int, int]:
    """Whether the lane has a discard to make, and its slot and card."""
    moving = state.phase[lane] == PLACE
    slot = pick(moving, state.move[lane], DRAWN)
    return moving, slot, item((*hand_of(state, seat, lane), state.drawn[lane]), slot)


@inlined
def _watch_discard(state: ScatState, seat: int, lane: int) -> None:
    moving, slot, thrown = _thrown(state, seat, lane)
    _spurn(state, seat, moving, thrown, lane)
    slot_bit = item((byte(1), byte(2), byte(4), byte(0)), slot)
    others = byte(state.picked_up[seat, lane] & ~slot_bit)
    state.picked_up[seat, lane] = others | pick(state.taken[lane] != 0, slot_bit, 0)


@inlined
def _discard(state: ScatState, now: Moment, lane: int) -> bool:
    seat = now.seat
    moving, slot, thrown = _thrown(state, seat, lane)
    each(_keep_drawn, SLOTS, state, seat, slot, lane)
    state.top[lane] = pick(moving, thrown, state.top[lane])
    first, second, third = hand_of(state, seat, lane)
    halves = hand_halves(first, second, third, now.rules.three_of_a_kind)
    state.halves[seat, lane] = pick(moving, halves, state.halves[seat, lane])
    state.phase[lane] = pick(moving, WAIT, state.phase[lane])
    finish(state, moving & (halves == THIRTY_ONE), BY_THIRTY_ONE, lane)
    return end_turn(state, now, BY_KNOCK, lane)


def advance(state: ScatState) -> None:
    """Make the move of each lane that has this decision, and go on to the next decision."""
    now = moment(state)
    if refuses_moves(is_legal, state, now):
        return
    if state.decision == DRAW:
        if not state.bare:
            each_lane(_watch_draw, state.width, state, now)
        if now.rules.empty_stock_reshuffle:
            reshuffle(state)
        aim_draws(state)
        each_lane(_draw, state.width, state, now)
        state.decision = PLACE
    else:
        if not state.bare:
            each_lane(_watch_discard, state.width, state, now.seat)
        state.live = each_lane(_discard, state.width, state, now)
        pass_turn(state)


@inlined
def _show(state: ScatState, seat: int, lane: int) -> None:
    state.score[seat, lane] = halves = state.halves[seat, lane]
    note_knock_score(state, state.knocker[lane] == byte(seat), halves >> 1, lane)


@inlined
def _lose_lives(state: ScatState, now: Moment, seat: int, lane: int) -> None:
    knocked = state.knocker[lane] == byte(seat)
    lost = lives_lost(
        state.halves[seat, lane],
        byte(state.lowest[lane]),
        state.at_lowest[lane] > 1,
        knocked,
        state.ending[lane],
        now.rules,
    )
    state.cost[seat, lane] = lost
    state.held[lane] = pick(knocked, byte(lost == 0), state.held[lane])


@inlined
def _charge_if_outscored(state: ScatState, seat: int, lane: int) -> None:
    knocked = (state.knocker[lane] == byte(seat)) & (state.ending[lane] == BY_KNOCK)
    fails = knocked & (state.score[seat, lane] < state.highest[lane])
    state.cost[seat, lane] = max(state.cost[seat, lane], short(fails))
    state.held[lane] = pick(fails, 0, state.held[lane])


@inlined
def _count_survivor(state: ScatState, now: Moment, seat: int, lane: int) -> None:
    lives = short(state.standing[seat, lane] - state.cost[seat, lane])
    state.standing_after[seat, lane] = lives
    state.survivors[lane] = byte(
        pick(seat == 0, 0, state.survivors[lane]) + (lives >= now.rules.fewest_lives)
    )


@inlined
def _put_out(state: ScatState, now: Moment, seat: int, lane: int) -> None:
    reprieved = state.survivors[lane] == 0
    lives = pick(reprieved, now.rules.fewest_lives, state.standing_after[seat, lane])
    state.standing_after[seat, lane] = lives
    state.stays_in[seat, lane] = lives >= now.rules.fewest_lives
    state.wins_match[seat, lane] = (lives >= now.rules.fewest_lives) & (state.survivors[lane] == 1)


def showdown(state: ScatState) -> None:
    """Score every lane, and in a match work out who is left."""
    now = moment(state)
    for seat in range(now.players):
        each_lane(_show, state.count, state, seat)
    find_lowest(state, state.score)
    for seat in range(now.players):
        each_lane(_lose_lives, state.count, state, now, seat)
    if now.rules.knocker_needs_highest:
        find_highest(state, state.score)
        for seat in range(now.players):
            each_lane(_charge_if_outscored, state.count, state, seat)
    if now.in_match:
        for seat in range(now.players):
            each_lane(_count_survivor, state.count, state, now, seat)
        for seat in range(now.players):
            each_lane(_put_out, state.count, state, now, seat)
