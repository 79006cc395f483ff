"""The Golf strategy whose bar for knocking or going out moves with the turn."""

from sim.games.decisions import Parameter, built_in
from sim.games.golf.strategies.simple import draw_within, swap_within
from sim.games.golf.view import GolfView
from sim.games.turns_and_rivals import own_turns
from sim.jit.marks import inlined
from sim.jit.values import short


@inlined
def _limit(view: GolfView, start: int, step: int) -> int:
    """It stops falling at half a mean card, or two such players would never end a round."""
    fallen = short(step * own_turns(view)) >> 1
    return max(short(start - fallen), min(short(start), short(view.guess >> 1)))


@built_in(start=Parameter(34, -10, 80), step=Parameter(1, -10, 20))
def rising(view: GolfView, start: int, step: int) -> int:
    """Plays as `threshold`, with a limit that is `start` at first and falls `step` half points a turn."""
    return draw_within(view, _limit(view, start, step))


rising.tuned = {"golf4": (10, 5), "golf6-classic": (28, 2), "golf6-flip": (28, 3), "golf12": (20, 2)}


@rising.swap
def _swap(view: GolfView, start: int, step: int) -> int:
    return swap_within(view, _limit(view, start, step))
