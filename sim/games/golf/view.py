"""What the player to move knows in Golf. A field that a strategy never reads is never worked out."""

from typing import NamedTuple

from sim.core.moves import DRAW, EMPTY, FLIP, NO_CARD, PLACE, TOSS
from sim.engine.dealing import bit_of, coin, in_stock
from sim.engine.ranks_and_suits import rank_of
from sim.engine.state import DECK_ROWS
from sim.engine.turns import rival_in_seat, rival_seat
from sim.games.golf.layouts import MIDDLE_LAYOUT, SMALL_LAYOUT
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import SECRET, UNKNOWN, change, is_unknown, layout_score, wide_change
from sim.games.golf.sight import fresh_rank
from sim.games.golf.state import GolfState, Moment, has_knock, is_full, known_ranks, points_of, rank_in
from sim.games.golf.step import can_knock, can_pass, can_toss, flip_is_optional
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, each, indices, item, least, pick, position, short, total

RIVALS = tuple(range(GolfRules.max_players - 1))
NEVER = 127  # a change worse than any that a card can make


class GolfView(NamedTuple):
    """Suits never matter, so a card is its rank: 0 to 12 for 2 to 10, J, Q, K, A, and 13 for a joker.

    A numbered card's rank is its place in `rank_points`. Slots count from 0, row by row.
    Rivals count from 0 in order of play; absent ones are blank.
    """

    turn: int
    """Counts everyone's turns, from 1; 0 during the opening flips."""
    seat: int
    players: int
    stock_size: int
    can_knock: bool
    knocker: int
    """The rival who has knocked or gone out, which makes this turn the last, or NOBODY."""
    layout: tuple[int, ...]
    """The rank in each slot, UNKNOWN, or EMPTY once its column has left."""
    points: tuple[int, ...]
    """What each slot is worth before pairing; `guess` where it is unknown."""
    unknown: int
    """How many slots are UNKNOWN."""
    estimate: int
    """The layout's score, with each unknown card counted as `guess`."""
    top: int
    """The top discard; NO_CARD once taken."""
    top_points: int
    drawn: int
    """The card drawn or taken; NO_CARD at a draw or a flip."""
    drawn_points: int
    taken: bool
    can_toss: bool
    changes: tuple[int, ...]
    """How the estimate moves if the drawn card, or else the top discard, goes in each slot; 127 if empty."""
    best_slot: int
    """The first slot with the lowest of `changes`."""
    best_change: int
    unseen: tuple[int, ...]
    """For each rank, how many cards may be in the stock or face down, for all the player knows."""
    rival_layouts: tuple[tuple[int, ...], ...]
    """By rival and slot: the rank if it was shown, SECRET if only its owner has seen it, else UNKNOWN."""
    rival_points: tuple[tuple[int, ...], ...]
    """What those slots are worth before pairing; `guess` where the rank is not shown."""
    rival_given_up: tuple[tuple[int, ...], ...]
    """Four cards: the rank last swapped out of each rival's slot if its owner knew it, else UNKNOWN."""
    rival_unknown: tuple[int, ...]
    rival_estimates: tuple[int, ...]
    """Each rival's score, with every card not shown counted as `guess`."""
    in_match: bool
    rounds_left: int
    """After this one. In a match to a `target`, at most."""
    total: int
    """Before this round."""
    rival_totals: tuple[int, ...]
    rank_points: tuple[int, ...]
    guess: int
    """The deck's mean card, rounded."""
    column_pairs: bool
    row_pairs: bool
    negative_pairs_kept: bool
    four_alike: int
    """What two whole columns of one rank score; 1 if that rule is off."""
    failed_knock_points: int
    toss_taken: bool
    flip_after_toss: bool
    last_turn: bool
    """Whether the rivals play once more after a knock or after going out."""
    random: float
    """From 0 up to 1, fresh for each decision."""
    # Fields from here on have a default, which keeps them out of `sim.features`.
    can_flip: bool = False
    """Whether JUST_FLIP is legal now."""
    can_pass: bool = False
    decks: int = 1
    diagonal_pairs: bool = False
    pair_once: bool = False
    failed_knock_doubles: bool = False
    failed_knock_worst: bool = False
    flip_optional: bool = False
    """Whether a toss in this turn may be followed by a pass."""
    flip_as_turn: bool = False
    rows: int = 2
    columns: int = 2
    toss: int = TOSS
    """The number of the move that tosses the drawn card, or declines a flip."""
    target: int = 0
    finisher_leads: bool = False
    failed_knock_tie_fails: bool = False
    sets_leave: bool = False
    column_bonus: bool = False

    @property
    def not_features(self) -> tuple[str, ...]:
        """Models for four and six cards rely on the number of columns, even with `every_field`."""
        slots = getattr(self.layout, "shape", [len(self.layout)])[-1]  # A block's view holds arrays.
        return self._fields[self._fields.index("rows") :] if slots <= MIDDLE_LAYOUT else ()


@inlined
def unseen_count(view: GolfView) -> int:
    """The sum of `unseen`, which may not fit a signed byte."""
    return short(bits(total(view.unseen)))


@inlined
def _rival_rank(slot: int, rival: int, state: GolfState, now: Moment, lane: int) -> int:
    seat = rival_seat(rival, now)
    rank = state.known[seat, slot, lane]
    private = has_knock(state) & (byte(state.picked_up[seat, lane] & bit_of(slot)) == 0) & (rank != UNKNOWN)
    return pick(rival + 1 < now.players, pick(private, SECRET, rank), UNKNOWN)


@inlined
def _rival_layout(rival: int, state: GolfState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_rival_rank, indices(state.slots), rival, state, now, lane)


@inlined
def _rival_worth(slot: int, rival: int, state: GolfState, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, points_of(_rival_rank(slot, rival, state, now, lane), now), 0)


@inlined
def _rival_points(rival: int, state: GolfState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_rival_worth, indices(state.slots), rival, state, now, lane)


@inlined
def _given_up_from(slot: int, rival: int, state: GolfState, now: Moment, lane: int) -> int:
    rank = state.given_up[rival_seat(rival, now), slot, lane]
    return pick(has_knock(state) & (rival + 1 < now.players), rank, UNKNOWN)


@inlined
def _given_up(rival: int, state: GolfState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_given_up_from, indices(state.slots), rival, state, now, lane)


@inlined
def _rival_unknown(rival: int, state: GolfState, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, total(each(is_unknown, _rival_layout(rival, state, now, lane))), 0)


@inlined
def _rival_estimate(rival: int, state: GolfState, now: Moment, lane: int) -> int:
    return layout_score(
        _rival_layout(rival, state, now, lane), _rival_points(rival, state, now, lane), now.pairing
    )


@inlined
def _rival_total(rival: int, state: GolfState, now: Moment, lane: int) -> int:
    return pick(now.in_match & (rival + 1 < now.players), state.standing[rival_seat(rival, now), lane], 0)


@inlined
def _hidden_rank(slot: int, rival: int, state: GolfState, now: Moment, lane: int) -> int:
    hidden = (rival + 1 < now.players) & (_rival_rank(slot, rival, state, now, lane) < 0)
    return pick(hidden, rank_of(state.hand[rival_seat(rival, now), slot, lane]), NO_CARD)


@inlined
def _hidden_ranks(rival: int, state: GolfState, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_hidden_rank, indices(state.slots), rival, state, now, lane)


@inlined
def _own_hidden_rank(slot: int, state: GolfState, seat: int, lane: int) -> int:
    return pick(state.known[seat, slot, lane] == UNKNOWN, rank_of(state.hand[seat, slot, lane]), NO_CARD)


@inlined
def _is_rank(rank: int, wanted: int) -> bool:
    return rank == wanted


@inlined
def _count_in_hand(ranks: tuple[int, ...], wanted: int) -> int:
    return total(each(_is_rank, ranks, wanted))


@inlined
def _count_rank(rank: int, state: GolfState, hidden: tuple[tuple[int, ...], ...], lane: int) -> int:
    return byte(in_stock(state, rank, lane) + total(each(_count_in_hand, hidden, byte(rank))))


@inlined
def _out_of_sight(rank: int, state: GolfState, fresh: int, lane: int) -> int:
    return byte(state.out_of_sight[rank, lane] - byte(fresh == byte(rank)))


@inlined
def _unseen(
    ranks: tuple[int, ...], state: GolfState, now: Moment, holding: bool, lane: int
) -> tuple[int, ...]:
    if len(ranks) > SMALL_LAYOUT:
        fresh = pick(holding, fresh_rank(state, now, lane), NO_CARD)
        return each(_out_of_sight, indices(state.ranks), state, fresh, lane)
    own = each(_own_hidden_rank, indices(state.slots), state, now.seat, lane)
    hidden = (own, *each(_hidden_ranks, RIVALS, state, now, lane))
    return each(_count_rank, indices(state.ranks), state, hidden, lane)


@inlined
def _change_if_held(
    slot: int, rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], now: Moment
) -> int:
    empty = now.shape.sets_leave & (item(ranks, slot) == EMPTY)
    return pick(empty, NEVER, change(slot, rank, worth, ranks, points, now.pairing))


@inlined
def _changes(
    rank: int, worth: int, ranks: tuple[int, ...], points: tuple[int, ...], now: Moment, full: bool
) -> tuple[int, ...]:
    """Only `four_alike` can move a score by more than a byte holds."""
    if len(ranks) > MIDDLE_LAYOUT:
        return each(_change_if_held, indices(ranks), rank, worth, ranks, points, now)
    if full:
        return each(wide_change, indices(ranks), rank, worth, ranks, points, now.pairing)
    return each(change, indices(ranks), rank, worth, ranks, points, now.pairing)


@inlined
def _rank_points(rank: int, now: Moment) -> int:
    return byte(item(now.rules.points, rank))


@inlined
def see(state: GolfState, now: Moment, decision: int, lane: int) -> GolfView:
    ranks, holding = known_ranks(state, now.seat, lane), decision == PLACE
    top, drawn = rank_in(state.top[lane], now), pick(holding, rank_in(state.drawn[lane], now), NO_CARD)
    offered = pick(holding, drawn, top)
    points, worth = each(points_of, ranks, now), points_of(offered, now)
    changes = _changes(offered, worth, ranks, points, now, is_full(state))
    return GolfView(
        turn=short(now.turn),
        seat=byte(now.seat),
        players=byte(now.players),
        stock_size=state.stock_size[lane],
        can_knock=(decision == DRAW) & can_knock(state, now, lane),
        knocker=rival_in_seat(state.knocker[lane], now),
        layout=ranks,
        points=points,
        unknown=total(each(is_unknown, ranks)),
        estimate=layout_score(ranks, points, now.pairing),
        top=top,
        top_points=pick(top == NO_CARD, 0, points_of(top, now)),
        drawn=drawn,
        drawn_points=pick(holding, worth, 0),
        taken=holding & (state.taken[lane] != 0),
        can_toss=holding & can_toss(state, now, lane),
        changes=changes,
        best_slot=position(changes, least(changes)),
        best_change=least(changes),
        unseen=_unseen(ranks, state, now, holding, lane),
        rival_layouts=each(_rival_layout, RIVALS, state, now, lane),
        rival_points=each(_rival_points, RIVALS, state, now, lane),
        rival_given_up=each(_given_up, RIVALS, state, now, lane),
        rival_unknown=each(_rival_unknown, RIVALS, state, now, lane),
        rival_estimates=each(_rival_estimate, RIVALS, state, now, lane),
        in_match=now.in_match,
        rounds_left=pick(now.in_match, state.rounds_left[lane], 0),
        total=pick(now.in_match, state.standing[now.seat, lane], 0),
        rival_totals=each(_rival_total, RIVALS, state, now, lane),
        rank_points=each(_rank_points, indices(state.ranks), now),
        guess=now.rules.guess,
        column_pairs=now.pairing.column_pairs,
        row_pairs=now.pairing.row_pairs,
        negative_pairs_kept=now.pairing.negative_pairs_kept != 0,
        four_alike=now.pairing.four_alike,
        failed_knock_points=now.rules.failed_knock_points,
        toss_taken=now.rules.toss_taken,
        flip_after_toss=now.rules.flip_after_toss,
        last_turn=has_knock(state) | now.rules.last_turn,
        random=coin(state, now.coin, lane),
        can_flip=(decision == DRAW) & now.rules.flip_as_turn,
        can_pass=(decision == FLIP) & can_pass(state, now, lane),
        decks=pick(len(state.stock_rows) > DECK_ROWS, now.rules.decks, 1),
        diagonal_pairs=now.pairing.diagonal_pairs,
        pair_once=now.pairing.pair_once,
        failed_knock_doubles=now.rules.failed_knock_double,
        failed_knock_worst=now.rules.failed_knock_worst,
        flip_optional=flip_is_optional(state, now, lane),
        flip_as_turn=now.rules.flip_as_turn,
        rows=byte(now.shape.rows),
        columns=byte(now.shape.columns),
        toss=now.toss,
        target=now.target,
        finisher_leads=now.rules.next_leader_finisher,
        failed_knock_tie_fails=now.rules.failed_knock_tie_fails,
        sets_leave=now.sets_leave,
        column_bonus=now.pairing.column_bonus,
    )
