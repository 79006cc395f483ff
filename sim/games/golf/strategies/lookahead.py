"""The Golf strategy that counts cards, looks one draw ahead and reads its rivals.

Each choice gets a cost in eighths of a point: the change in the layout's score, corrected for what later
turns will shed, for what the discard gives away, and for ending the round.
"""

from typing import NamedTuple

from sim.core.moves import JUST_FLIP, KNOCK, PASS, STOCK, TAKE, TOSS
from sim.games.decisions import Parameter, built_in
from sim.games.golf.scoring import SMALL_LAYOUT, UNKNOWN, change, partner, slot_points
from sim.games.golf.strategies.outlook import (
    BLANK,
    FAIR_CARD,
    FAR,
    ORDINARY_GAIN,
    POINT,
    Outlook,
    read_table,
    weights_for,
)
from sim.games.golf.view import GolfView
from sim.jit.arithmetic import clamp, quotient, sixteenths, zipped
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, most, pick, position, short, total

LARGEST_COST = 560  # so that a whole deck's costs add up within 16 bits

Card = tuple[int, int]
"""Its rank and its points."""


class Slot(NamedTuple):
    """What it costs to put a card in a slot: `alone` plus the card's own cost, unless it pairs there."""

    alone: int
    column_rank: int
    in_column: int
    row_rank: int
    in_row: int
    diagonal_rank: int
    in_diagonal: int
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
def _slot(
    slot: int, ranks: tuple[int, ...], points: tuple[int, ...], sheds: tuple[int, ...], outlook: Outlook
) -> Slot:
    pairing, hidden = outlook.pairing, item(ranks, slot) == UNKNOWN
    above, beside, across = partner(slot, ranks), item(ranks, slot ^ 1), item(ranks, slot ^ 3)
    known = short(item(sheds, slot) + _gift((item(ranks, slot), item(points, slot)), outlook))
    leaving = pick(hidden, outlook.reveal, known)
    closing = pick(hidden, sixteenths(short(POINT * partner(slot, points)), outlook.closing_share), 0)
    unpaired = pick(above == UNKNOWN, pick(hidden, outlook.new_column, outlook.reopening), closing)
    in_column = POINT * change(slot, above, partner(slot, points), ranks, points, pairing)
    in_row = POINT * change(slot, beside, item(points, slot ^ 1), ranks, points, pairing)
    in_diagonal = POINT * change(slot, across, item(points, slot ^ 3), ranks, points, pairing)
    row_rank = pick(pairing.row_pairs & (len(ranks) == SMALL_LAYOUT), beside, BLANK)
    row_cost = short(leaving + in_row + item(sheds, slot ^ 1))
    return Slot(
        alone=short(leaving + unpaired + POINT * change(slot, byte(BLANK), byte(0), ranks, points, pairing)),
        column_rank=pick(pairing.column_pairs, above, BLANK),
        in_column=short(leaving + in_column + partner(slot, sheds)),
        row_rank=row_rank,
        in_row=row_cost,
        # Without diagonal pairs these repeat the row's, which the compiler then drops.
        diagonal_rank=pick(pairing.diagonal_pairs, across, row_rank),
        in_diagonal=pick(
            pairing.diagonal_pairs, short(leaving + in_diagonal + item(sheds, slot ^ 3)), row_cost
        ),
        goes_out=hidden & outlook.last_card,
    )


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
    alone = pick(rank == slot.diagonal_rank, slot.in_diagonal, short(slot.alone + own_cost))
    cost = pick(rank == slot.column_rank, slot.in_column, pick(rank == slot.row_rank, slot.in_row, alone))
    return pick(slot.goes_out, short(cost + ending + sixteenths(cost, lead_share)), cost)


@inlined
def _costs(card: Card, slots: tuple[Slot, ...], outlook: Outlook) -> tuple[tuple[int, ...], int]:
    """Of swapping a card into each slot, and of tossing it."""
    own_cost = short(POINT * card[1] - _shed(card[1], outlook.shed_share))
    swaps = each(_swapping, slots, card[0], own_cost, outlook.ending, outlook.lead_share)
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
    cost = pick(partner(slot, ranks) == UNKNOWN, -FAR, short(-partner(slot, points)))
    return pick(item(ranks, slot) == UNKNOWN, cost, FAR)


@inlined
def draw_by(view: GolfView, outlook: Outlook) -> int:
    slots = _slots(view.layout, view.points, outlook)
    ranks = zipped(indices(view.unseen), view.rank_points, view.unseen)
    largest = pick(view.decks > 1, short(LARGEST_COST // 2), short(LARGEST_COST))
    stock = quotient(total(each(_from_stock, ranks, slots, outlook, largest)), short(total(view.unseen)))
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
    return pick(view.can_toss & (toss <= least(swaps)), TOSS, position(swaps, least(swaps)))


@inlined
def best_flip(view: GolfView) -> int:
    costs = each(_flipping, indices(view.layout), view.layout, view.points)
    return position(costs, least(costs))


@inlined
def flip_by(view: GolfView, outlook: Outlook) -> int:
    return pick(view.can_pass & outlook.passes, PASS, best_flip(view))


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
