"""The Scat strategies that remember nothing."""

from sim.engine.values import byte, single
from sim.moves import DRAWN, KNOCK
from sim.scat.defaults import knock_or_draw
from sim.scat.view import ScatView
from sim.strategy import Parameter, strategy


@strategy("scat")
def random(view: ScatView) -> int:
    """Makes any legal move with equal chance."""
    return byte(view.random * single(byte(KNOCK + view.can_knock)))


@random.discard
def _discard_any(view: ScatView) -> int:
    return byte(view.random * single(byte(DRAWN + (not view.taken))))


@strategy("scat", limit=Parameter(25, 0, 31))
def threshold(view: ScatView, limit: int) -> int:
    """Knocks on a score of `limit` or more. Takes the top discard if it raises the score."""
    return knock_or_draw(view, view.score >= limit)
