"""The Scat decisions that a strategy may leave out."""

from sim.core.moves import KNOCK, STOCK, TAKE
from sim.games.scat.view import ScatView
from sim.jit.marks import inlined
from sim.jit.values import pick


@inlined
def knock_or_draw(view: ScatView, knocks: bool) -> int:
    """Knock if asked to and allowed; else take the top discard if it helps."""
    return pick(view.can_knock & knocks, KNOCK, pick(view.top_helps, TAKE, STOCK))


@inlined
def discard(view: ScatView) -> int:
    return view.best_discard
