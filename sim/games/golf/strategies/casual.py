"""A model of a person playing Golf at a kitchen table."""

from typing import NamedTuple

from sim.core.moves import JUST_FLIP, KNOCK, NOBODY, PASS, STOCK, TAKE, TOSS
from sim.games.decisions import built_in
from sim.games.dice import NERVE, SLIPS, Dice, any_of, dares, forgets, roll, slips_up
from sim.games.golf.scoring import SMALL_LAYOUT, UNKNOWN, change, layout_score, replaced
from sim.games.golf.strategies.simple import NEVER, TAKE_GAIN
from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import own_turns
from sim.jit.arithmetic import product
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, pick, position, short

FIRST_CURIOSITY, CURIOSITY = -3, 1  # the points that it would give to cover a card that it has not seen
LEAST_PACE = 4  # however low the cards, its bar moves a point a turn
RELUCTANCE = 4  # the points that it would give to avoid a toss that makes it go out too soon


class Recall(NamedTuple):
    """The layout as the player has it in mind."""

    layout: tuple[int, ...]
    estimate: int
    changes: tuple[int, ...]


@inlined
def _recall(view: GolfView, dice: Dice, slips: int, rank: int, worth: int) -> Recall:
    """With the `changes` for a card of this rank and worth. Only face-down cards can be forgotten."""
    if len(view.layout) > SMALL_LAYOUT:
        return Recall(view.layout, view.estimate, view.changes)
    slot = pick(forgets(dice, slips), any_of(dice, SMALL_LAYOUT), TOSS)
    ranks, points = replaced(view.layout, slot, byte(UNKNOWN)), replaced(view.points, slot, view.guess)
    changes = each(change, indices(ranks), rank, worth, ranks, points, view)
    return Recall(ranks, layout_score(ranks, points, view), changes)


@inlined
def _would_end(view: GolfView, dice: Dice, estimate: int, nerve: int) -> bool:
    """The chance is even on one mean card at first, and on a quarter of one more with each turn."""
    quarters = product(own_turns(view), short(max(view.guess, byte(LEAST_PACE))))
    halves = short(2 * short(view.guess + nerve - estimate) + short(quarters >> 1))
    # Six cards' scores are spread twice as widely.
    return dares(dice, pick(len(view.layout) > SMALL_LAYOUT, short(halves >> 1), halves))


@inlined
def _on_last_card(view: GolfView) -> bool:
    """Whether turning up a card would go out."""
    return (len(view.layout) > SMALL_LAYOUT) & (view.unknown == 1) & (view.knocker == NOBODY)


@inlined
def _holds_back(view: GolfView, dice: Dice, gain: int, nerve: int) -> bool:
    return _on_last_card(view) & (not _would_end(view, dice, short(view.estimate - gain), nerve))


@inlined
def _cost(slot: int, recall: Recall, curiosity: int, holds_back: bool) -> int:
    change = item(recall.changes, slot)
    if_unseen = pick(holds_back, NEVER, byte(change - curiosity))
    return pick(item(recall.layout, slot) == UNKNOWN, if_unseen, change)


@inlined
def _costs(view: GolfView, recall: Recall, holds_back: bool) -> tuple[int, ...]:
    """With six cards it saves its face-down slots for good cards at first, and relents every second turn."""
    growing = min(byte(FIRST_CURIOSITY + (own_turns(view) >> 1)), byte(CURIOSITY))
    curiosity = pick(len(view.layout) > SMALL_LAYOUT, growing, CURIOSITY)
    return each(_cost, indices(recall.layout), recall, curiosity, holds_back)


@inlined
def _gain(recall: Recall) -> int:
    return max(byte(-least(recall.changes)), byte(0))


@built_in(nerve=NERVE, slips=SLIPS)
def casual(view: GolfView, nerve: int, slips: int) -> int:
    """A model of a person: likelier to knock or go out on a lower estimate and a later turn, as if it had
    `nerve` points fewer. It moves at random `slips` times in 100, and with four cards forgets one as often.
    """
    dice = roll(view.random)
    recall = _recall(view, dice, slips, view.top, view.top_points)
    costs = _costs(view, recall, False)
    # A card that it takes goes in its best slot, so this is the time to shy away from going out.
    covers = item(recall.layout, position(costs, least(costs))) == UNKNOWN
    takes = (least(costs) <= -TAKE_GAIN) & (not (covers & _holds_back(view, dice, _gain(recall), nerve)))
    ends = _would_end(view, dice, recall.estimate, nerve)
    meant = pick(takes, TAKE, pick(view.can_flip & _on_last_card(view) & ends, JUST_FLIP, STOCK))
    stray = any_of(dice, byte(2 + view.can_flip))
    draw = pick(slips_up(dice, slips), pick(stray > TAKE, JUST_FLIP, stray), meant)
    return pick(view.can_knock & ends, KNOCK, draw)


casual.rare_moves = True


@casual.swap
def _swap(view: GolfView, nerve: int, slips: int) -> int:
    dice = roll(view.random)
    recall = _recall(view, dice, slips, view.drawn, view.drawn_points)
    holds_back = _holds_back(view, dice, _gain(recall), nerve) & (not view.taken)
    costs = _costs(view, recall, holds_back)
    tossing = pick(holds_back & view.flip_after_toss & (not view.flip_optional), RELUCTANCE, 0)
    meant = pick(view.can_toss & (least(costs) >= tossing), TOSS, position(costs, least(costs)))
    stray = any_of(dice, byte(len(view.layout) + view.can_toss))
    return pick(slips_up(dice, slips), pick(stray == len(view.layout), TOSS, stray), meant)


@inlined
def _distance(slot: int, layout: tuple[int, ...], start: int) -> int:
    """Going round from `start`, if the slot is face down."""
    return pick(item(layout, slot) == UNKNOWN, byte(slot - start & 7), NEVER)


@casual.flip
def _flip(view: GolfView, nerve: int, slips: int) -> int:
    dice = roll(view.random)
    distances = each(_distance, indices(view.layout), view.layout, any_of(dice, len(view.layout)))
    passes = view.can_pass & (_holds_back(view, dice, byte(0), nerve) != slips_up(dice, slips))
    return pick(passes, PASS, position(distances, least(distances)))
