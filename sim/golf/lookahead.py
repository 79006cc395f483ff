"""The Golf strategy that counts cards, looks one draw ahead and reads its rivals.

Costs are in eighths of a point, and lower is better. The weights were tuned in play against `rising` and
against itself.
"""

from typing import NamedTuple

from sim.arithmetic import clamp, quotient, sixteenths, zipped
from sim.engine.values import byte, each, indices, inlined, item, least, most, pick, position, short, total
from sim.golf.scoring import SECRET, SMALL_LAYOUT, UNKNOWN, PairRules, change, slot_points
from sim.golf.view import RIVALS, GolfView
from sim.moves import KNOCK, NOBODY, STOCK, TAKE, TOSS
from sim.strategy import Parameter, strategy

POINT = 8
BLANK = -3  # a rank that pairs with nothing
LARGEST_COST = 560  # so that a whole deck's costs add up within 16 bits
FAR = 8000  # beyond any cost


class Weights(NamedTuple):
    margin: int = 4
    patience: int = 0
    soft: int = 2
    fair: int = 4
    hope: int = 8
    press: int = 6
    hurry: int = 0
    toss: int = 0
    feed: int = 3
    ordinary: int = 3
    take: int = 0
    secret: int = 3
    decay: int = 4
    tire: int = 2
    flip: int = 1
    fresh: int = 20
    race: int = 0
    crowd: int = 0
    blind: int = 0
    risk: int = 8


class Slot(NamedTuple):
    """What it costs to put a card in a slot: `alone` plus the card's own cost, unless it pairs there."""

    alone: int
    column_rank: int
    in_column: int
    row_rank: int
    in_row: int
    partner_points: int
    goes_out: bool


class Outlook(NamedTuple):
    """What all choices of one turn share."""

    mean: int
    lead: int
    ending: int
    soft: int
    hope: int
    reveal: int
    toss: int
    toss_goes_out: bool
    wanted: tuple[tuple[int, int], ...]
    worst: int
    feed: int
    press: int
    fair: int
    ordinary: int


@inlined
def _product(pair: tuple[int, int]) -> int:
    return short(pair[0] * pair[1])


@inlined
def _partner(slot: int, values: tuple[int, ...]) -> int:
    """The item for the other slot of the column."""
    return item(values, (slot + len(values) // 2) % len(values))


@inlined
def _is_secret(rank: int) -> bool:
    return rank == SECRET


@inlined
def _likely(rival: tuple[int, tuple[int, ...], int, int], players: int, unseen: int, secret: int) -> int:
    """A rival's likely score, given what an unseen and a secret card cost beyond the view's guess."""
    number, layout, estimate, unknown = rival
    likely = short(POINT * estimate + unseen * unknown + secret * total(each(_is_secret, layout)))
    return pick(number + 1 < players, likely, 0)


@inlined
def _or_far(rival: tuple[int, int], players: int) -> int:
    return pick(rival[0] + 1 < players, short(rival[1]), FAR)


@inlined
def _want(slot: int, layout: tuple[int, ...], points: tuple[int, ...], pairs: bool) -> tuple[int, int]:
    """The rank that would pair this slot of a rival's, and the points that would save."""
    rank = item(layout, slot)
    unpaired = pairs & (rank >= 0) & (rank != _partner(slot, layout))
    return pick(unpaired, rank, BLANK), byte(item(points, slot) + _partner(slot, points))


@inlined
def _outlook(view: GolfView, w: Weights) -> Outlook:
    cards, pairing = total(view.unseen), _pairing(view)
    mean = quotient(POINT * total(each(_product, zipped(view.unseen, view.rank_points))), cards)
    beyond_guess, laps = short(mean - POINT * view.guess), quotient(view.turn - 1, view.players)
    kept = min(short(w.secret * 2 + w.decay * min(laps, short(6))), short(28))
    secret = short(beyond_guess - sixteenths(max(mean, short(0)), kept >> 1))
    rivals = zipped(RIVALS, view.rival_layouts, view.rival_estimates, view.rival_unknown)
    likely = each(_likely, rivals, view.players, beyond_guess, secret)
    own = short(POINT * view.estimate + beyond_guess * view.unknown)
    lead = short(quotient(total(likely), view.players - 1) - own)
    over_best = short(least(each(_or_far, zipped(RIVALS, likely), view.players)) - own)
    failing = clamp(short(w.risk + 3 - (over_best >> 3)), 0, 16)
    risk = sixteenths(POINT * view.failed_knock_points, failing)
    closest = least(each(_or_far, zipped(RIVALS, view.rival_unknown), view.players))
    ending = short(4 * w.margin - w.tire * laps + risk + w.crowd * min(short(view.players - 2), short(2)))
    ending = short(ending - sixteenths(lead, w.press) + w.race * min(closest, short(3)))

    goes_on = view.knocker == NOBODY
    last_card = goes_on & (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1)
    hurry = sixteenths(clamp(lead, -160, 160), w.hurry)
    reveal = pick(goes_on & (not last_card), short(2 * w.patience - hurry), 0)
    flips = view.flip_after_toss & goes_on & (not last_card)
    layout, points = view.rival_layouts[0], view.rival_points[0]
    return Outlook(
        mean,
        lead,
        ending,
        pick(goes_on, short(w.soft), 0),
        pick(goes_on & view.column_pairs, short(w.hope), 0),
        short(reveal - beyond_guess + pick(last_card, short(w.blind), 0)),
        pick(flips, short(w.toss - hurry), 0),
        view.flip_after_toss & last_card,
        each(_want, indices(layout), layout, points, view.column_pairs),
        most(each(slot_points, indices(layout), layout, points, pairing)),
        pick(view.knocker != 0, quotient(4 * w.feed, view.players - 1), 0),
        short(w.press),
        short(w.fair),
        short(w.ordinary),
    )


@inlined
def _pairing(view: GolfView) -> PairRules:
    return PairRules(view.column_pairs, view.row_pairs, view.negative_pairs_kept, view.four_alike)


@inlined
def _saving(want: tuple[int, int], rank: int) -> int:
    return pick(want[0] == rank, want[1], 0)


@inlined
def _gift(rank: int, points: int, outlook: Outlook) -> int:
    """The cost of showing this card to the next player."""
    gain = max(most(each(_saving, outlook.wanted, rank)), byte(outlook.worst - points))
    return short(short(outlook.feed * max(byte(gain - outlook.ordinary), byte(0))) >> 2)


@inlined
def _promise(points: int, copies: int, partner_points: int, outlook: Outlook) -> int:
    """How much of an unpaired card's cost later turns should shed, by replacing it or by pairing it."""
    by_pairing = sixteenths(copies * max(byte(points + partner_points), byte(0)), outlook.hope)
    return short(outlook.soft * max(byte(points - outlook.fair), byte(0)) + by_pairing)


@inlined
def _promise_in(
    slot: int,
    ranks: tuple[int, ...],
    points: tuple[int, ...],
    unseen: tuple[int, ...],
    pairing: PairRules,
    outlook: Outlook,
) -> int:
    rank, own = item(ranks, slot), item(points, slot)
    stands_alone = (rank != UNKNOWN) & (slot_points(slot, ranks, points, pairing) == own)
    return pick(stands_alone, _promise(own, item(unseen, rank), _partner(slot, points), outlook), 0)


@inlined
def _slot(
    slot: int,
    ranks: tuple[int, ...],
    points: tuple[int, ...],
    promises: tuple[int, ...],
    pairing: PairRules,
    outlook: Outlook,
    last_card: bool,
) -> Slot:
    hidden = item(ranks, slot) == UNKNOWN
    known = short(item(promises, slot) + _gift(item(ranks, slot), item(points, slot), outlook))
    leaving = pick(hidden, outlook.reveal, known)
    above, above_points = _partner(slot, ranks), _partner(slot, points)
    beside, beside_points = item(ranks, slot ^ 1), item(points, slot ^ 1)
    in_column = POINT * change(slot, above, above_points, ranks, points, pairing) + _partner(slot, promises)
    in_row = POINT * change(slot, beside, beside_points, ranks, points, pairing) + item(promises, slot ^ 1)
    return Slot(
        short(leaving + POINT * change(slot, byte(BLANK), byte(0), ranks, points, pairing)),
        pick(pairing.column_pairs, above, BLANK),
        short(leaving + in_column),
        pick(pairing.row_pairs & (len(ranks) == SMALL_LAYOUT), beside, BLANK),
        short(leaving + in_row),
        above_points,
        hidden & last_card,
    )


@inlined
def _slots(view: GolfView, outlook: Outlook) -> tuple[Slot, ...]:
    ranks, points, pairing = view.layout, view.points, _pairing(view)
    promises = each(_promise_in, indices(ranks), ranks, points, view.unseen, pairing, outlook)
    last_card = (view.knocker == NOBODY) & (len(ranks) > SMALL_LAYOUT) & (view.unknown == 1)
    return each(_slot, indices(ranks), ranks, points, promises, pairing, outlook, last_card)


@inlined
def _swapping(slot: Slot, rank: int, points: int, copies: int, outlook: Outlook) -> int:
    alone = short(slot.alone + POINT * points - _promise(points, copies, slot.partner_points, outlook))
    cost = pick(rank == slot.column_rank, slot.in_column, pick(rank == slot.row_rank, slot.in_row, alone))
    return pick(slot.goes_out, short(cost + outlook.ending + sixteenths(cost, outlook.press)), cost)


@inlined
def _costs(
    card: tuple[int, int, int], slots: tuple[Slot, ...], outlook: Outlook
) -> tuple[tuple[int, ...], int]:
    """Of swapping a card into each slot, and of tossing it."""
    rank, points, copies = byte(card[0]), card[1], card[2]
    toss = short(pick(outlook.toss_goes_out, outlook.ending, outlook.toss) + _gift(rank, points, outlook))
    return each(_swapping, slots, rank, points, copies, outlook), toss


@inlined
def _from_stock(card: tuple[int, int, int], slots: tuple[Slot, ...], outlook: Outlook) -> int:
    """The cost of the best use of a rank, times the copies of it that the stock may hold."""
    swaps, toss = _costs((card[0], card[1], byte(card[2] - 1)), slots, outlook)
    return short(card[2] * clamp(min(least(swaps), toss), -LARGEST_COST, LARGEST_COST))


@inlined
def draw_with(view: GolfView, w: Weights) -> int:
    outlook = _outlook(view, w)
    slots, cards = _slots(view, outlook), zipped(indices(view.unseen), view.rank_points, view.unseen)
    stock = quotient(total(each(_from_stock, cards, slots, outlook)), total(view.unseen))
    swaps, _ = _costs((view.top, view.top_points, item(view.unseen, view.top)), slots, outlook)
    take = short(least(swaps) + pick(view.knocker == NOBODY, short(w.take), 0))
    knocks = view.can_knock & (outlook.ending < min(stock, take))
    return pick(knocks, KNOCK, pick(take < stock, TAKE, STOCK))


@inlined
def swap_with(view: GolfView, w: Weights) -> int:
    outlook = _outlook(view, w)
    card = (view.drawn, view.drawn_points, item(view.unseen, view.drawn))
    swaps, toss = _costs(card, _slots(view, outlook), outlook)
    return pick(view.can_toss & (toss <= least(swaps)), TOSS, position(swaps, least(swaps)))


@inlined
def _flipping(slot: int, ranks: tuple[int, ...], points: tuple[int, ...], w: Weights) -> int:
    cost = pick(_partner(slot, ranks) == UNKNOWN, short(-w.fresh), short(w.flip * _partner(slot, points)))
    return pick(item(ranks, slot) == UNKNOWN, cost, FAR)


@inlined
def flip_with(view: GolfView, w: Weights) -> int:
    costs = each(_flipping, indices(view.layout), view.layout, view.points, w)
    return position(costs, least(costs))


REST = tuple(Weights())[2:]


@strategy("golf", margin=Parameter(4, -40, 40), patience=Parameter(0, -40, 40))
def lookahead(view: GolfView, margin: int, patience: int) -> int:
    """Counts the cards, looks one draw ahead, and ends the round when it leads the rivals' likely scores."""
    return draw_with(view, Weights(margin, patience, *REST))


@lookahead.swap
def _swap(view: GolfView, margin: int, patience: int) -> int:
    return swap_with(view, Weights(margin, patience, *REST))


@lookahead.flip
def _flip(view: GolfView, margin: int, patience: int) -> int:
    return flip_with(view, Weights(margin, patience, *REST))
