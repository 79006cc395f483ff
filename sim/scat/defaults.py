"""The Scat decisions that a strategy may leave out."""

from sim.engine.values import inlined, pick
from sim.moves import KNOCK, PLACE, STOCK, TAKE
from sim.scat.view import ScatView


@inlined
def knock_or_draw(view: ScatView, knocks: bool) -> int:
    """Knock if asked to and allowed; else take the top discard if it helps."""
    return pick(view.can_knock & knocks, KNOCK, pick(view.top_helps, TAKE, STOCK))


def discard(view: ScatView) -> int:
    return view.best_discard


FUNCTIONS = {PLACE: discard}
