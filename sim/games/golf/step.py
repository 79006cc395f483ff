"""The rules of Golf, as steps that move every lane of a block on by one decision."""

from sim.core.moves import (
    BY_ALL_UP,
    BY_KNOCK,
    DRAW,
    EMPTY,
    FLIP,
    JUST_FLIP,
    KNOCK,
    NO_CARD,
    NOBODY,
    OVER,
    PLACE,
    STOCK,
    TAKE,
    WAIT,
)
from sim.engine.dealing import aim_draws, bit_of, draw_card, reshuffle
from sim.engine.turns import (
    add_to_totals,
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
from sim.games.golf.scoring import UNKNOWN, completing_rank, is_unknown, layout_score
from sim.games.golf.sight import count_out_of_sight, see_flip, see_swap
from sim.games.golf.state import (
    GolfState,
    Moment,
    cards_of,
    has_knock,
    known_ranks,
    moment,
    points_of,
    rank_in,
)
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, indices, item, most, pick, short, total

FIRST_NEAR_SLOT = 2


@inlined
def can_knock(state: GolfState, now: Moment, lane: int) -> bool:
    return bool(has_knock(state) & now.knocking_open & (state.knocker[lane] == NOBODY))


@inlined
def can_toss(state: GolfState, now: Moment, lane: int) -> bool:
    return bool(now.rules.toss_taken | (state.taken[lane] == 0))


@inlined
def flip_is_optional(state: GolfState, now: Moment, lane: int) -> bool:
    """Whether the mover need not turn up a card after a toss."""
    on_last = total(each(is_unknown, known_ranks(state, now.seat, lane))) == 1
    return bool(now.rules.flip_optional & (on_last | (not now.rules.flip_optional_last)))


@inlined
def can_pass(state: GolfState, now: Moment, lane: int) -> bool:
    """At a flip, which may be declined only if a card was drawn and tossed."""
    return bool(flip_is_optional(state, now, lane) & (now.turn > 0) & (state.drawn[lane] != NO_CARD))


@inlined
def is_legal(state: GolfState, now: Moment, decision: int, move: int, lane: int) -> bool:
    is_slot, rank = bits(move) < len(state.slots), item(known_ranks(state, now.seat, lane), move)
    at_draw = (move == STOCK) | (move == TAKE) | ((move == KNOCK) & can_knock(state, now, lane))
    at_draw |= (move == JUST_FLIP) & now.rules.flip_as_turn
    at_swap = is_slot & (not (now.sets_leave & (rank == EMPTY)))
    at_swap |= (move == now.toss) & can_toss(state, now, lane)
    at_flip = (is_slot & (rank == UNKNOWN)) | ((move == now.toss) & can_pass(state, now, lane))
    return bool(pick(decision == DRAW, at_draw, pick(decision == PLACE, at_swap, at_flip)))


@inlined
def _lay_out(slot: int, state: GolfState, now: Moment, seat: int, lane: int) -> None:
    card, looked_at = state.hand[seat, slot, lane], has_knock(state) & (slot >= FIRST_NEAR_SLOT)
    state.known[seat, slot, lane] = pick(looked_at, rank_in(card, now), UNKNOWN)
    if has_knock(state):
        state.given_up[seat, slot, lane] = UNKNOWN


@inlined
def _look_at_layout(state: GolfState, now: Moment, seat: int, lane: int) -> None:
    each(_lay_out, indices(state.slots), state, now, seat, lane)
    state.picked_up[seat, lane] = 0


@inlined
def _begin(state: GolfState, phase: int, lane: int) -> None:
    state.phase[lane] = pick(state.phase[lane] == OVER, OVER, phase)


@inlined
def _counts_cards(state: GolfState) -> bool:
    return not (has_knock(state) or state.bare)


def deal(state: GolfState) -> None:
    open_round(state)
    now = moment(state)
    for seat in range(state.players):
        each_lane(_look_at_layout, state.width, state, now, seat)
    if _counts_cards(state):
        count_out_of_sight(state, now)
    flips = now.rules.opening_flips
    if flips:
        state.turn, state.decision, state.flips_left = 0, FLIP, flips
    each_lane(_begin, state.width, state, byte(state.decision))


@inlined
def _score(ranks: tuple[int, ...], now: Moment) -> int:
    return layout_score(ranks, each(points_of, ranks, now), now.pairing)


@inlined
def _draw(state: GolfState, now: Moment, lane: int) -> None:
    moving, move, top = state.phase[lane] == DRAW, state.move[lane], state.top[lane]
    takes, draws = moving & (move == TAKE), moving & (move == STOCK)
    card = pick(takes, top, draw_card(state, draws, lane))
    just_flips = now.rules.flip_as_turn & moving & (move == JUST_FLIP)
    state.drawn[lane] = pick(just_flips, NO_CARD, card)
    state.taken[lane] = takes
    state.top[lane] = pick(takes, NO_CARD, top)
    state.turns[lane] = pick(moving, bits(now.turn), state.turns[lane])
    state.phase[lane] = pick(takes | draws, PLACE, pick(just_flips, FLIP, pick(moving, WAIT, OVER)))
    if has_knock(state):
        note_knock(state, now, moving & (move == KNOCK), lane)


@inlined
def _learn(slot: int, state: GolfState, seat: int, chosen: int, card: int, rank: int, lane: int) -> None:
    """The owner sees that `card` is in the `chosen` slot."""
    here = chosen == slot
    state.hand[seat, slot, lane] = pick(here, card, state.hand[seat, slot, lane])
    state.known[seat, slot, lane] = pick(here, rank, state.known[seat, slot, lane])


@inlined
def _give_up(slot: int, state: GolfState, seat: int, chosen: int, lane: int) -> None:
    before = state.given_up[seat, slot, lane]
    state.given_up[seat, slot, lane] = pick(chosen == slot, state.known[seat, slot, lane], before)


@inlined
def _watch_swap(state: GolfState, now: Moment, lane: int) -> None:
    """What rivals learn of a layout that stays face down."""
    seat, slot = now.seat, pick(state.phase[lane] == PLACE, state.move[lane], now.toss)
    each(_give_up, indices(state.slots), state, seat, slot, lane)
    others = byte(state.picked_up[seat, lane] & ~bit_of(slot))
    state.picked_up[seat, lane] = others | pick(state.taken[lane] != 0, byte(bit_of(slot)), 0)


@inlined
def _swap(state: GolfState, now: Moment, lane: int) -> None:
    seat, moving, drawn = now.seat, state.phase[lane] == PLACE, state.drawn[lane]
    slot = pick(moving, state.move[lane], now.toss)
    thrown = pick(slot == now.toss, drawn, item(cards_of(state, seat, lane), slot))
    each(_learn, indices(state.slots), state, seat, slot, drawn, rank_in(drawn, now), lane)
    state.top[lane] = pick(moving, thrown, state.top[lane])
    must_flip = now.rules.flip_after_toss & (slot == now.toss)
    state.phase[lane] = pick(moving, pick(must_flip, FLIP, WAIT), state.phase[lane])


@inlined
def _flip(state: GolfState, now: Moment, next_phase: int, lane: int) -> None:
    moving = state.phase[lane] == FLIP
    slot = pick(moving, state.move[lane], now.toss)
    card = item(cards_of(state, now.seat, lane), slot)
    each(_learn, indices(state.slots), state, now.seat, slot, card, rank_in(card, now), lane)
    state.phase[lane] = pick(moving, next_phase, state.phase[lane])


@inlined
def _empty_if_matched(slot: int, state: GolfState, now: Moment, ranks: tuple[int, ...], lane: int) -> None:
    """The slots are taken in order, so the card of the bottom row ends up on top of the pile."""
    column, card = slot % now.shape.columns, state.hand[now.seat, slot, lane]
    rank = item(ranks, column)
    leaves = (state.phase[lane] != OVER) & (rank >= 0) & (rank == completing_rank(column, ranks))
    state.top[lane] = pick(leaves, card, state.top[lane])
    state.hand[now.seat, slot, lane] = pick(leaves, EMPTY, card)
    state.known[now.seat, slot, lane] = pick(leaves, EMPTY, item(ranks, slot))


@inlined
def _clear_column(state: GolfState, now: Moment, lane: int) -> None:
    each(_empty_if_matched, indices(state.slots), state, now, known_ranks(state, now.seat, lane), lane)


@inlined
def _end_turn(state: GolfState, now: Moment, lane: int) -> bool:
    if has_knock(state):
        return end_turn(state, now, BY_KNOCK, lane)
    all_up = most(each(bits, known_ranks(state, now.seat, lane))) != bits(UNKNOWN)
    goes_out = all_up & (state.phase[lane] == WAIT) & (state.knocker[lane] == NOBODY)
    note_knock(state, now, goes_out, lane)
    finish(state, goes_out & (not now.rules.last_turn), BY_ALL_UP, lane)
    return end_turn(state, now, BY_ALL_UP, lane)


@inlined
def _count_opening_flip(state: GolfState, now: Moment) -> int:
    """Move on to the next opening flip, or to the first turn. Returns the lanes' next phase."""
    state.flips_left -= 1
    if state.flips_left == 0:
        if state.seat + 1 == state.players:
            pass_turn(state)
        else:
            state.seat, state.flips_left = state.seat + 1, now.rules.opening_flips
    return byte(state.decision)


def advance(state: GolfState) -> None:
    """Make the move of each lane that has this decision, and go on to the next decision."""
    now, decision = moment(state), state.decision
    if refuses_moves(is_legal, state, now):
        return
    if decision == DRAW:
        if reshuffle(state) and _counts_cards(state):
            count_out_of_sight(state, now)
        aim_draws(state)
        each_lane(_draw, state.width, state, now)
        state.decision = PLACE
        return
    if decision == PLACE:
        if has_knock(state) and not state.bare:
            each_lane(_watch_swap, state.width, state, now)
        if _counts_cards(state):
            each_lane(see_swap, state.width, state, now)
        each_lane(_swap, state.width, state, now)
        if now.rules.flip_after_toss | now.rules.flip_as_turn:
            state.decision = FLIP
            return
    else:
        next_phase = _count_opening_flip(state, now) if now.turn == 0 else byte(WAIT)
        if _counts_cards(state):
            each_lane(see_flip, state.width, state, now)
        each_lane(_flip, state.width, state, now, next_phase)
    if now.sets_leave:
        each_lane(_clear_column, state.width, state, now)
    if now.turn > 0:
        state.live = each_lane(_end_turn, state.width, state, now)
        pass_turn(state)


@inlined
def _turn_over(state: GolfState, now: Moment, seat: int, lane: int) -> None:
    state.score[seat, lane] = score = _score(each(rank_in, cards_of(state, seat, lane), now), now)
    estimate = pick(has_knock(state), _score(known_ranks(state, seat, lane), now), score)
    note_knock_score(state, state.knocker[lane] == byte(seat), estimate, lane)


@inlined
def _charge(state: GolfState, now: Moment, seat: int, lane: int) -> None:
    knocked, score = state.knocker[lane] == byte(seat), state.score[seat, lane]
    beaten = (state.lowest[lane] < score) | (now.rules.failed_knock_tie_fails & (state.at_lowest[lane] > 1))
    state.held[lane] = pick(knocked, byte(not beaten), state.held[lane])
    raised = pick(now.rules.failed_knock_double, short(score + max(score, short(0))), score)
    failed = short(
        pick(now.rules.failed_knock_worst, state.highest[lane], raised) + now.rules.failed_knock_points
    )
    state.score[seat, lane] = state.cost[seat, lane] = pick(knocked & beaten, failed, score)


def showdown(state: GolfState) -> None:
    """Score every lane, and in a match add to the totals."""
    now = moment(state)
    for seat in range(now.players):
        each_lane(_turn_over, state.count, state, now, seat)
    find_lowest(state, state.score)
    if now.rules.failed_knock_worst:
        find_highest(state, state.score)
    for seat in range(now.players):
        each_lane(_charge, state.count, state, now, seat)
    add_to_totals(state)
