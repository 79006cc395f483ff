"""The Golf strategy whose bar for knocking or going out moves with the turn."""

from sim.arithmetic import quotient
from sim.engine.values import inlined, short
from sim.golf.simple import draw_within, swap_within
from sim.golf.view import GolfView
from sim.strategy import Parameter, strategy


@inlined
def _limit(view: GolfView, start: int, step: int) -> int:
    """It stops falling at one mean card, or two such players would never end a round."""
    own_turns = quotient(view.turn - 1, view.players)
    return max(short(start - (short(step * own_turns) >> 1)), min(short(start), short(view.guess)))


@strategy("golf", start=Parameter(20, -10, 80), step=Parameter(2, -10, 20))
def rising(view: GolfView, start: int, step: int) -> int:
    """Plays as `threshold`, but asks more of itself each turn: the limit falls from `start` by `step` half points."""
    return draw_within(view, _limit(view, start, step))


@rising.swap
def _swap(view: GolfView, start: int, step: int) -> int:
    return swap_within(view, _limit(view, start, step))
