"""The Scat strategy whose bar for knocking moves with the turn."""

from sim.games.decisions import Parameter, built_in
from sim.games.scat.strategies.defaults import knock_or_draw
from sim.games.scat.view import ScatView
from sim.games.turns_and_rivals import own_turns
from sim.jit.values import short

HIGHEST_BAR = 30  # 31 ends the round without a knock


@built_in(start=Parameter(22, 0, 30), step=Parameter(4, 0, 12))
def rising(view: ScatView, start: int, step: int) -> int:
    """Plays as `threshold`, with a bar that is `start` at first and rises `step` half points a turn."""
    bar = short(start + (short(step * own_turns(view)) >> 1))
    return knock_or_draw(view, view.score >= min(bar, short(HIGHEST_BAR)))
