"""The Golf strategy that counts cards, looks one draw ahead and reads its rivals.

Each choice gets a cost in eighths of a point: the change in the layout's score, corrected for what later
turns will shed, for what the discard gives away, and for ending the round.
"""

from typing import NamedTuple

from sim.core.cards import NUMBERS
from sim.core.moves import EMPTY, JUST_FLIP, KNOCK, STOCK, TAKE
from sim.games.decisions import Parameter, built_in
from sim.games.golf.layouts import SMALL_LAYOUT, shape_of
from sim.games.golf.scoring import (
    BLANK,
    UNKNOWN,
    change,
    completing_rank,
    is_unknown,
    makes_two_of_three,
    mate,
    mates_total,
    partner,
    slot_points,
)
from sim.games.golf.strategies.outlook import (
    FAIR_CARD,
    FAR,
    ORDINARY_GAIN,
    POINT,
    Outlook,
    read_table,
)
from sim.games.golf.strategies.weights import weights_for
from sim.games.golf.view import GolfView, unseen_count
from sim.jit.arithmetic import clamp, quotient, sixteenths, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, most, pick, position, short, total

LARGEST_COST = 560  # so that a whole pack's costs add up within 16 bits

Card = tuple[int, int]
"""Its rank and its points."""
Match = tuple[int, int]


class Slot(NamedTuple):
    """What it costs to put a card in a slot: `alone` plus the card's own cost, unless it is one of
    the `matches`. Each of those is a rank and its cost, and the first that fits counts.
    """

    alone: int
    matches: tuple[Match, Match, Match, Match]
    goes_out: bool


@inlined
def _saving(want: tuple[int, int], rank: int) -> int:
    return pick(want[0] == rank, want[1], 0)


@inlined
def _gift(card: Card, outlook: Outlook) -> int:
    """The cost of leaving this card to the next player."""
    gain = max(most(each(_saving, outlook.wanted, card[0])), byte(outlook.worst - card[1]))
    return sixteenths(short(POINT * max(byte(gain - ORDINARY_GAIN), byte(0))), outlook.gift_share)


@inlined
def _shed(points: int, share: int) -> int:
    return sixteenths(short(POINT * max(byte(points - FAIR_CARD), byte(0))), share)


@inlined
def _own_cost(points: int, outlook: Outlook) -> int:
    return short(POINT * points - _shed(points, outlook.shed_share))


@inlined
def _hope(slot: int, card: Card, ranks: tuple[int, ...], outlook: Outlook) -> int:
    """What it is worth that this card in this slot makes two alike in a column of three."""
    hope = sixteenths(short(POINT * max(card[1], byte(0))), outlook.two_share)
    return pick(makes_two_of_three(slot, card[0], ranks), hope, 0)


@inlined
def _as_second(
    slot: int, step: int, ranks: tuple[int, ...], points: tuple[int, ...], alone: int, outlook: Outlook
) -> Match:
    card = mate(slot, step, ranks), mate(slot, step, points)
    rank = pick(shape_of(ranks).rows > 2, card[0], BLANK)
    return rank, short(alone + _own_cost(card[1], outlook) - _hope(slot, card, ranks, outlook))


@inlined
def _changing(
    slot: int, other: int, ranks: tuple[int, ...], points: tuple[int, ...], outlook: Outlook
) -> int:
    """What a card like the one in the `other` slot does to the score."""
    return short(
        POINT * change(slot, item(ranks, other), item(points, other), ranks, points, outlook.pairing)
    )


@inlined
def _slot(
    slot: int, ranks: tuple[int, ...], points: tuple[int, ...], sheds: tuple[int, ...], outlook: Outlook
) -> Slot:
    pairing, shape, own = outlook.pairing, shape_of(ranks), (item(ranks, slot), item(points, slot))
    hidden, wanted = own[0] == UNKNOWN, completing_rank(slot, ranks)
    known = short(item(sheds, slot) + _gift(own, outlook) + _hope(slot, own, ranks, outlook))
    leaving = pick(hidden, outlook.reveal, known)
    closing = sixteenths(short(POINT * partner(slot, points)), outlook.closing_share)
    opening = pick(hidden, outlook.new_column, outlook.reopening)
    unpaired = pick(wanted == UNKNOWN, opening, pick(hidden & (wanted != BLANK), closing, 0))
    alone = short(leaving + unpaired + POINT * change(slot, byte(BLANK), byte(0), ranks, points, pairing))
    alone = pick(shape.sets_leave & (own[0] == EMPTY), FAR, alone)

    below = (slot + shape.columns) % len(ranks)
    in_column = short(leaving + _changing(slot, below, ranks, points, outlook) + mates_total(slot, sheds))
    column = pick(pairing.column_pairs, wanted, BLANK), in_column
    first = slot - slot % shape.columns
    beside, last = first + (slot + 1) % shape.columns, first + (slot - 1) % shape.columns
    whole_row = shape.row_pairs & pairing.row_pairs & (item(ranks, beside) == item(ranks, last))
    row_sheds = short(item(sheds, beside) + pick(beside != last, item(sheds, last), 0))
    in_row = short(leaving + _changing(slot, beside, ranks, points, outlook) + row_sheds)
    row = pick(whole_row, item(ranks, beside), BLANK), pick(shape.row_pairs, in_row, 0)
    if len(ranks) == SMALL_LAYOUT:
        in_diagonal = short(
            leaving + _changing(slot, slot ^ 3, ranks, points, outlook) + item(sheds, slot ^ 3)
        )
        third = fourth = pick(pairing.diagonal_pairs, item(ranks, slot ^ 3), BLANK), in_diagonal
    else:
        third = _as_second(slot, 1, ranks, points, alone, outlook)
        fourth = _as_second(slot, 2, ranks, points, alone, outlook)
    return Slot(alone, (column, row, third, fourth), hidden & outlook.last_card)


@inlined
def _shed_in(slot: int, ranks: tuple[int, ...], points: tuple[int, ...], outlook: Outlook) -> int:
    shed = _shed(slot_points(slot, ranks, points, outlook.pairing), outlook.shed_share)
    return pick(item(ranks, slot) == UNKNOWN, 0, shed)


@inlined
def _slots(ranks: tuple[int, ...], points: tuple[int, ...], outlook: Outlook) -> tuple[Slot, ...]:
    sheds = each(_shed_in, indices(ranks), ranks, points, outlook)
    return each(_slot, indices(ranks), ranks, points, sheds, outlook)


@inlined
def _swapping(slot: Slot, rank: int, own_cost: int, ending: int, lead_share: int) -> int:
    first, second, third, fourth = slot.matches
    cost = pick(rank == third[0], third[1], pick(rank == fourth[0], fourth[1], short(slot.alone + own_cost)))
    cost = pick(rank == first[0], first[1], pick(rank == second[0], second[1], cost))
    return pick(slot.goes_out, short(cost + ending + sixteenths(cost, lead_share)), cost)


@inlined
def _costs(card: Card, slots: tuple[Slot, ...], outlook: Outlook) -> tuple[tuple[int, ...], int]:
    """Of swapping a card into each slot, and of tossing it."""
    swaps = each(_swapping, slots, card[0], _own_cost(card[1], outlook), outlook.ending, outlook.lead_share)
    return swaps, short(outlook.toss + _gift(card, outlook))


@inlined
def _from_stock(rank: tuple[int, int, int], slots: tuple[Slot, ...], outlook: Outlook, largest: int) -> int:
    """The cost of the best use of a rank, times the copies of it that the stock may hold."""
    number, points, copies = rank
    swaps, toss = _costs((byte(number), points), slots, outlook)
    return short(copies * clamp(min(least(swaps), toss), short(-largest), largest))


@inlined
def _flipping(slot: int, ranks: tuple[int, ...], points: tuple[int, ...]) -> int:
    """A new column gives one more rank to pair. Failing that, look beside the highest card."""
    cost = short(-128 * mates_total(slot, each(is_unknown, ranks)) - mates_total(slot, points))
    return pick(item(ranks, slot) == UNKNOWN, cost, FAR)


@inlined
def draw_by(view: GolfView, outlook: Outlook) -> int:
    slots = _slots(view.layout, view.points, outlook)
    ranks = zipped(indices(view.unseen), view.rank_points, view.unseen)
    largest = pick(view.decks > 1, short(LARGEST_COST // 2), short(LARGEST_COST))
    largest = pick(len(view.unseen) == len(NUMBERS), short(LARGEST_COST // 3), largest)
    stock = quotient(total(each(_from_stock, ranks, slots, outlook, largest)), unseen_count(view))
    swaps, _ = _costs((view.top, view.top_points), slots, outlook)
    take = short(least(swaps) + outlook.take)
    knocks = view.can_knock & (outlook.ending < min(stock, take))
    flips = view.can_flip & (
        short(outlook.flip_turn + _gift((view.top, view.top_points), outlook)) < min(stock, take)
    )
    return pick(knocks, KNOCK, pick(flips, JUST_FLIP, pick(take < stock, TAKE, STOCK)))


@inlined
def place_by(view: GolfView, outlook: Outlook) -> int:
    swaps, toss = _costs((view.drawn, view.drawn_points), _slots(view.layout, view.points, outlook), outlook)
    return pick(view.can_toss & (toss <= least(swaps)), view.toss, position(swaps, least(swaps)))


@inlined
def best_flip(view: GolfView) -> int:
    costs = each(_flipping, indices(view.layout), view.layout, view.points)
    return position(costs, least(costs))


@inlined
def flip_by(view: GolfView, outlook: Outlook) -> int:
    return pick(view.can_pass & outlook.passes, view.toss, best_flip(view))


@built_in(margin=Parameter(0, -15, 15), patience=Parameter(0, -32, 32))
def lookahead(view: GolfView, margin: int, patience: int) -> int:
    """Counts the cards, looks one draw ahead, and ends the round when it leads the rivals' likely scores."""
    return draw_by(view, read_table(view, margin, patience, weights_for(view)))


@lookahead.swap
def _swap(view: GolfView, margin: int, patience: int) -> int:
    return place_by(view, read_table(view, margin, patience, weights_for(view)))


@lookahead.flip
def _flip(view: GolfView, margin: int, patience: int) -> int:
    return flip_by(view, read_table(view, margin, patience, weights_for(view)))
