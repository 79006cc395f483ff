"""What the player to move knows in Golf. A field that a strategy never reads is never worked out."""

from typing import NamedTuple

from sim.dealing import bit_of, coin
from sim.engine.cards import rank_of
from sim.engine.table import Table
from sim.engine.turns import rival_in_seat, rival_seat
from sim.engine.unseen import unseen_rows
from sim.engine.values import byte, count_bits, each, inlined, item, least, pick, position, short, total
from sim.golf.layout import RANKS, Moment, has_knock, known_points, known_ranks, slots
from sim.golf.scoring import SECRET, UNKNOWN, change, is_unknown, layout_score
from sim.golf.step import can_knock, can_toss
from sim.moves import DRAW, NO_CARD, PLACE
from sim.rules import GolfRules

RIVALS = tuple(range(GolfRules.max_players - 1))


class GolfView(NamedTuple):
    """Suits never matter, so a card is its rank: 0 to 12 for 2 to 10, J, Q, K, A, and 13 for a joker.

    Slots count from 0. Rivals count from 0 in order of play; absent ones are blank.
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
    """The rank in each slot, or UNKNOWN."""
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
    """How the estimate moves if the drawn card, or else the top discard, goes in each slot."""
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
    """After this one."""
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
    """What four alike score; 1 if that rule is off."""
    failed_knock_points: int
    toss_taken: bool
    flip_after_toss: bool
    last_turn: bool
    """Whether the rivals play once more after a knock or after going out."""
    random: float
    """From 0 up to 1, fresh for each decision."""


@inlined
def _rival_rank(slot: int, rival: int, table: Table, now: Moment, lane: int) -> int:
    seat = rival_seat(rival, now)
    rank = table.known[seat, slot, lane]
    private = has_knock(table) & (byte(table.picked_up[seat, lane] & bit_of(slot)) == 0) & (rank != UNKNOWN)
    return pick(rival + 1 < now.players, pick(private, SECRET, rank), UNKNOWN)


@inlined
def _rival_layout(rival: int, table: Table, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_rival_rank, slots(table), rival, table, now, lane)


@inlined
def _rival_worth(slot: int, rival: int, table: Table, now: Moment, lane: int) -> int:
    shown = _rival_rank(slot, rival, table, now, lane) >= 0
    worth = pick(shown, table.worth[rival_seat(rival, now), slot, lane], now.guess)
    return pick(rival + 1 < now.players, worth, 0)


@inlined
def _rival_points(rival: int, table: Table, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_rival_worth, slots(table), rival, table, now, lane)


@inlined
def _given_up_from(slot: int, rival: int, table: Table, now: Moment, lane: int) -> int:
    rank = table.given_up[rival_seat(rival, now), slot, lane]
    return pick(has_knock(table) & (rival + 1 < now.players), rank, UNKNOWN)


@inlined
def _given_up(rival: int, table: Table, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_given_up_from, slots(table), rival, table, now, lane)


@inlined
def _rival_unknown(rival: int, table: Table, now: Moment, lane: int) -> int:
    return pick(rival + 1 < now.players, total(each(is_unknown, _rival_layout(rival, table, now, lane))), 0)


@inlined
def _rival_estimate(rival: int, table: Table, now: Moment, lane: int) -> int:
    return layout_score(_rival_layout(rival, table, now, lane), _rival_points(rival, table, now, lane), now)


@inlined
def _rival_total(rival: int, table: Table, now: Moment, lane: int) -> int:
    return pick(now.in_match & (rival + 1 < now.players), table.standing[rival_seat(rival, now), lane], 0)


@inlined
def _hidden_card(slot: int, rival: int, table: Table, now: Moment, lane: int) -> int:
    hidden = (rival + 1 < now.players) & (_rival_rank(slot, rival, table, now, lane) < 0)
    return pick(hidden, table.hand[rival_seat(rival, now), slot, lane], NO_CARD)


@inlined
def _hidden_cards(rival: int, table: Table, now: Moment, lane: int) -> tuple[int, ...]:
    return each(_hidden_card, slots(table), rival, table, now, lane)


@inlined
def _own_hidden_card(slot: int, table: Table, seat: int, lane: int) -> int:
    return pick(table.known[seat, slot, lane] == UNKNOWN, table.hand[seat, slot, lane], NO_CARD)


@inlined
def _count_rank(rank: int, rows: tuple[int, ...]) -> int:
    """A row of a set holds two ranks, of four cards each."""
    return count_bits(item(rows, rank // 2) & 0xF << 4 * (rank % 2))


@inlined
def _unseen(table: Table, now: Moment, lane: int) -> tuple[int, ...]:
    own = each(_own_hidden_card, slots(table), table, now.seat, lane)
    hidden = (own, *each(_hidden_cards, RIVALS, table, now, lane))
    return each(_count_rank, RANKS, unseen_rows(table, hidden, lane))


@inlined
def see(table: Table, now: Moment, decision: int, lane: int) -> GolfView:
    ranks, points = known_ranks(table, now.seat, lane), known_points(table, now.seat, lane)
    holding = decision == PLACE
    top, top_points = rank_of(table.top[lane]), table.top_points[lane]
    drawn = pick(holding, rank_of(table.drawn[lane]), NO_CARD)
    drawn_points = pick(holding, table.drawn_points[lane], 0)
    offered, worth = pick(holding, drawn, top), pick(holding, drawn_points, top_points)
    changes = each(change, slots(table), offered, worth, ranks, points, now)
    return GolfView(
        turn=short(now.turn),
        seat=byte(now.seat),
        players=byte(now.players),
        stock_size=table.stock_size[lane],
        can_knock=(decision == DRAW) & can_knock(table, now, lane),
        knocker=rival_in_seat(table.knocker[lane], now),
        layout=ranks,
        points=points,
        unknown=total(each(is_unknown, ranks)),
        estimate=layout_score(ranks, points, now),
        top=top,
        top_points=pick(top == NO_CARD, 0, top_points),
        drawn=drawn,
        drawn_points=drawn_points,
        taken=holding & (table.taken[lane] != 0),
        can_toss=holding & can_toss(table, now, lane),
        changes=changes,
        best_slot=position(changes, least(changes)),
        best_change=least(changes),
        unseen=_unseen(table, now, lane),
        rival_layouts=each(_rival_layout, RIVALS, table, now, lane),
        rival_points=each(_rival_points, RIVALS, table, now, lane),
        rival_given_up=each(_given_up, RIVALS, table, now, lane),
        rival_unknown=each(_rival_unknown, RIVALS, table, now, lane),
        rival_estimates=each(_rival_estimate, RIVALS, table, now, lane),
        in_match=now.in_match,
        rounds_left=now.rounds_left,
        total=pick(now.in_match, table.standing[now.seat, lane], 0),
        rival_totals=each(_rival_total, RIVALS, table, now, lane),
        rank_points=now.rank_points,
        guess=now.guess,
        column_pairs=now.column_pairs,
        row_pairs=now.row_pairs,
        negative_pairs_kept=now.negative_pairs_kept,
        four_alike=now.four_alike,
        failed_knock_points=now.failed_knock_points,
        toss_taken=now.toss_taken,
        flip_after_toss=now.flip_after_toss,
        last_turn=has_knock(table) | now.last_turn,
        random=coin(table, now.coin, lane),
    )
