"""A view of eight cards or more as the expert takes it. Nothing in it depends on the order of the columns.

The inputs sum up the table. A choice's traits are what it would change: the score, the traits of its lines,
and what the next rival is offered.
"""

from typing import Any, NamedTuple

from sim.core.moves import DRAW, EMPTY, FLIP, JUST_FLIP, NOBODY, PLACE, STOCK, TAKE
from sim.games.golf.features import change_if, copies_left, countdown, matchable, pairs_for, weighed
from sim.games.golf.layouts import COLUMNS, shape_of
from sim.games.golf.line_traits import (
    EVEN_CHANCE,
    MATCHED_KIN,
    Card,
    column_of_three,
    column_of_two,
    flag_if,
    matching_three,
)
from sim.games.golf.match_features import match_features, match_rule_features
from sim.games.golf.scoring import UNKNOWN, completing_rank, mate, mates_total, partner
from sim.games.golf.view import RIVALS, GolfView, unseen_count
from sim.games.network_inputs import NO_OUTPUT, flag, own_turn_of, within
from sim.games.turns_and_rivals import least_rival
from sim.jit.arithmetic import clamp, product, quotient, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, most, pick, position, short, total

LOWEST_VALUE, HIGHEST_VALUE = -5, 15  # beyond these, only the change in the score tells of a card's points
ORDINARY_GAIN = 2  # a discard is a gift only if it saves the next rival more
CLOSE_LEADS = (4, 12)
LOW_CARD = 2


class Hand(NamedTuple):
    """Its tuples are by slot."""

    ranks: tuple[int, ...]
    values: tuple[int, ...]
    """The points after matching."""
    cards: tuple[Card, ...]
    completing: tuple[int, ...]
    """The rank that would make the column match."""
    savings: tuple[int, ...]
    """What that would save."""


@inlined
def _chance(copies: int, scale: int) -> int:
    return within(product(copies, scale) >> 4, 0, 2 * EVEN_CHANCE)


@inlined
def _kin_in(other: int, slot: int, rank: int, ranks: tuple[int, ...]) -> int:
    columns = shape_of(ranks).columns
    counts = (other % columns != slot % columns) & (rank >= 0) & (item(ranks, other) == rank)
    return pick(counts, pick(partner(other, ranks) == rank, MATCHED_KIN // 2, 1), 0)


@inlined
def _card(slot: int, rank: int, value: int, ranks: tuple[int, ...], chances: tuple[int, ...]) -> Card:
    """As it would lie in this slot."""
    shown = pick(rank == UNKNOWN, 0, clamp(byte(value), byte(LOWEST_VALUE), byte(HIGHEST_VALUE)))
    kin = total(each(_kin_in, indices(ranks), slot, rank, ranks)) if shape_of(ranks).column_bonus else byte(0)
    return Card(byte(rank), byte(shown), byte(copies_left(rank, chances)), byte(kin))


@inlined
def _card_in(slot: int, ranks: tuple[int, ...], values: tuple[int, ...], chances: tuple[int, ...]) -> Card:
    return _card(slot, item(ranks, slot), item(values, slot), ranks, chances)


@inlined
def _saving(slot: int, values: tuple[int, ...]) -> int:
    return byte(item(values, slot) + mates_total(slot, values))


@inlined
def _hand(layout: tuple[int, ...], points: tuple[int, ...], view: GolfView, chances: tuple[int, ...]) -> Hand:
    slots, (ranks, values) = indices(layout), weighed(layout, points, view, view.column_pairs)
    cards = each(_card_in, slots, ranks, values, chances)
    return Hand(ranks, values, cards, each(completing_rank, slots, ranks), each(_saving, slots, values))


@inlined
def _sum_if(pair: tuple[int, int], both: bool) -> int:
    return byte(pair[0] + pick(both, pair[1], 0))


@inlined
def _lines(slot: int, card: Card, cards: tuple[Card, ...], rows_match: bool) -> tuple[int, ...]:
    """The traits of a slot's column with this card in it, and of its row if that can match."""
    shape, below = shape_of(cards), partner(slot, cards)
    if shape.rows == 2:
        make_up, matching = column_of_two(card, below)
    else:
        make_up, matching = column_of_three(card, below, mate(slot, 2, cards))
    if shape.row_pairs:
        first = slot - slot % shape.columns
        beside, beyond = (
            item(cards, first + (slot + 1) % shape.columns),
            item(cards, first + (slot + 2) % shape.columns),
        )
        matching = each(_sum_if, zipped(matching, matching_three(card, beside, beyond)), rows_match)
    return *make_up, *matching


@inlined
def _lines_as_they_lie(column: int, cards: tuple[Card, ...], rows_match: bool) -> tuple[int, ...]:
    """Those through a slot of the diagonal, so that the columns between them cover each row too."""
    shape = shape_of(cards)
    slot = column % shape.rows * shape.columns + column % shape.columns
    return _lines(slot, item(cards, slot), cards, rows_match)


@inlined
def _trait_of(column: int, trait: int, by_column: Any, columns: int) -> int:
    return short(pick(column < columns, item(item(by_column, column), trait), 0))


@inlined
def _trait_total(trait: int, by_column: Any, columns: int) -> int:
    return within(total(each(_trait_of, COLUMNS, trait, by_column, columns)) - 8, -64, 96)


@inlined
def _shown_value(slot: int, hand: Hand) -> int:
    return pick(item(hand.ranks, slot) == UNKNOWN, 0, item(hand.values, slot))


@inlined
def _summary(hand: Hand, view: GolfView) -> Any:
    by_column = each(_lines_as_they_lie, COLUMNS, hand.cards, view.row_pairs)
    totals = each(_trait_total, indices(by_column[0]), by_column, shape_of(hand.ranks).columns)
    return totals, byte(2 * most(each(_shown_value, indices(hand.ranks), hand)) - 12)


@inlined
def _saving_by(slot: int, rank: int, hand: Hand) -> int:
    return pick((rank >= 0) & (item(hand.completing, slot) == rank), item(hand.savings, slot), 0)


@inlined
def _use_to(hand: Hand, rank: int, points: int) -> tuple[int, int, int]:
    """What a card is worth to a layout: to complete a column, to join one of its rank, and as a low card."""
    return (
        most(each(_saving_by, indices(hand.ranks), rank, hand)),
        byte(pairs_for(rank, (hand.ranks, hand.values)) >> 1),
        max(byte(most(hand.values) - points - ORDINARY_GAIN), byte(0)),
    )


@inlined
def _difference(pair: tuple[int, int], flipping: bool) -> int:
    after, before = pair
    return pick(flipping, before, byte(after - before))


@inlined
def _slot_choice(slot: int, view: GolfView, decision: int, table: Any) -> Any:
    """To put the card on offer in this slot. A flip has the traits of the slot's lines as they lie."""
    own, rival, chances, (rank, points) = table
    held, flipping = item(own.ranks, slot), decision == FLIP
    legal = pick(flipping, held == UNKNOWN, held != EMPTY)
    after = _lines(slot, _card(slot, rank, points, own.ranks, chances), own.cards, view.row_pairs)
    before = _lines(slot, item(own.cards, slot), own.cards, view.row_pairs)
    buried = view.sets_leave & (item(own.completing, slot) == rank)
    gives = (held != UNKNOWN) & (not flipping) & (not buried) & (view.knocker != 0)
    return (
        pick(legal, pick(decision == DRAW, TAKE, byte(slot)), NO_OUTPUT),
        (byte(0), byte(0), byte(0)),
        pick(gives, _use_to(rival, held, item(view.points, slot)), (byte(0), byte(0), byte(0))),
        pick(flipping, 0, within(item(view.changes, slot), -60, 60)),
        each(_difference, zipped(after, before), flipping),
    )


@inlined
def _zero(_: int) -> int:
    return byte(0)


@inlined
def _other_choices(view: GolfView, decision: int, gift: tuple[int, int, int], like: Any) -> Any:
    """The stock, a toss or a pass; and a flip as the whole turn. They leave the layout as it is."""
    holding, nothing, unchanged = decision == PLACE, each(_zero, gift), (byte(0), each(_zero, like))
    declines = pick(pick(holding, view.can_toss, view.can_pass), view.toss, NO_OUTPUT)
    kind = (flag_if(not holding), flag_if(holding), byte(0))
    return (
        (pick(decision == DRAW, STOCK, declines), kind, pick(holding, gift, nothing), unchanged),
        (pick(view.can_flip, JUST_FLIP, NO_OUTPUT), (byte(0), byte(0), flag_if(True)), gift, unchanged),
    )


@inlined
def _rank_total(rank: tuple[int, int]) -> int:
    return product(rank[0], rank[1])


@inlined
def _low_copies(rank: tuple[int, int]) -> int:
    return short(pick(rank[1] <= LOW_CARD, rank[0], 0))


@inlined
def _stock_features(view: GolfView) -> tuple[int, int]:
    by_rank, cards = zipped(view.unseen, view.rank_points), unseen_count(view)
    mean = quotient(8 * total(each(_rank_total, by_rank)), cards)
    low = quotient(128 * total(each(_low_copies, by_rank)), cards)
    return within(2 * (mean - 8 * view.guess), -48, 48), within(low - 32, -48, 48)


@inlined
def _closeness(rival: int, view: GolfView, lead: int) -> int:
    """How near a rival is to beating the player, from 0 at this lead up to twice as much."""
    behind = short(item(view.rival_estimates, rival) - view.estimate)
    return pick(rival + 1 < view.players, within(lead - behind, 0, 2 * lead), 0)


@inlined
def _threats(lead: int, view: GolfView) -> int:
    return within(total(each(_closeness, RIVALS, view, lead)), 0, 64)


@inlined
def _rival_features(view: GolfView) -> Any:
    """Of the next rival, the one nearest to going out, the lowest, and all of them."""
    fewest = byte(least_rival(view.rival_unknown, view.players))
    lowest = short(least_rival(view.rival_estimates, view.players))
    nearest, leader = position(view.rival_unknown, fewest), position(view.rival_estimates, lowest)
    mean = quotient(total(view.rival_estimates), view.players - 1)
    return (
        within(view.rival_estimates[0] - view.estimate >> 1, -48, 48),
        countdown(view.rival_unknown[0]),
        countdown(fewest),
        byte(6 * nearest),
        within(item(view.rival_estimates, nearest) - view.estimate, -32, 32),
        byte(4 * item(view.rival_unknown, leader) - 12),
        within(quotient(4 * total(view.rival_unknown), view.players - 1) - 16, -16, 32),
        within(view.estimate - mean, -80, 80),
        within(view.estimate - lowest, -48, 48),
        within(3 * (view.estimate - lowest), -32, 32),
        each(_threats, CLOSE_LEADS, view),
    )


@inlined
def _offer_features(view: GolfView, table: Any) -> Any:
    own, _, chances, (rank, points) = table
    face_down = least(each(change_if, indices(view.layout), view, True))
    ahead = least_rival(view.rival_estimates, view.players) - view.estimate - face_down
    return (
        within(2 * points - 10, -32, 40),
        byte(copies_left(rank, chances) - EVEN_CHANCE),
        _use_to(own, rank, points),
        within(2 * view.best_change, -64, 16),
        within(2 * face_down, -64, 16),
        pick(view.unknown == 1, within(2 * ahead, -32, 32), 0),  # the lead, if it goes out with this card
    )


@inlined
def _moment(view: GolfView, decision: int) -> Any:
    return (
        flag(decision == PLACE),
        flag(decision == FLIP),
        flag(view.turn == 0),
        byte(2 * own_turn_of(view) - 16),
        byte(view.turn >> 3),
        quotient(16 * view.seat, view.players - 1),
        flag(view.knocker != NOBODY),
        flag(view.flip_optional),
        within(view.estimate - 24 >> 1, -32, 48),
        within(2 * view.estimate - 16, -32, 32),
        countdown(view.unknown),
    )


@inlined
def features(view: GolfView, decision: int) -> Any:
    """Each choice's move, or NO_OUTPUT where it is not legal, with its traits; then the network's inputs."""
    chances = each(_chance, view.unseen, quotient(16 * 16 * EVEN_CHANCE, unseen_count(view)))
    own = _hand(view.layout, view.points, view, chances)
    rival = _hand(view.rival_layouts[0], view.rival_points[0], view, chances)
    holding = decision == PLACE
    rank, points = pick(holding, view.drawn, view.top), pick(holding, view.drawn_points, view.top_points)
    table = own, rival, chances, (matchable(rank, view.column_pairs), points)
    gift = pick(view.knocker != 0, _use_to(rival, rank, points), (byte(0), byte(0), byte(0)))
    slots = each(_slot_choice, indices(view.layout), view, decision, table)
    inputs = (
        _moment(view, decision),
        _summary(own, view),
        _summary(rival, view),
        _offer_features(view, table),
        gift,
        _stock_features(view),
        _rival_features(view),
        match_features(view),
        match_rule_features(view),
    )
    return (*slots, *_other_choices(view, decision, gift, slots[0][-1])), inputs
