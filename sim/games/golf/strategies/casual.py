"""A model of a person playing Golf at a kitchen table."""

from typing import NamedTuple

from sim.core.moves import JUST_FLIP, KNOCK, STOCK, TAKE
from sim.games.decisions import Parameter, built_in
from sim.games.dice import (
    APPETITE,
    FIRMNESS,
    NERVE,
    PACE,
    SLIPS,
    WATCH,
    Dice,
    any_of,
    dares,
    drift,
    forgets,
    roll,
    slips_up,
)
from sim.games.golf.layouts import SMALL_LAYOUT, games_where, shape_of
from sim.games.golf.scoring import UNKNOWN, change, layout_score, makes_two_of_three, replaced
from sim.games.golf.strategies.match_end import match_end
from sim.games.golf.strategies.simple import TAKE_GAIN, cards_held, on_last_card, swap_numbered
from sim.games.golf.view import NEVER, GolfView
from sim.games.turns_and_rivals import least_rival, own_turns
from sim.jit.arithmetic import product
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, least, pick, position, short

FIRST_CURIOSITY, CURIOSITY = -3, 1  # the points that it would give to cover a card that it has not seen
LEAST_PACE = 4  # however low the cards, its bar moves a point a turn
RELUCTANCE = 4  # the points that it would give to avoid a toss that makes it go out too soon
MOST_DRIFT = 24  # in half points
LEAD = 4  # the points by which a watcher wants to be ahead of the cards that it sees
MATCH_POINT = 8  # the half points, for each step of `watch`, by which the end of the match sways it


class Recall(NamedTuple):
    """The layout as the player has it in mind."""

    layout: tuple[int, ...]
    estimate: int
    changes: tuple[int, ...]


class Temper(NamedTuple):
    """The parameters that decide when it ends a round."""

    nerve: int
    pace: int
    firmness: int
    watch: int


@inlined
def _hope(slot: int, rank: int, worth: int, view: GolfView) -> int:
    """Two alike in a column of three seem to cost half a card less, for the third that may come."""
    hopes = view.column_pairs & makes_two_of_three(slot, rank, view.layout)
    return pick(hopes, byte(max(worth, byte(0)) >> 1), 0)


@inlined
def _hoped_change(slot: int, rank: int, worth: int, view: GolfView) -> int:
    lost = _hope(slot, item(view.layout, slot), item(view.points, slot), view)
    return byte(item(view.changes, slot) + lost - _hope(slot, rank, worth, view))


@inlined
def _recall(layout: tuple[int, ...], view: GolfView, dice: Dice, slips: int, rank: int, worth: int) -> Recall:
    """With the `changes` for a card of this rank and worth. Only face-down cards can be forgotten."""
    if len(layout) > SMALL_LAYOUT:
        return Recall(layout, view.estimate, each(_hoped_change, indices(layout), rank, worth, view))
    slot = pick(forgets(dice, slips), any_of(dice, SMALL_LAYOUT), view.toss)
    ranks, points = replaced(view.layout, slot, byte(UNKNOWN)), replaced(view.points, slot, view.guess)
    changes = each(change, indices(ranks), rank, worth, ranks, points, view)
    return Recall(ranks, layout_score(ranks, points, view), changes)


@inlined
def _watched(view: GolfView, bar: int, watch: int) -> int:
    """The bar, in half points, once it has looked at its rivals' cards."""
    bar = short(bar + product(watch, short(MATCH_POINT * match_end(view))))
    if shape_of(view.layout).face_up:
        to_beat = short(2 * short(least_rival(view.rival_estimates, view.players) - LEAD))
        return short(bar + short(product(watch, short(to_beat - bar)) >> 2))
    # It sees hardly any of four cards, but a rival who has yet to see some is seldom low.
    return short(bar + product(watch, short(2 * least_rival(view.rival_unknown, view.players) - 1)))


@inlined
def _would_end(view: GolfView, dice: Dice, estimate: int, temper: Temper) -> bool:
    """The chance is even on one mean card at first, and on a quarter of one more with each turn."""
    turns = own_turns(view)
    quarters = product(turns, short(max(view.guess, byte(LEAST_PACE))))
    bar = short(2 * view.guess + short(quarters >> 1) + drift(temper.pace, turns, MOST_DRIFT))
    halves = short(_watched(view, bar, temper.watch) + 2 * short(temper.nerve - estimate))
    # The scores of larger layouts are spread twice as widely.
    return dares(dice, pick(shape_of(view.layout).face_up, short(halves >> 1), halves), temper.firmness)


@inlined
def _holds_back(view: GolfView, dice: Dice, gain: int, temper: Temper) -> bool:
    return on_last_card(view) & (not _would_end(view, dice, short(view.estimate - gain), temper))


@inlined
def _cost(slot: int, recall: Recall, curiosity: int, holds_back: bool) -> int:
    change = item(recall.changes, slot)
    if_unseen = pick(holds_back, NEVER, byte(change - curiosity))
    return pick(item(recall.layout, slot) == UNKNOWN, if_unseen, change)


@inlined
def _costs(view: GolfView, recall: Recall, holds_back: bool, extra: int) -> tuple[int, ...]:
    """Where cards lie face up, it saves unseen slots for good cards, and relents every second turn."""
    first = byte(FIRST_CURIOSITY + extra)
    growing = min(byte(first + (own_turns(view) >> 1)), max(first, byte(CURIOSITY)))
    curiosity = pick(shape_of(view.layout).face_up, growing, byte(CURIOSITY + extra))
    return each(_cost, indices(recall.layout), recall, curiosity, holds_back)


@inlined
def _gain(recall: Recall) -> int:
    return max(byte(-least(recall.changes)), byte(0))


@built_in(
    nerve=NERVE,
    slips=SLIPS,
    pace=PACE,
    firmness=FIRMNESS,
    appetite=APPETITE,
    watch=WATCH,
    curiosity=Parameter(0, -4, 10, habit=True),
)
def casual(
    view: GolfView,
    nerve: int,
    slips: int,
    pace: int,
    firmness: int,
    appetite: int,
    watch: int,
    curiosity: int,
) -> int:
    """A model of a person: likelier to knock or go out on a lower estimate and a later turn, as if it had
    `nerve` points fewer. It moves at random `slips` times in 100, and with four cards forgets one as often.
    """
    dice, temper = roll(view.random), Temper(nerve, pace, firmness, watch)
    recall = _recall(view.layout, view, dice, slips, view.top, view.top_points)
    costs = _costs(view, recall, False, curiosity)
    # A card that it takes goes in its best slot, so this is the time to shy away from going out.
    covers = item(recall.layout, position(costs, least(costs))) == UNKNOWN
    tempts = least(costs) <= byte(appetite - TAKE_GAIN)
    takes = tempts & (not (covers & _holds_back(view, dice, _gain(recall), temper)))
    ends = _would_end(view, dice, recall.estimate, temper)
    meant = pick(takes, TAKE, pick(view.can_flip & on_last_card(view) & ends, JUST_FLIP, STOCK))
    stray = any_of(dice, byte(2 + view.can_flip))
    draw = pick(slips_up(dice, slips), pick(stray > TAKE, JUST_FLIP, stray), meant)
    return pick(view.can_knock & ends, KNOCK, draw)


casual.rare_moves = True
casual.people = {
    "golf4": {
        "nerve": (-7, -5, -4, -3, -2, -1, 0, 0, 1, 2, 4, 7),
        "slips": (1, 1, 1, 2, 2, 4, 4, 8, 16),
        "pace": (-4, -3, -3, -2, -2, -1, 0, 1),
        "firmness": (0, 1, 3, 7),
        "appetite": (-4, -2, -1, 0, 0, 1),
        "watch": (0, 0, 2, 4),
        "curiosity": (-2, -1, 0, 0, 2, 4, 8),
    },
    "golf6": {
        "nerve": (-10, -6, -3, 0, 0, 2, 4, 6, 8, 10),
        "slips": (1, 1, 1, 1, 2, 2, 2, 4, 10),
        "pace": (-3, -2, -1, 0, 0, 1, 2, 4),
        "firmness": (0, 1, 3, 7),
        "appetite": (-3, -1, 0, 0, 1, 2),
        "watch": (0, 0, 2, 4),
        "curiosity": (0, 2, 3, 3, 4, 4, 5),
    },
}
casual.people |= dict.fromkeys(games_where(lambda layout: layout.face_up), casual.people["golf6"])


@casual.swap
def _swap(
    view: GolfView,
    nerve: int,
    slips: int,
    pace: int,
    firmness: int,
    appetite: int,
    watch: int,
    curiosity: int,
) -> int:
    dice, temper = roll(view.random), Temper(nerve, pace, firmness, watch)
    recall = _recall(view.layout, view, dice, slips, view.drawn, view.drawn_points)
    holds_back = _holds_back(view, dice, _gain(recall), temper) & (not view.taken)
    costs = _costs(view, recall, holds_back, curiosity)
    tossing = pick(holds_back & view.flip_after_toss & (not view.flip_optional), RELUCTANCE, 0)
    meant = pick(view.can_toss & (least(costs) >= tossing), view.toss, position(costs, least(costs)))
    stray = swap_numbered(view, any_of(dice, byte(cards_held(view) + view.can_toss)))
    return pick(slips_up(dice, slips), stray, meant)


@inlined
def _distance(slot: int, layout: tuple[int, ...], start: int) -> int:
    """Going round from `start`, if the slot is face down."""
    return pick(item(layout, slot) == UNKNOWN, byte(slot - start & 15), NEVER)


@casual.flip
def _flip(view: GolfView, nerve: int, slips: int, pace: int, firmness: int, appetite: int, watch: int) -> int:
    dice, temper = roll(view.random), Temper(nerve, pace, firmness, watch)
    distances = each(_distance, indices(view.layout), view.layout, any_of(dice, len(view.layout)))
    passes = view.can_pass & (_holds_back(view, dice, byte(0), temper) != slips_up(dice, slips))
    return pick(passes, view.toss, position(distances, least(distances)))
