"""What ending the round would do to a match that ends at a target."""

from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import least_rival
from sim.jit.marks import inlined
from sim.jit.values import byte, each, indices, item, most, pick, short


@inlined
def _rival_total_after(rival: int, view: GolfView) -> int:
    return short(item(view.rival_totals, rival) + item(view.rival_estimates, rival))


@inlined
def match_end(view: GolfView) -> int:
    """Going by the estimates: 1 if ending the round now wins the match, -1 if it loses it, else 0."""
    rivals = each(_rival_total_after, indices(view.rival_totals), view)
    own = short(view.total + view.estimate)
    ends = view.in_match & (view.target > 0) & (max(own, most(rivals)) >= view.target)
    return pick(ends, pick(own < least_rival(rivals, view.players), byte(1), byte(-1)), 0)
