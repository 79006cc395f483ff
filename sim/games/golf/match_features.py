"""What the expert sees of a Golf match."""

from typing import Any

from sim.games.golf.layouts import SMALL_LAYOUT
from sim.games.golf.view import RIVALS, GolfView
from sim.games.network_inputs import flag, within
from sim.games.turns_and_rivals import least_rival
from sim.jit.arithmetic import quotient, sixteenths
from sim.jit.marks import inlined
from sim.jit.values import byte, each, item, most, pick, short

# A lead of 16 points as a feature, by the rounds left: it shrinks with their square root.
LEAD_WEIGHTS = (16, 11, 9, 8, 7, 7, 6, 6, 5, 5, 5, 5, 4, 4, 4, 4, 4, 4)
# A match is open while the weighted lead is within this many sixteenths of what an unseen layout scores.
OPEN_SHARE_FACE_DOWN, OPEN_SHARE_FACE_UP = 13, 11
NEAR_TARGET = 32
USUAL_SHARE = 6  # of what an unseen layout scores, the sixteenths that a round usually costs


@inlined
def usual_cost(slots: int, guess: int) -> int:
    """Of a round, roughly."""
    return max(sixteenths(short(slots * guess), short(USUAL_SHARE)), short(1))


@inlined
def _likely_cost(estimate: int, unknown: int, view: GolfView) -> int:
    """Play takes about half off the cards that are still face down."""
    return short(estimate - (short(unknown * view.guess) >> 1))


@inlined
def _likely_total(rival: int, view: GolfView) -> int:
    """With four cards a rival's estimate says too little."""
    shown = _likely_cost(item(view.rival_estimates, rival), item(view.rival_unknown, rival), view)
    cost = pick(len(view.layout) == SMALL_LAYOUT, usual_cost(len(view.layout), view.guess), shown)
    return short(item(view.rival_totals, rival) + cost)


@inlined
def _margins(view: GolfView) -> tuple[int, int]:
    """How far below the target the player is likely to be after this round, and the highest rival."""
    own = view.total + _likely_cost(view.estimate, view.unknown, view)
    return short(view.target - own), short(view.target - most(each(_likely_total, RIVALS, view)))


@inlined
def _rounds_to_come(view: GolfView) -> int:
    """After this one. In a match to a target it is a guess."""
    (own, rivals), cost = _margins(view), usual_cost(len(view.layout), view.guess)
    likely = within(quotient(min(own, rivals) + cost - 1, cost), 0, len(LEAD_WEIGHTS) - 1)
    return pick(view.target > 0, min(likely, byte(view.rounds_left)), byte(view.rounds_left))


@inlined
def _projected(rival: int, view: GolfView) -> int:
    return short(item(view.rival_totals, rival) + item(view.rival_estimates, rival))


@inlined
def _weighted(lead: int, rounds_left: int) -> int:
    return within(within(lead, -120, 120) * item(LEAD_WEIGHTS, rounds_left) >> 4, -48, 48)


@inlined
def match_features(view: GolfView) -> Any:
    """A match that is as good as decided looks like a single round, which keeps the round well played."""
    rounds_left = _rounds_to_come(view)
    lead = short(least_rival(each(_projected, RIVALS, view), view.players) - view.total - view.estimate)
    # With four cards a rival's estimate says too little to settle anything, so there only the totals count.
    small, in_totals = (
        len(view.layout) == SMALL_LAYOUT,
        least_rival(view.rival_totals, view.players) - view.total,
    )
    settled = _weighted(pick(small, short(in_totals), lead), rounds_left)
    share = short(pick(small, OPEN_SHARE_FACE_DOWN, OPEN_SHARE_FACE_UP))
    widest = short(sixteenths(short(len(view.layout) * view.guess), share) + (view.failed_knock_points >> 1))
    is_open = view.in_match & (settled <= widest) & (settled >= -widest)
    last = is_open & (rounds_left == 0)
    return (
        flag(is_open),
        flag(last),
        pick(is_open, _weighted(lead, rounds_left), 0),
        pick(last, within(3 * lead, -32, 32), 0),
        pick(is_open, byte(2 * rounds_left), 0),
    )


@inlined
def match_rule_features(view: GolfView) -> Any:
    """How near the player and the highest rival are to ending the match, and whether the lead is at stake."""
    (own, rivals), heeded = _margins(view), view.in_match & (view.target > 0)
    return (
        pick(heeded, within(NEAR_TARGET - own, 0, 48), 0),
        pick(heeded, within(NEAR_TARGET - rivals, 0, 48), 0),
        flag(view.in_match & view.finisher_leads),
    )
